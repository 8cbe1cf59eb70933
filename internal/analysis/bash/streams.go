package bash

import (
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// output is a pipe or a file that is being written.
type output struct {
	parts      []argv.Text
	conditions int // the Conditions of the state that opened it
}

func (o *output) text() argv.Text { return argv.Concat(o.parts...) }

func (s *state) print(text argv.Text) {
	if s.stdout == nil {
		return
	}
	if s.Conditions > s.stdout.conditions { // it may not be printed at all
		text = nil
	}
	s.stdout.parts = append(s.stdout.parts, text)
}

// input is a pipe or a file that is being read. A nil input is unknown.
type input struct {
	text argv.Text
	used int // bytes
}

// rest returns what has not been read yet.
func (in *input) rest() argv.Text {
	if in == nil {
		return nil
	}
	text, used := in.text, in.used
	return func() argv.Word { return text.Read()[used:] }
}

// next takes one line.
func (in *input) next(end string) (line argv.Word, found flow.Truth) {
	rest := in.rest().Read()
	line, after, ended := rest.Cut(end)
	if !ended && !rest.Known() {
		return rest, flow.Maybe
	}
	in.used += len(rest) - len(after)
	return line, flow.Is(ended)
}

// forget makes the rest unknown, after a command has read some or all of it.
func (in *input) forget() {
	if in != nil {
		*in = input{}
	}
}

func (in *input) position() int {
	if in == nil {
		return 0
	}
	return in.used
}
