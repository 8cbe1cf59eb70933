package githooks

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"

	"ccx/internal/git"
	"ccx/internal/store/home"
	"ccx/internal/sys/child"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

// The variables by which ccx learns how it was started. The shim uses the first two as well.
const (
	shimVariable    = "CCX_SHIM"    // the path of the shim that started it
	chainedVariable = "CCX_CHAINED" // below a chained hook, the hook's name and the shim that it was run for
	sharedVariable  = "CCX_SHARED"  // set by a line in a hook that other repositories may run too
)

// Serve is one run of a git hook: ccx's checks and then, if a shim started it, the hook that
// the shim replaced. It returns the exit code. dir is "" if there is no ccx home.
func Serve(h host.Host, dir home.Dir, hook git.Hook, args []string) int {
	shim := h.Env.Get(shimVariable)
	h.Env = h.Env.Without(shimVariable)
	var input []byte
	// A shim without arguments was called by one of the user's hooks, which wants the hook that used to be there,
	// so the checks are skipped. Git gives some hooks no arguments, though.
	if shim == "" || len(args) > 0 || !hook.GetsArguments() {
		if hook.GetsInput() {
			var err error
			if input, err = io.ReadAll(h.Stdin); err != nil {
				h.Tell(fmt.Sprintf("ccx: cannot read git's list of refs: %v", err))
				return 1
			}
		}
		if dir != "" && !check(h, dir, hook, args, string(input)) {
			return 1
		}
	}
	if shim == "" {
		return 0
	}
	slot := Slot{disk.Resolve(filepath.Dir(disk.Join(h.Dir, shim))), hook} // Git for Windows may say /c/…
	shim = filepath.Join(slot.Dir, filepath.Base(shim))
	// A copy of the shim that a chained hook calls must not call that hook again.
	outer, nested := strings.CutPrefix(h.Env.Get(chainedVariable), string(hook)+":")
	if nested && outer != shim && filepath.Dir(filepath.Dir(outer)) == filepath.Dir(slot.Dir) {
		return 0
	}
	h.Env = append(h.Env.Without(chainedVariable), chainedVariable+"="+string(hook)+":"+shim)
	return slot.runChained(h, input, args)
}

func (s Slot) runChained(h host.Host, input []byte, args []string) (status int) {
	chainedDirs, _ := s.ChainedDirs()
	forLFS := s.Hook == git.PostCommit || s.Hook.In(git.PrePush, git.PostCheckout, git.PostMerge) && len(args) > 0
	for _, chained := range chainedDirs {
		_ = chained.Mirror() // most hooks need no file beside them, so run it even if this fails
		if Executable(chained.Chained()) {
			forLFS = forLFS && ManagerOf(chained.Chained()) != gitLFS
			status = cmp.Or(runAsHook(h, input, append([]string{chained.Chained()}, args...)), status)
			_ = chained.Mirror()
		}
	}
	// git-lfs installs no hook where it finds another, and then neither uploads files nor locks them.
	if status == 0 && forLFS && UsesLFS(currentCheckout(h).CommonDir, h.Env) {
		return runAsHook(h, input, append([]string{"git", "lfs", string(s.Hook)}, args...))
	}
	return status
}

// runAsHook goes through sh, which runs a script without a #! line as git does.
func runAsHook(h host.Host, input []byte, command []string) int {
	sh, _ := h.Env.LookPath("sh", "/bin")
	cmd := child.Command(context.Background(), sh, append([]string{"-c", `exec "$0" "$@"`}, command...)...)
	cmd.Env, cmd.Dir = h.Env, h.Dir
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), h.Stdout, h.Stderr
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if code := exit.ExitCode(); code > 2 && code < 126 {
			return code
		}
		return 1 // the shim would take any other code for a crash of ccx
	} else if err != nil {
		h.Tell(fmt.Sprintf("ccx: cannot run %s: %v", command[0], err))
		return 1
	}
	return 0
}

// UsesLFS reports whether a clone has a store of git-lfs, and git-lfs is there to upload from it or is set up to be.
func UsesLFS(commonDir string, env host.Env) bool {
	if commonDir == "" {
		return false
	}
	g := git.In(commonDir, env)
	if !disk.IsDir(disk.Join(commonDir, cmp.Or(g.Config("lfs.storage"), "lfs")) + "/objects") {
		return false
	}
	_, found := env.LookPath("git-lfs")
	return found || g.Config("filter.lfs.clean") != ""
}
