package flow

import "ccx/internal/analysis/argv"

// Jump is a pending break, continue, return or exit.
type Jump int

// The jumps, from the shortest to the longest.
const (
	None Jump = iota
	NextTurn
	LeaveLoop
	LeaveFunction
	LeaveScript
)

// Jumps is the jump that each keyword makes.
var Jumps = map[argv.Word]Jump{
	"continue": NextTurn, "break": LeaveLoop, "return": LeaveFunction, "exit": LeaveScript, "throw": LeaveScript,
}

// stored is what a language keeps in a variable. Its zero value is a variable that the script never set.
type stored[V any] interface {
	// Either is what is known of a variable that holds this value or another.
	Either(other V) V
}

// State is one way that a script may have gone. A fork holds only what it
// changes, so following a script takes time in proportion to its length.
type State[V stored[V]] struct {
	Dir, OldDir argv.Word
	Jump        Jump
	// Conditions counts the unknown conditions on which getting here depends.
	Conditions int

	pushed *pushedDir
	outer  *State[V]
	vars   map[string]V
}

type pushedDir struct {
	dir   argv.Word
	below *pushedDir
}

// Fork returns a state that starts as s is. s must not change while the fork is in use.
func (s *State[V]) Fork() *State[V] {
	fork := *s
	fork.outer, fork.vars = s, nil
	return &fork
}

// Branch is a fork that may not be taken.
func (s *State[V]) Branch() *State[V] {
	branch := s.Fork()
	branch.Conditions++
	return branch
}

// Get returns a variable that the script has set.
func (s *State[V]) Get(name string) (value V, ok bool) {
	for ; s != nil && !ok; s = s.outer {
		value, ok = s.vars[name]
	}
	return value, ok
}

// Set sets a variable.
func (s *State[V]) Set(name string, value V) {
	if s.vars == nil {
		s.vars = map[string]V{}
	}
	s.vars[name] = value
}

// Adopt makes s go on from one of its forks, except for the variables for which local is true.
func (s *State[V]) Adopt(fork *State[V], local func(name string) bool) {
	s.Dir, s.OldDir, s.Jump, s.pushed = fork.Dir, fork.OldDir, fork.Jump, fork.pushed
	for name, value := range fork.vars {
		if local == nil || !local(name) {
			s.Set(name, value)
		}
	}
}

// Join makes s go on from either of two of its forks: what they disagree on
// becomes unknown. One that has jumped further away than the other does not count.
func (s *State[V]) Join(a, b *State[V]) {
	if b.Jump < a.Jump {
		a = b
	}
	if a != b && a.Jump == b.Jump {
		a.merge(b)
	}
	s.Adopt(a, nil)
}

func (s *State[V]) merge(other *State[V]) {
	if s.Dir != other.Dir {
		s.Dir = argv.Unknown
	}
	if s.OldDir != other.OldDir {
		s.OldDir = argv.Unknown
	}
	if s.pushed != other.pushed {
		s.pushed = &pushedDir{dir: argv.Unknown}
		s.pushed.below = s.pushed
	}
	for _, changed := range []map[string]V{s.vars, other.vars} {
		for name := range changed {
			ours, _ := s.Get(name)
			theirs, _ := other.Get(name)
			s.Set(name, ours.Either(theirs))
		}
	}
}

// EndTurn ends one turn of a loop and reports whether the loop goes on.
func (s *State[V]) EndTurn() bool {
	goesOn := s.Jump <= NextTurn
	if s.Jump <= LeaveLoop {
		s.Jump = None
	}
	return goesOn
}

// EndFunction clears a pending return.
func (s *State[V]) EndFunction() {
	if s.Jump == LeaveFunction {
		s.Jump = None
	}
}

// Enter changes the folder.
func (s *State[V]) Enter(dir argv.Word) { s.Dir, s.OldDir = dir, s.Dir }

// Push puts a folder on the stack of pushd and Push-Location.
func (s *State[V]) Push(dir argv.Word) { s.pushed = &pushedDir{dir, s.pushed} }

// Pop takes a folder off that stack.
func (s *State[V]) Pop() (dir argv.Word, ok bool) {
	if s.pushed == nil {
		return "", false
	}
	dir, s.pushed = s.pushed.dir, s.pushed.below
	return dir, true
}
