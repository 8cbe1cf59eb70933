package flow

import (
	"errors"
	"fmt"

	"ccx/internal/analysis/argv"
)

// The limits past which a script is not followed.
const (
	maxSteps  = 1_000_000 // commands run, words expanded and files looked at
	maxNested = 64        // functions, wrappers and shells inside each other
)

// ErrSyntax marks a script that does not parse. It does not quote the script.
var ErrSyntax = errors.New("the command has a syntax error")

// ErrDeep marks a script whose syntax is nested so deeply that parsing it could overflow the stack.
var ErrDeep = errors.New("the command is nested too deeply")

// Budget holds all the scripts of one tool call to the limits.
type Budget struct {
	steps, nested int
	err           error
}

// Spend counts work and reports whether any is left.
func (b *Budget) Spend(steps int) bool {
	b.steps += steps
	if b.steps <= maxSteps {
		return true
	}
	b.Fail(fmt.Errorf("the command takes more than %d steps to follow", maxSteps))
	return false
}

// Admit reports whether a script is short enough to be parsed.
func (b *Budget) Admit(script argv.Word) bool {
	if len(script) > argv.MaxSize {
		b.Fail(fmt.Errorf("the command is longer than %d MiB", argv.MaxSize>>20))
		return false
	}
	return b.Spend(5 + len(script)/16)
}

// Nest runs something that may be recursive, unless the limit on nesting is reached.
func (b *Budget) Nest(run func() Truth) Truth {
	if b.nested >= maxNested {
		b.Fail(fmt.Errorf("the command nests more than %d scripts or functions", maxNested))
		b.Spend(maxSteps / 100) // so that a recursion which forks ends soon too
		return Maybe
	}
	b.nested++
	defer func() { b.nested-- }()
	return run()
}

// Fail notes why something was not followed. A limit outweighs a syntax error.
func (b *Budget) Fail(err error) {
	if b.err == nil || errors.Is(b.err, ErrSyntax) {
		b.err = err
	}
}

// Err is why some part was not followed, or nil.
func (b *Budget) Err() error { return b.err }
