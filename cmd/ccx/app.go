package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"ccx/internal/hint"
	"ccx/internal/host"
	"ccx/internal/jsonfile"
	"ccx/internal/text"
)

const (
	exitFailed = 1
	exitUsage  = 64
)

// exitCode ends a command that has already said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit ", int(c)) }

// app gives the commands their surroundings.
type app struct{ host.Host }

func run(h host.Host, args []string) int {
	// Hooks run on every tool call, so they do not pay for the command-line library.
	if len(args) > 0 && args[0] == "hook" {
		return runHook(h, args[1:])
	}
	if len(args) == 0 {
		args = []string{"--help"}
	}
	program := app{h}.program()
	err := program.Run(append([]string{"ccx"}, flagsFirst(program.Commands, args)...))
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	app{h}.complain(err)
	if _, misused := errors.AsType[usageError](err); misused {
		return exitUsage
	}
	return exitFailed
}

func (a app) program() *cli.App {
	commands := []*cli.Command{
		a.installCommand(), a.uninstallCommand(), a.verifyCommand(), a.doctorCommand(),
		a.rulesCommand(), a.explainCommand(), a.logCommand(), a.worktreeCommand(),
		a.statusCommand(), a.sendCommand(), a.claimCommand(), a.allocCommand(), a.checkCommand(),
	}
	rejectMisuse(commands)
	return &cli.App{
		Name:                      "ccx",
		Usage:                     "keep Claude Code sessions out of a repository's shared checkout",
		Version:                   a.Version,
		Commands:                  commands,
		Action:                    needCommand(commands),
		HideHelpCommand:           true,
		OnUsageError:              onUsageError,
		ExitErrHandler:            func(*cli.Context, error) {}, // run decides the exit code
		DisableSliceFlagSeparator: true,                         // paths may hold commas
		Writer:                    a.Stdout,
		ErrWriter:                 a.Stderr,
	}
}

func jsonFlag() cli.Flag { return switchFlag("json", "print JSON") }

func switchFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func listFlag(name, usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Usage: usage, KeepSpace: true}
}

// say prints one line. Names in it cannot add another.
func (a app) say(format string, args ...any) {
	fmt.Fprintln(a.Stdout, text.Line(fmt.Sprintf(format, args...)))
}

func (a app) print(s string) { _, _ = io.WriteString(a.Stdout, s) }

func (a app) complain(err error) { _, _ = io.WriteString(a.Stderr, hint.Format(err)) }

func printJSON[T any](a app, value T) { a.print(string(jsonfile.Marshal(value, "  "))) }

// printVersioned is printJSON for a struct that has no schema field of its own.
func printVersioned[T any](a app, value T) {
	a.print(strings.Replace(string(jsonfile.Marshal(value, "  ")), "{", "{\n  \"schema\": 1,", 1))
}

func (a app) colour() bool { return a.isTerminal(a.Stdout) && a.Env.Get("NO_COLOR") == "" }

func (a app) isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && a.Env.Get("TERM") != "dumb"
}
