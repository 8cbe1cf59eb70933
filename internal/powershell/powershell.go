// Package powershell follows a PowerShell script without running it. It hands
// programs to the shell's tracer, and with them each cmdlet that changes files
// as the POSIX command that does the same, so both languages have the same effects.
package powershell

import (
	"runtime"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/flow"
	"ccx/internal/shell"
)

// process is one running PowerShell.
type process struct {
	*shell.Tracer
	launch    shell.Launch
	getenv    func(string) argv.Word
	exported  map[variable]bool // the environment variables that the script has touched
	shared    map[variable]bool // those that it has set for all scopes
	thrown    bool
	shuffled  bool      // something has been sorted into an order that is not known
	dotnetDir argv.Word // what .NET goes by, which Set-Location leaves alone
}

// scope is where a statement runs.
type scope struct {
	*process
	*flow.State[value]
	in  value
	out *value // nil when nothing reads it
}

// Run follows a script.
func Run(t *shell.Tracer, launch shell.Launch, script argv.Word) {
	start(t, launch, func(name string) argv.Word { return argv.Word(t.Env.Get(name)) }).script(script)
}

func start(t *shell.Tracer, launch shell.Launch, getenv func(string) argv.Word) scope {
	s := scope{
		process: &process{Tracer: t, launch: launch, getenv: getenv, exported: map[variable]bool{}, shared: map[variable]bool{}, dotnetDir: launch.Dir},
		State:   &flow.State[value]{Dir: launch.Dir, OldDir: argv.Unknown},
	}
	if launch.Unsure {
		s.Doubts = 1
	}
	return s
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
	return s.Budget.Nest(func() flow.Truth { return body.run(s) })
}

// get returns a variable. One that the script has not set may come from anywhere.
func (s scope) get(name variable) value {
	name = variable(strings.TrimPrefix(string(name), outermost))
	if v, ok := s.Get(string(name)); ok {
		return v
	}
	switch name {
	case "null":
		return nil
	case "true", "false":
		return truthValue(flow.Is(name == "true"))
	case "iswindows", "islinux", "ismacos":
		return truthValue(flow.Is(runtime.GOOS == strings.Replace(string(name[len("is"):]), "macos", "darwin", 1)))
	case "pid":
		return texts(argv.Some)
	case "pwd":
		return places(s.Dir)
	case "home":
		name = environment + "HOME"
		if runtime.GOOS == "windows" {
			name = environment + "USERPROFILE"
		}
	}
	if key, ok := strings.CutPrefix(string(name), environment); ok && s.getenv(key) != "" {
		return texts(s.getenv(key))
	}
	return unknown
}

func (s scope) set(name variable, v value) {
	if strings.HasPrefix(string(name), environment) {
		s.exported[name] = true
	}
	if plain, ok := strings.CutPrefix(string(name), outermost); ok {
		name = variable(plain)
		s.shared[name] = true
	}
	if name != "null" {
		s.Set(string(name), v)
	}
}

func (s scope) emit(v value) {
	if s.out != nil && len(v) > 0 && s.Budget.Spend(len(v)/8) {
		*s.out = append(*s.out, v...)
		(*s.out)[len(*s.out)-len(v)].alone = false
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

// either follows the branch that a condition picks, or both.
func (s scope) either(condition flow.Truth, then, otherwise statement) flow.Truth {
	switch condition {
	case flow.True:
		return then.run(s)
	case flow.False:
		return otherwise.run(s)
	}
	a, b := s.with(s.Branch()), s.with(s.Branch())
	if s.out != nil { // there is no telling which one's output it gets
		a.out, b.out = nil, nil
		s.emit(unknown)
	}
	then.run(a)
	otherwise.run(b)
	s.Join(a.State, b.State)
	return flow.Maybe
}
