package githooks

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"

	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/home"
	"ccx/internal/host"
	"ccx/internal/rules"
	"ccx/internal/text"
)

// The variables by which ccx learns how it was started. The shim has these names too.
const (
	shimVariable    = "CCX_SHIM"    // the path of the shim that started it
	chainedVariable = "CCX_CHAINED" // set below a chained hook
	sharedVariable  = "CCX_SHARED"  // set by a line in a hook that other repositories may run too
)

// Serve is one run of a git hook: ccx's checks and then, if a shim started it,
// whatever would run had ccx not taken the place. It returns the exit code. dir is "" if there is no ccx home.
func Serve(h host.Host, dir home.Dir, hook rules.GitHook, args []string) int {
	shim, nested := h.Env.Get(shimVariable), h.Env.Get(chainedVariable) != ""
	h.Env = h.Env.Without(shimVariable)
	var input []byte
	if hook == rules.PrePush {
		var err error
		if input, err = io.ReadAll(h.Stdin); err != nil {
			fmt.Fprintf(h.Stderr, "ccx: cannot read git's list of refs: %v\n", err)
			return 1
		}
	}
	if h.Stdin = bytes.NewReader(input); dir != "" && !check(h, dir, hook, args) {
		return 1
	}
	// A copy that a chained hook calls under another name must not call that hook again.
	inSlot := filepath.Base(shim) == string(hook)
	if shim == "" || nested && !inSlot {
		return 0
	}
	status, uploaded := 0, false
	annexes, _ := Slot{h.Abs(filepath.Dir(shim)), hook}.Annexes()
	for _, annex := range annexes {
		_ = annex.Mirror() // a hook that needs no file beside it runs all the same
		if Executable(annex.Chained()) {
			script, _ := disk.Read(annex.Chained(), disk.MaxText)
			uploaded = uploaded || bytes.Contains(script, []byte("lfs pre-push"))
			status = cmp.Or(runAsHook(h, input, append([]string{annex.Chained()}, args...)), status)
			_ = annex.Mirror()
		}
	}
	// git-lfs installs no hook where it finds another, and then uploads nothing.
	if status == 0 && hook == rules.PrePush && inSlot && !uploaded && UsesLFS(currentCheckout(h).CommonDir, h.Env) {
		return runAsHook(h, input, append([]string{"git", "lfs", "pre-push"}, args...))
	}
	return status
}

// runAsHook goes through sh, which runs a script without a #! line as git does.
func runAsHook(h host.Host, input []byte, command []string) int {
	sh, _ := h.Env.LookPath("sh", "/bin")
	cmd := exec.Command(sh, append([]string{"-c", `exec "$0" "$@"`}, command...)...)
	cmd.Env, cmd.Dir = append(h.Env.Without(chainedVariable), chainedVariable+"=1"), h.Dir
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), h.Stdout, h.Stderr
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return max(1, exit.ExitCode())
	} else if err != nil {
		fmt.Fprintln(h.Stderr, text.Line(fmt.Sprintf("ccx: cannot run %s: %v", command[0], err)))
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
