// Package shell follows a shell script without running it, and reports each
// program that it would start, with the folder and environment it would get.
//
// A command whose outcome cannot be known is taken to succeed, but the branch
// for its failure is followed too. What two possible branches disagree on
// becomes Unknown.
package shell

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/disk"
	"ccx/internal/host"
)

// The limits past which a script is not followed.
const (
	maxScript = 1 << 20 // bytes, also for any one value
	maxSteps  = 200_000 // commands run and words expanded
	maxNested = 64      // functions, evals and shells inside each other
	maxFrames = 5_000   // of the parser's stack
)

// Command is one program that a script would start.
type Command struct {
	Args  []Word
	Dir   Word
	state *state
}

// Getenv returns a variable of the program's environment, or "".
func (c Command) Getenv(name string) Word {
	v, _ := c.state.lookup(name)
	if !v.exported {
		return ""
	}
	return v.value
}

// Tracer follows one tool call's script.
type Tracer struct {
	visit   func(Command) (stdout Word)
	folders folders
	steps   int
	nested  int
	err     error
}

// NewTracer returns a Tracer that hands each program to visit, which answers
// with what the program would print, or Unknown.
func NewTracer(visit func(Command) (stdout Word)) *Tracer { return &Tracer{visit: visit} }

// Run follows a script from a folder. The error says what could not be
// followed; the commands before that point have still been visited.
func (t *Tracer) Run(script, dir string, env host.Env) error {
	t.folders.add(dir, false)
	t.script(newState(Word(dir), env), Word(script))
	return t.err
}

// RunFor follows a script that a visited program would hand to sh.
func (t *Tracer) RunFor(parent Command, script, dir Word, params []Word) {
	child := parent.state.child(params)
	child.dir = dir
	t.script(child, script)
}

// Populates tells the tracer that a visited program would make dir and fill it.
func (t *Tracer) Populates(dir string) { t.folders.add(dir, true) }

// IsDir reports whether a resolved path would be a folder at this point of the script.
func (t *Tracer) IsDir(path string) bool { return t.folders.has(path) }

// Guessed reports whether a path lies in a folder that some program of the
// script is thought to make. There is no telling whether that is a checkout.
func (t *Tracer) Guessed(path string) bool {
	return slices.ContainsFunc(t.folders.guessed, func(dir string) bool { return disk.Contains(dir, path) })
}

func (t *Tracer) script(s *state, script Word) status {
	if len(script) > maxScript {
		t.fail(fmt.Errorf("the command is longer than %d MiB", maxScript>>20))
		return maybe
	}
	file, err := syntax.NewParser().Parse(shallowReader{strings.NewReader(string(script))}, "")
	if err != nil {
		t.fail(fmt.Errorf("the command does not parse: %w", err))
	}
	if file == nil {
		return maybe
	}
	// bash runs the complete lines that come before a syntax error.
	stmts := file.Stmts
	if parse, ok := errors.AsType[syntax.ParseError](err); ok {
		for len(stmts) > 0 && stmts[len(stmts)-1].Pos().Line() >= parse.Pos.Line() {
			stmts = stmts[:len(stmts)-1]
		}
	} else if err != nil {
		return maybe
	}
	return t.nest(func() status { return t.list(s, stmts) })
}

func (t *Tracer) nest(run func() status) status {
	if t.nested >= maxNested {
		t.steps = maxSteps
		t.fail(fmt.Errorf("the command nests more than %d scripts or functions", maxNested))
		return maybe
	}
	t.nested++
	defer func() { t.nested-- }()
	return run()
}

// spend counts work against the limit and reports whether any is left.
func (t *Tracer) spend(steps int) bool {
	if t.steps += steps; t.steps > maxSteps {
		t.fail(fmt.Errorf("the command takes more than %d steps to follow", maxSteps))
		return false
	}
	return true
}

func (t *Tracer) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// shallowReader stops the parser when it has recursed too far. It has no limit
// of its own, and Go cannot recover from a stack overflow.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	if runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errors.New("it is nested too deeply")
	}
	return r.Reader.Read(p)
}
