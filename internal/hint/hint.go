// Package hint attaches the next thing to try to an error.
package hint

import (
	"errors"

	"ccx/internal/text"
)

type hinted struct {
	error
	next string
}

func (h hinted) Unwrap() error { return h.error }

// With returns err with advice on what to do about it.
func With(err error, next string) error { return hinted{err, next} }

// Of returns the advice that err carries, or "".
func Of(err error) string {
	h, _ := errors.AsType[hinted](err)
	return h.next
}

// Format is err as people see it: the cause on one line, the advice on the next.
func Format(err error) string {
	out := "ccx: " + text.Line(err.Error())
	if next := Of(err); next != "" {
		out += "\nhint: " + text.Line(next)
	}
	return out
}
