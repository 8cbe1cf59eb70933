// Package shell follows a bash script without running it, and reports each
// program that it would start, with the folder, environment and input it would get.
//
// A command whose outcome cannot be known is taken to succeed, but the branch
// for its failure is followed too. What two possible branches disagree on
// becomes unknown.
package shell

import (
	"errors"
	"io"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/argv"
	"ccx/internal/flow"
	"ccx/internal/host"
	"ccx/internal/overlay"
)

const (
	maxFrames = 5_000  // of the parser's stack
	maxLinks  = 40_000 // in a chain such as a|b|c, which is parsed by a loop but followed by recursion
)

// Globbing is how a command came by its arguments.
type Globbing int

// The ways, from the narrowest to the widest.
const (
	Named      Globbing = iota // each was written out
	Pattern                    // a pattern or a search stood for some
	Everything                 // a bare * did
)

// GlobbingOf is how a pattern picks files.
func GlobbingOf(pattern argv.Word) Globbing {
	if pattern.In("* ** ./*") {
		return Everything
	}
	return Pattern
}

// Command is one program that a script would start. A redirection is reported as the tee that does the same.
type Command struct {
	Program argv.Word
	Args    []argv.Word
	Dir     argv.Word
	Stdin   argv.Text
	// As is what the script calls it, if that is not Program.
	As      string
	Globbed Globbing
	// Sure says that it runs whatever the commands before it return.
	Sure  bool
	state *state
}

// Assigned returns a variable that the script itself has put in the program's environment, or "".
func (c Command) Assigned(name string) argv.Word {
	if v, ok := c.state.assigned(name); ok && v.exported {
		return v.value
	}
	return ""
}

// Getenv returns a variable of the program's environment, or "".
func (c Command) Getenv(name string) argv.Word {
	if v, _ := c.state.lookup(name); v.exported {
		return v.value
	}
	return ""
}

// Drain has the program read all of its input, which leaves none for the commands after it.
func (c Command) Drain() {
	if in := c.state.stdin; in != nil {
		in.used = len(in.text.Read())
	}
}

// Launch is how the command would start a program in turn.
func (c Command) Launch() Launch {
	return Launch{Dir: c.Dir, Stdin: c.Stdin, Unsure: !c.Sure, parent: c.state}
}

// Launch is the circumstances in which a program starts.
type Launch struct {
	Dir     argv.Word
	Vars    map[string]argv.Word // laid over the environment; "" unsets
	Stdin   argv.Text
	As      string
	Globbed Globbing
	Unsure  bool
	parent  *state
}

// Outcome is what a program would print and whether it would succeed. The zero value knows neither.
type Outcome struct {
	Stdout argv.Text
	Status flow.Truth
}

// Prints is the outcome of a program that surely prints a line.
func Prints(line argv.Word) Outcome { return Outcome{argv.Fixed(line + "\n"), flow.Is(true)} }

// Model plays a program.
type Model func(Command) Outcome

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

// MayHaveLeft reports whether a script has so far passed an exit or a return that it may take.
func (t *Tracer) MayHaveLeft() bool { return t.strays > 0 }

// Exec follows a program into whatever it would run in turn.
func (t *Tracer) Exec(l Launch, args ...argv.Word) Outcome {
	s := &state{State: &flow.State[variable]{Dir: l.Dir, OldDir: argv.Unknown}, env: t.Env, parent: l.parent}
	s.stdin, s.stdout, s.as, s.globbed = &input{text: l.Stdin}, &output{}, l.As, l.Globbed
	if l.Unsure {
		s.Doubts, s.stdout.doubts = 1, 1
	}
	for name, value := range l.Vars {
		s.Set(name, variable{value: value, exported: true, unset: value == ""})
	}
	status := t.Budget.Nest(func() flow.Truth { return t.program(s, args) })
	return Outcome{s.stdout.text(), status}
}

func (t *Tracer) script(s *state, script argv.Word) flow.Truth {
	if !t.Budget.Admit(script) {
		return flow.Maybe
	}
	file, err := syntax.NewParser().Parse(shallowReader{strings.NewReader(string(script))}, "")
	if errors.Is(err, flow.ErrDeep) || len(script) > maxLinks && isLongChain(file) {
		t.Budget.Fail(flow.ErrDeep)
		return flow.Maybe
	}
	stmts := file.Stmts
	if err != nil {
		t.Budget.Fail(flow.ErrSyntax)
	}
	// bash runs the complete lines that come before a syntax error.
	if parse, ok := errors.AsType[syntax.ParseError](err); ok {
		for len(stmts) > 0 && stmts[len(stmts)-1].Pos().Line() >= parse.Pos.Line() {
			stmts = stmts[:len(stmts)-1]
		}
	} else if err != nil {
		return flow.Maybe
	}
	return t.Budget.Nest(func() flow.Truth {
		status := flow.True
		for i := 0; i < len(stmts) && s.Jump == flow.None; i++ {
			if i == 0 || stmts[i].Pos().Line() != stmts[i-1].Pos().Line() {
				t.line++
			}
			status = t.stmt(s, stmts[i])
		}
		return status
	})
}

func isLongChain(file *syntax.File) (long bool) {
	depth := 0
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil {
			depth--
		} else if long = long || depth >= maxLinks; !long {
			depth++
		}
		return !long
	})
	return long
}

// shallowReader stops the parser when it has recursed too far. It has no limit
// of its own, and Go cannot recover from a stack overflow.
type shallowReader struct{ *strings.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	if r.Len() == 0 {
		return 0, io.EOF
	}
	if int(r.Size()) > r.Len() && runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, flow.ErrDeep
	}
	return r.Reader.Read(p)
}

// Split takes the quotes off a line of words, as git does for an alias.
func Split(line argv.Word) []argv.Word {
	var words []*syntax.Word
	for word, err := range syntax.NewParser().WordsSeq(shallowReader{strings.NewReader(string(line))}) {
		if err != nil {
			break
		}
		words = append(words, word)
	}
	budget := &flow.Budget{}
	t := &Tracer{Disk: overlay.New(budget), Budget: budget, Models: func(argv.Word) Model { return nil }}
	return t.fields(&state{State: &flow.State[variable]{Dir: argv.Unknown}, process: process{options: noGlob}}, words...)
}
