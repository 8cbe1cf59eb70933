package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/host"
)

// status is what is known of a command's exit status.
type status int

const (
	maybe status = iota
	succeeded
	failed
)

func statusOf(ok bool) status {
	if ok {
		return succeeded
	}
	return failed
}

func (st status) not() status {
	if st == maybe {
		return maybe
	}
	return statusOf(st == failed)
}

// jump is a pending break, continue, return or exit.
type jump int

const (
	noJump jump = iota
	nextTurn
	leaveLoop
	leaveFunction
	leaveShell
)

type variable struct {
	value    Word
	array    bool // then value is its elements, each ended by a NUL
	exported bool
	unset    bool
}

// state is one shell process.
type state struct {
	dir, oldDir Word
	dirStack    []Word
	env         host.Env
	vars        map[string]variable // laid over env
	funcs       map[string]*syntax.Stmt
	shadowed    map[string]variable // what the running function's locals hide
	params      []Word
	errexit     bool
	jump        jump
	stdin       Word
	stdout      *strings.Builder // nil when nothing reads it
	speculative bool             // this branch may not run, so neither may its output appear
}

func newState(dir Word, env host.Env) *state {
	return &state{
		dir: dir, oldDir: Unknown, stdin: Unknown, env: env,
		vars: map[string]variable{}, funcs: map[string]*syntax.Stmt{},
	}
}

// branch is one of the ways that s may go on.
func (s *state) branch() *state {
	branch := s.fork()
	branch.speculative = true
	return branch
}

// adopt makes s go on from a branch.
func (s *state) adopt(branch *state) {
	branch.speculative = s.speculative
	*s = *branch
}

// fork is a subshell.
func (s *state) fork() *state {
	fork := *s
	fork.vars, fork.funcs, fork.dirStack = maps.Clone(s.vars), maps.Clone(s.funcs), slices.Clone(s.dirStack)
	return &fork
}

// child is a new shell that s starts: it gets only what was exported.
func (s *state) child(params []Word) *state {
	child := newState(s.dir, s.env)
	child.params, child.stdin, child.stdout, child.speculative = params, s.stdin, s.stdout, s.speculative
	for name, v := range s.vars {
		if !v.exported {
			v = variable{unset: true}
		}
		child.vars[name] = v
	}
	return child
}

// merge makes s stand for either itself or other. A branch that has jumped away does not count.
func (s *state) merge(other *state) {
	switch {
	case other.jump != noJump && s.jump != noJump:
		s.jump = min(s.jump, other.jump)
		return
	case other.jump != noJump:
		return
	case s.jump != noJump:
		s.adopt(other)
		return
	}
	s.dir, s.oldDir = agreed(s.dir, other.dir), agreed(s.oldDir, other.oldDir)
	if !slices.Equal(s.dirStack, other.dirStack) {
		s.dirStack = []Word{Unknown}
	}
	for _, vars := range []map[string]variable{s.vars, other.vars} {
		for name := range vars {
			if ours, theirs := s.vars[name], other.vars[name]; ours != theirs {
				s.vars[name] = variable{value: Unknown, exported: ours.exported || theirs.exported}
			}
		}
	}
	maps.Copy(s.funcs, other.funcs)
}

func agreed(a, b Word) Word {
	if a == b {
		return a
	}
	return Unknown
}

// lookup reports false for a variable that neither the script nor ccx's own environment has.
func (s *state) lookup(name string) (variable, bool) {
	if v, ok := s.vars[name]; ok {
		return v, true
	}
	value, ok := s.env.Lookup(name)
	return variable{value: Word(value), exported: ok}, ok
}

// saved is a variable as it must be put back after something has hidden it for a while.
func (s *state) saved(name string) variable {
	if v, ok := s.lookup(name); ok {
		return v
	}
	return variable{value: Unknown}
}

func (s *state) set(name string, value Word, export bool) {
	old, _ := s.lookup(name)
	s.vars[name] = variable{value: value, exported: export || old.exported}
}

func (s *state) print(output Word) {
	if s.speculative {
		output = Unknown
	}
	if s.stdout != nil && s.stdout.Len() <= maxScript {
		s.stdout.WriteString(string(output))
	}
}
