// Package cli is the commands of ccx: flags in, text or JSON out.
package cli

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/cli/usage"
	"ccx/internal/sys/host"
)

const (
	exitFailed      = 1
	exitIncomplete  = 2
	exitUsage       = 64
	exitInterrupted = 130
)

// exitCode is the error of a command that has already printed its result.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit ", int(c)) }

// app gives the commands their environment, streams and clock.
type app struct{ host.Host }

// Main runs one command line, and returns its exit code.
func Main(h host.Host, args []string) int {
	a := app{h}
	defer a.startDebugLog()()
	inHook := len(args) > 0 && args[0] == "hook"
	a.preferRecordedNames(inHook)
	switch {
	case inHook: // hooks run on every tool call, so they do not pay for the command-line library
		return a.hook(args[1:])
	case len(args) == 0 && a.hookWithoutArguments():
		return 0
	case len(args) > 0 && args[0] == usage.CompleteCommand:
		a.print(usage.Complete(a.root(), args[1:], a.values))
		return 0
	}
	a.Env = a.envWithSession()
	err := usage.Run(a.Host, a.root(), args)
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	a.complain(a.askUserIfSandboxed(err, args))
	if _, misused := errors.AsType[usage.Error](err); misused {
		return exitUsage
	}
	return exitFailed
}

// caller is who runs the command.
func (a app) caller() agent.Caller { return clients.Caller(a.Env) }

func (a app) root() *cli.Command {
	return &cli.Command{
		Name:  "ccx",
		Usage: "keep coding agents out of a repository's shared checkout",
		Description: "ccx guards the main checkout, the primary, with hooks in the agents and in git, and sends each session " +
			"to a worktree of its own. It proves that those hooks are live, and removes them without a trace.",
		UsageText: "ccx install --repo ~/src/shop && ccx doctor",
		Flags:     []cli.Flag{usage.Switch("version", "print the version")},
		Subcommands: []*cli.Command{
			a.initCommand(), a.installCommand(), a.uninstallCommand(), a.verifyCommand(), a.doctorCommand(),
			a.allowCommand(), a.pauseCommand(), a.resumeCommand(),
			a.rulesCommand(), a.explainCommand(), a.logCommand(), a.worktreeCommand(), a.undoCommand(),
			a.statusCommand(), a.sendCommand(), a.claimCommand(), a.allocCommand(), a.checkCommand(), a.runCommand(),
			a.completionCommand(), a.manCommand(), a.schemaCommand(),
		},
	}
}
