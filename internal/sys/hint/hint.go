// Package hint attaches the next thing to try to an error.
package hint

import (
	"cmp"
	"errors"

	"ccx/internal/sys/text"
)

type hinted struct {
	error
	next text.Message
}

func (h hinted) Unwrap() error { return h.error }

// With returns err with advice on what to do about it.
func With(err error, next string) error { return hinted{err, text.Prose(next)} }

// Run is With for advice that ends in a command.
func Run(err error, lead, command string) error { return hinted{err, text.Run(lead, command)} }

// Advise is With for any message.
func Advise(err error, next text.Message) error { return hinted{err, next} }

// Default is With, unless err has advice already.
func Default(err error, next string) error { return hinted{err, cmp.Or(Advice(err), text.Prose(next))} }

// Advice returns the advice that err carries, or the zero message.
func Advice(err error) text.Message {
	h, _ := errors.AsType[hinted](err)
	return h.next
}

// Of is Advice as a string, for JSON and for agents.
func Of(err error) string { return Advice(err).String() }

// Format is err as people see it: the cause on one line, the advice on the next.
func Format(err error) text.Messages {
	lines := text.Messages{text.Prose("ccx: " + err.Error())}
	if Of(err) != "" {
		lines = append(lines, Advice(err).Prefix("hint: "))
	}
	return lines
}
