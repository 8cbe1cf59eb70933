package host

import (
	"io"
	"os"
	"runtime"

	"golang.org/x/term"

	"ccx/internal/sys/text"
)

// Screen describes a stream, if it is a terminal.
func (h Host) Screen(stream io.Writer) text.Screen {
	file, ok := stream.(*os.File)
	if !ok || !isTerminal(file) || h.Env.Get("TERM") == "dumb" {
		return text.Screen{}
	}
	screen := text.Screen{Colour: h.Env.Get("NO_COLOR") == ""}
	screen.Width, _, _ = term.GetSize(int(file.Fd()))
	if screen.Width == 0 { // one that was never told its size
		screen.Width = 80
	}
	if runtime.GOOS != "windows" {
		screen.Home = h.Env.UserHome()
	}
	return screen
}

// CanAsk reports whether a person would see a question, and could answer it.
func (h Host) CanAsk() bool {
	in, _ := h.Stdin.(*os.File)
	out, _ := h.Stdout.(*os.File)
	return isTerminal(in) && isTerminal(out)
}

func isTerminal(file *os.File) bool { return file != nil && term.IsTerminal(int(file.Fd())) }

// Tell writes a line of prose to stderr.
func (h Host) Tell(prose string) { h.Show(text.Prose(prose)) }

// Show writes messages to stderr, a line each, laid out for whoever reads it.
func (h Host) Show(messages ...text.Message) {
	_, _ = io.WriteString(h.Stderr, h.Screen(h.Stderr).Fit(messages...)+"\n")
}
