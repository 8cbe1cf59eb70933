// Package powershell follows a PowerShell script without running it. It hands
// programs to the shell's simulator, and with them each cmdlet that changes files
// as the POSIX command that does the same, so both languages have the same effects.
package powershell

import (
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/flow"
)

// process is one running PowerShell.
type process struct {
	*bash.Simulator
	launch    bash.Launch
	getenv    func(string) argv.Word
	exported  map[variable]bool // the environment variables that the script has touched
	shared    map[variable]bool // those that it has set for all scopes
	thrown    bool
	dotnetDir argv.Word // what .NET goes by, which Set-Location leaves alone
}

// scope is where a statement runs.
type scope struct {
	*process
	*flow.State[value]
	in  value
	out *value // nil when nothing reads it
}

// script follows text in this scope. PowerShell runs no part of a script that has a syntax error.
func (s scope) script(text argv.Word) flow.Truth {
	if text == argv.Unknown || !s.Budget.Admit(text) {
		return flow.Maybe
	}
	body, err := parse(text)
	if err != nil {
		s.Budget.Fail(err)
		return flow.False
	}
	return s.nest(body)
}

func (s scope) emit(v value) {
	if s.out != nil && len(v) > 0 && s.Budget.Spend(len(v)/8) {
		*s.out = append(*s.out, v.unrolled()...)
	}
}

// capture returns what a statement would put out.
func (s scope) capture(st statement) (v value, status flow.Truth) {
	s.out = &v
	status = st.run(s)
	return v, status
}

func (s scope) with(state *flow.State[value]) scope {
	s.State = state
	return s
}

// fork is a scope whose changes stay its own.
func (s scope) fork() scope { return s.with(s.Fork()) }

// branch is one of the ways that s may go on.
func (s scope) branch() scope { return s.with(s.Branch()) }

// nest runs a block that could go on to run itself.
func (s scope) nest(body *block) flow.Truth {
	return s.Budget.Nest(func() flow.Truth { return body.run(s) })
}

// either follows the branch that a condition picks, or both.
func (s scope) either(condition flow.Truth, then, otherwise statement) flow.Truth {
	switch condition {
	case flow.True:
		return then.run(s)
	case flow.False:
		return otherwise.run(s)
	}
	a, b := s.branch(), s.branch()
	if s.out != nil { // it is not known which branch's output it gets
		a.out, b.out = nil, nil
		s.emit(unknown)
	}
	then.run(a)
	otherwise.run(b)
	s.Join(a.State, b.State)
	return flow.Maybe
}
