// Package flow has what the bash and PowerShell simulators share: conditions
// that may be unknown, state that forks and joins at branches, and limits on the work.
package flow

import (
	"strconv"

	"ccx/internal/analysis/argv"
)

// Truth is what is known of a condition, or of a command's success.
type Truth int

// A condition holds, fails, or cannot be decided before the script runs.
const (
	Maybe Truth = iota
	True
	False
)

// Is is a truth that is known.
func Is(ok bool) Truth {
	if ok {
		return True
	}
	return False
}

// Not is the opposite truth.
func (t Truth) Not() Truth {
	if t == Maybe {
		return Maybe
	}
	return Is(t == False)
}

// And asks for the other truth only if it can change the answer.
func (t Truth) And(other func() Truth) Truth {
	if t == False {
		return False
	}
	if o := other(); t == True || o == False {
		return o
	}
	return Maybe
}

// Or asks for the other truth only if it can change the answer.
func (t Truth) Or(other func() Truth) Truth {
	return t.Not().And(func() Truth { return other().Not() }).Not()
}

// Compare decides eq, ne, lt, le, gt or ge for two whole numbers. Of anything else it knows nothing.
func Compare(x, operator, y argv.Word) Truth {
	a, errA := strconv.Atoi(string(x))
	b, errB := strconv.Atoi(string(y))
	switch {
	case errA != nil || errB != nil || !operator.In("eq ne lt le gt ge"):
		return Maybe
	case a < b:
		return Is(operator.In("ne lt le"))
	case a > b:
		return Is(operator.In("ne gt ge"))
	}
	return Is(operator.In("eq le ge"))
}
