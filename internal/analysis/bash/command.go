package bash

import (
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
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
func Prints(line argv.Word) Outcome { return Outcome{argv.Fixed(line + "\n"), flow.True} }

// Model simulates a program.
type Model func(Command) Outcome
