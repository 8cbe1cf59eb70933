package worktree

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/hint"
	"ccx/internal/text"
)

// furnish gives a new worktree what git does not: the ignored files that it needs, and its set-up.
func (r Repo) furnish(made Made) error {
	if err := errors.Join(r.include(made.Path), r.setUp(made)); err != nil {
		return hint.With(fmt.Errorf("the worktree is kept, but not set up: %w", err), "finish that by hand in "+made.Path)
	}
	return nil
}

// include copies the primary's ignored files that .worktreeinclude lists, and replaces none.
func (r Repo) include(dir string) error {
	list := filepath.Join(r.Primary, ".worktreeinclude")
	if r.Primary == "" || !disk.Exists(list) {
		return nil
	}
	listed, err := r.git().Paths("ls-files", "-z", "--others", "--ignored", "--exclude-from="+list)
	listed = slices.DeleteFunc(listed, func(name string) bool { return isRepository(name) || inNest(name) })
	if err != nil || len(listed) == 0 {
		return err
	}
	ignored, _, err := r.git().Fed(listed).Query("check-ignore", "--stdin", "-z")
	copied := 0
	for name := range strings.SplitSeq(ignored, "\x00") {
		if to := (file{dir, name}); name != "" && !disk.Exists(to.path()) {
			err = errors.Join(err, r.inPrimary(name).copyTo(to))
			copied++
		}
	}
	if copied > 0 && err == nil {
		r.sayf("Copied %s that .worktreeinclude lists.", text.Count(copied, "file", "files"))
	}
	return err
}

// setUp runs the policy's setupHook in the new worktree. Its output goes to stderr, since stdout is for the path.
func (r Repo) setUp(made Made) error {
	if r.Policy.SetupHook == "" {
		return nil
	}
	command := r.setupCommand(made.Path)
	program, found := r.Host.Env.LookPath(command[0], "/bin")
	if !found {
		return fmt.Errorf("setupHook needs %s, which is not on PATH", command[0])
	}
	cmd := exec.Command(program, command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = made.Path, r.Host.Stderr, r.Host.Stderr
	cmd.Env = append(git.Untied(r.Host.Env), "PWD="+made.Path,
		"CCX_WORKTREE_PATH="+made.Path, "CCX_WORKTREE_NAME="+made.Branch, "CCX_PRIMARY_ROOT="+r.Primary, "CCX_BASE_REF="+made.Base)
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("setupHook failed: %w", err)
	}
	return nil
}

// setupCommand takes the hook for a script in the primary, else in the worktree, and else for a shell command.
func (r Repo) setupCommand(dir string) text.Command {
	for _, root := range []string{r.Primary, dir} {
		switch script := disk.Join(root, r.Policy.SetupHook); {
		case root == "" || !disk.Exists(script):
		case strings.EqualFold(filepath.Ext(script), ".ps1"):
			return text.Command{"pwsh", "-NoProfile", "-File", script}
		case disk.NoExec(script):
			return text.Command{"sh", script}
		default:
			return text.Command{"sh", "-c", `exec "$0"`, script}
		}
	}
	return text.Command{"sh", "-c", r.Policy.SetupHook}
}
