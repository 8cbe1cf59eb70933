// Package shell follows a bash script without running it, and reports each
// program that it would start, with the folder, environment and input it would get.
//
// A command whose outcome cannot be known is taken to succeed, but the branch
// for its failure is followed too. What two possible branches disagree on
// becomes unknown.
package shell

import (
	"ccx/internal/argv"
	"ccx/internal/flow"
	"ccx/internal/host"
	"ccx/internal/overlay"
)

// Tracer follows the scripts of one tool call.
type Tracer struct {
	Disk   *overlay.Disk
	Budget *flow.Budget
	Env    host.Env
	// Models returns the model of a program, or nil for one whose effects are not known.
	Models func(program argv.Word) Model
	// Unseen is told of the environment each time that it is handed to programs which are not followed.
	Unseen func(Command)
	// Starts is told of each program that is neither followed nor played, with Program as it was written.
	Starts func(Command)

	line        int        // counts the lines begun, since an alias works from the next one
	strays      int        // counts the returns and exits that may or may not be taken
	substituted flow.Truth // the status of the last command substitution
	made        int        // counts the names made up for temporary files and pipes
}

// NewTracer returns a tracer that has a whole budget, and the disk as it is now.
func NewTracer(env host.Env) *Tracer {
	budget := &flow.Budget{}
	return &Tracer{Disk: overlay.New(budget), Budget: budget, Env: env, Models: func(argv.Word) Model { return nil }}
}

// MayHaveLeft reports whether a script has so far passed an exit or a return that it may take.
func (t *Tracer) MayHaveLeft() bool { return t.strays > 0 }

// Exec follows a program into whatever it would run in turn.
func (t *Tracer) Exec(l Launch, args ...argv.Word) Outcome {
	s := &state{State: &flow.State[variable]{Dir: l.Dir, OldDir: argv.Unknown}, env: t.Env, parent: l.parent}
	s.process = process{stdin: &input{text: l.Stdin}, stdout: &output{}, as: l.As, globbed: l.Globbed}
	if l.Unsure {
		s.Doubts, s.stdout.doubts = 1, 1
	}
	for name, value := range l.Vars {
		s.Set(name, variable{value: value, exported: true, unset: value == ""})
	}
	status := t.Budget.Nest(func() flow.Truth { return t.program(s, args) })
	return Outcome{s.stdout.text(), status}
}
