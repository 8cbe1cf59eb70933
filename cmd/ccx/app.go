package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"ccx/internal/host"
	"ccx/internal/usage"
)

const (
	exitFailed      = 1
	exitIncomplete  = 2
	exitUsage       = 64
	exitInterrupted = 130
)

// exitCode ends a command that has already said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit ", int(c)) }

// app gives the commands their surroundings.
type app struct{ host.Host }

func (a app) run(args []string) int {
	switch {
	case len(args) > 0 && args[0] == "hook": // hooks run on every tool call, so they do not pay for the command-line library
		return a.hook(args[1:])
	case len(args) > 0 && args[0] == usage.CompleteCommand:
		a.print(usage.Complete(a.root(), args[1:], a.values))
		return 0
	}
	err := usage.Run(a.Host, a.root(), args)
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	a.complain(err)
	if _, misused := errors.AsType[usage.Error](err); misused {
		return exitUsage
	}
	return exitFailed
}

func (a app) root() *cli.Command {
	return &cli.Command{
		Name:  "ccx",
		Usage: "keep Claude Code sessions out of a repository's shared checkout",
		Description: "ccx guards the main checkout, the primary, with hooks in Claude Code and git, and sends each session " +
			"to a worktree of its own. It proves that those hooks are live, and removes them without a trace.",
		UsageText: "ccx install --repo ~/src/shop && ccx doctor",
		Flags:     []cli.Flag{usage.Switch("version", "print the version")},
		Subcommands: []*cli.Command{
			a.installCommand(), a.uninstallCommand(), a.verifyCommand(), a.doctorCommand(),
			a.rulesCommand(), a.explainCommand(), a.logCommand(), a.worktreeCommand(),
			a.statusCommand(), a.sendCommand(), a.claimCommand(), a.allocCommand(), a.checkCommand(),
			a.completionCommand(), a.manCommand(), a.schemaCommand(),
		},
	}
}
