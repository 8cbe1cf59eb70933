// Package bash follows a bash script without running it, and reports each
// program that it would start, with the folder, environment and input it would get.
//
// A command whose outcome cannot be known is taken to succeed, but the branch
// for its failure is followed too. What two possible branches disagree on
// becomes unknown.
package bash

import (
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
	"ccx/internal/analysis/overlay"
	"ccx/internal/sys/host"
)

// Simulator follows the scripts of one tool call.
type Simulator struct {
	Disk   *overlay.Disk
	Budget *flow.Budget
	Env    host.Env
	// Models returns the model of a program, or nil for one whose effects are not known.
	Models func(program argv.Word) Model
	// Unseen is told of the environment each time that it is handed to programs which are not followed.
	Unseen func(Command)
	// Starts is told of each program that is neither followed nor simulated, with Program as it was written.
	Starts func(Command)
	// Sees, if set, is told of every program, wrappers and simulated ones too.
	Sees func(Command)
	// Predicts, if set, reports whether Starts has a use for the files that xargs or find would give a program.
	Predicts func(program argv.Word) bool
	// Opens, if set, reports whether to follow a script that lies on the disk. By default, none is followed.
	Opens func(path, script argv.Word) bool
	// WholeEnv says that a variable which Env lacks is unset. By default, the user's profile may set it.
	WholeEnv bool

	line          int        // counts the lines begun, since an alias works from the next one
	possibleExits int        // counts the returns and exits that may or may not be taken
	substituted   flow.Truth // the status of the last command substitution
	made          int        // counts the names made up for temporary files and pipes
}

// NewSimulator returns a simulator that has a whole budget, and the disk as it is now.
func NewSimulator(env host.Env) *Simulator {
	budget := &flow.Budget{}
	return &Simulator{Disk: overlay.New(budget), Budget: budget, Env: withHome(env), Models: func(argv.Word) Model { return nil }}
}

// MayHaveLeft reports whether a script has so far passed an exit or a return that it may take.
func (sim *Simulator) MayHaveLeft() bool { return sim.possibleExits > 0 }

// Exec follows a program into whatever it would run in turn.
func (sim *Simulator) Exec(l Launch, args ...argv.Word) Outcome {
	s := &state{State: &flow.State[variable]{Dir: l.Dir, OldDir: argv.Unknown}, env: sim.Env, wholeEnv: sim.WholeEnv, parent: l.parent}
	s.process = process{stdin: &input{text: l.Stdin}, stdout: &output{}, as: l.As, globbed: l.Globbed}
	if l.Unsure {
		s.Conditions, s.stdout.conditions = 1, 1
	}
	for name, value := range l.Vars {
		s.Set(name, variable{value: value, exported: true, unset: value == ""})
	}
	status := sim.Budget.Nest(func() flow.Truth { return sim.program(s, args) })
	return Outcome{s.stdout.text(), status}
}
