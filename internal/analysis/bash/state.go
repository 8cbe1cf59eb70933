package bash

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
	"ccx/internal/sys/host"
)

// variable is also a function, under "NAME()", or an alias, under "alias NAME".
type variable struct {
	value    argv.Word
	list     []argv.Word // not nil for an array
	exported bool
	unset    bool
	body     *syntax.Stmt // of a function
	line     int          // on which an alias was defined
}

func array(elements []argv.Word) variable {
	if elements == nil {
		elements = []argv.Word{}
	}
	return variable{list: elements}
}

func functionKey(name argv.Word) string { return string(name) + "()" }
func aliasKey(name argv.Word) string    { return "alias " + string(name) }

// Either keeps a function that only one branch defines.
func (v variable) Either(other variable) variable {
	switch {
	case other.body != nil:
		return other
	case v.body != nil, v.value == other.value && v.unset == other.unset && slices.Equal(v.list, other.list):
		return v
	}
	return variable{value: argv.Unknown, exported: v.exported || other.exported}
}

// defaultIFS is what every shell sets IFS to when it starts.
const defaultIFS argv.Word = " \t\n"

// process is the part of a state on which branches are not compared.
type process struct {
	params   []argv.Word
	options  option
	shadowed map[string]variable // what the running function's locals hide
	stdin    *input
	stdout   *output // nil when nothing reads it

	// Of the command being run:
	as      string
	globbed Globbing
}

// state is one shell process.
type state struct {
	*flow.State[variable]
	process
	parent   *state   // the process that started this one
	env      host.Env // what the first process got
	wholeEnv bool     // it got nothing else
	cleared  bool     // it was started with an empty environment
}

func (s *state) with(inner *flow.State[variable]) *state {
	fork := *s
	fork.State = inner
	return &fork
}

// fork is a subshell.
func (s *state) fork() *state { return s.with(s.Fork()) }

// branch is one of the ways that s may go on.
func (s *state) branch() *state { return s.with(s.Branch()) }

// child is a new process that s starts: it gets only what was exported.
func (s *state) child(params []argv.Word) *state {
	child := s.with(&flow.State[variable]{Dir: s.Dir, OldDir: s.OldDir, Conditions: s.Conditions})
	child.parent, child.cleared = s, false
	child.process = process{params: params, stdin: s.stdin, stdout: s.stdout, globbed: s.globbed}
	child.Set("IFS", variable{value: defaultIFS})
	return child
}

// assigned returns a variable that this script, or one that started it, has set or unset.
func (s *state) assigned(name string) (variable, bool) {
	for p := s; p != nil; p = p.parent {
		v, ok := p.Get(name)
		switch {
		case ok && (p == s || v.exported):
			return v, true
		case ok || p.cleared:
			return variable{unset: true}, true
		}
	}
	return variable{}, false
}

// shellVariables are set in every bash.
var shellVariables = map[string]argv.Word{
	"BASH": "bash", "SHELL": "sh", "$": argv.Some, "BASHPID": argv.Some, "PPID": argv.Some, "RANDOM": argv.Some, "EPOCHSECONDS": argv.Some,
}

// lookup reports false for a variable that neither the script nor ccx's own environment has.
func (s *state) lookup(name string) (variable, bool) {
	if v, ok := s.assigned(name); ok {
		return v, true
	}
	if value, ok := s.env.Lookup(name); ok {
		return variable{value: argv.Word(value), exported: true}, true
	}
	if value, ok := shellVariables[name]; ok {
		return variable{value: value}, true
	}
	if s.wholeEnv && syntax.ValidName(name) {
		return variable{unset: true}, true
	}
	return variable{value: argv.Unknown}, false // the user's profile may set it
}

func (s *state) set(name string, value argv.Word, export bool) {
	old, _ := s.lookup(name)
	s.Set(name, variable{value: value, exported: export || old.exported || s.options&allExport != 0})
}

// option is one of those that set and shopt turn on.
type option int

const (
	errExit option = 1 << iota
	noGlob
	nullGlob
	dotGlob
	globStar
	noCaseGlob
	allExport
	asZsh
)

var optionNames = map[argv.Word]option{
	"errexit": errExit, "e": errExit, "noglob": noGlob, "f": noGlob,
	"nullglob": nullGlob, "dotglob": dotGlob, "globstar": globStar, "nocaseglob": noCaseGlob, "allexport": allExport, "a": allExport,
}

func (s *state) turn(name argv.Word, on bool) {
	if on {
		s.options |= optionNames[name]
	} else {
		s.options &^= optionNames[name]
	}
}

// setOptions reads the options of set, or of a shell, and returns what follows them.
func (s *state) setOptions(args []argv.Word) (rest []argv.Word, letters argv.Word) {
	for len(args) > 0 && (args[0].HasPrefix("-") || args[0].HasPrefix("+")) {
		arg := args[0]
		args = args[1:]
		switch {
		case arg == "--" || arg == "-":
			return args, letters + "-"
		case arg.In("--rcfile --init-file"):
			args = args[min(1, len(args)):]
		case !arg.HasPrefix("--"):
			for _, letter := range arg[1:] {
				name := argv.Word(letter)
				if name.In("o O") && len(args) > 0 {
					name, args = args[0], args[1:]
				}
				s.turn(name, arg[0] == '-')
			}
			letters += arg[1:]
		}
	}
	return args, letters
}
