package cli

import (
	"errors"
	"io/fs"
	"runtime"
	"syscall"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
	"ccx/internal/worktree"
)

// isSandboxed reports whether an agent's command failed because it may not write. A client's sandbox
// causes that: as a read-only file system on Linux, and as a lack of permission on macOS.
func (a app) isSandboxed(err error) bool {
	return a.caller().IsAgent && (errors.Is(err, syscall.EROFS) || errors.Is(err, fs.ErrPermission))
}

// askUserIfSandboxed gives such an agent the way forward.
func (a app) askUserIfSandboxed(err error, args []string) error {
	if !a.isSandboxed(err) {
		return err
	}
	const lead = "this session may not write there, as in a sandbox. Ask the user to run this at a plain terminal"
	again := append(text.Command{a.Executable}, args...).String()
	if runtime.GOOS == "windows" { // where the shells have no way in common to join two commands
		return hint.Run(err, lead+", in "+a.Dir+": ", again)
	}
	return hint.Run(err, lead+": ", text.Command{"cd", a.Dir}.String()+" && "+again)
}

// landFromPrimary is for a sandbox that keeps a session in its worktree. From the primary it can write both.
func (a app) landFromPrimary(err error, w openRepo, options worktree.LandOptions) error {
	mover, canLeave := clients.OfAgent(a.Env).(agent.Mover)
	if !canLeave {
		return err
	}
	lead := "a sandbox keeps this session in its worktree, so land from the primary. " + mover.Leave() + " Then run: "
	a.complain(hint.Run(err, lead, w.LandCommand(w.here, options).String()))
	return exitCode(exitFailed)
}
