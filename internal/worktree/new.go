package worktree

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/hint"
	"ccx/internal/repo"
	"ccx/internal/text"
)

// Made is a worktree that now exists. It comes with an error if a later step failed.
type Made struct {
	Path   string `json:"path"`
	Branch string `json:"branch"`
	Base   string `json:"base"` // what it started from
}

// New makes a worktree for a branch, which starts from the freshly fetched trunk unless it exists.
func (r Repo) New(branch string) (Made, error) {
	unlock, err := r.lock(lockPatience)
	if err != nil {
		return Made{}, err
	}
	made, err := r.fromTrunk(branch)
	if unlock(); err != nil {
		return made, err
	}
	return made, r.furnish(made)
}

func (r Repo) fromTrunk(branch string) (Made, error) {
	dir, err := r.vacancy(branch)
	if err != nil {
		return Made{}, err
	}
	base, t, err := r.freshBase(branch)
	if err != nil {
		return Made{}, err
	}
	// With the trunk as its upstream, a bare git push would fail, or aim at the trunk.
	made, args := Made{dir, branch, shortRef(base)}, []string{"--no-track", "-b", branch, "--", dir, base}
	switch own := (trunk{branch, t.remote}); {
	case r.git().Resolves(own.local()):
		r.sayf("The branch %s exists, so the worktree takes it as it is.", branch)
		made.Base, args = branch, []string{"--", dir, branch}
	case r.git().Resolves(own.fetched()):
		r.sayf("The branch %s exists on %s, so the worktree starts from there.", branch, t.remote)
		made.Base, args = shortRef(own.fetched()), []string{"--track", "-b", branch, "--", dir, own.fetched()}
	}
	return r.add(made, args...)
}

// vacancy returns the folder for a new worktree, if the name and the folder are both free to use.
func (r Repo) vacancy(branch string) (string, error) {
	const longest = 200
	if out, err := r.git().Output("check-ref-format", "--branch", branch); err != nil || out != branch || branch == "@" || len(branch) > longest {
		return "", hint.With(fmt.Errorf("%.60q cannot be a branch's name", branch), fmt.Sprintf("use up to %d letters, digits, hyphens and slashes", longest))
	}
	remotes, _ := r.git().Output("remote")
	if first, _, nested := strings.Cut(branch, "/"); nested && slices.Contains(append(strings.Fields(remotes), "refs"), first) || strings.HasSuffix(branch, "_HEAD") {
		return "", hint.With(fmt.Errorf("a branch named %s would be mistaken for another ref", branch), "give the branch's own name, as in "+path.Base(strings.ToLower(branch)))
	}
	dir := disk.Resolve(r.Policy.WorktreeDir(r.Clone, branch))
	for _, c := range r.checkouts() {
		switch taken := disk.Same(c.Root, dir) || r.Branch(c) == branch; {
		case taken && !disk.Exists(c.Root):
			return "", hint.With(fmt.Errorf("git still remembers the worktree %s, though its folder is missing", c.Root),
				"pick another name or, if it is gone for good, run: "+r.Host.Command()+" worktree remove "+text.Shell(c.Root))
		case taken:
			return "", hint.With(fmt.Errorf("%s is taken by the checkout at %s", branch, c.Root), "work there if it is yours, or pick another name")
		}
	}
	if entries, err := os.ReadDir(dir); len(entries) > 0 || err != nil && disk.Exists(dir) {
		return "", hint.With(fmt.Errorf("%s exists, and is no worktree of this repository", dir), "pick another name, or move it away")
	}
	return dir, nil
}

// add runs git worktree add. Git keeps the worktree if only a post-checkout hook failed, but keeps the branch in any case.
func (r Repo) add(made Made, args ...string) (Made, error) {
	ref := "refs/heads/" + made.Branch
	hadBranch := r.git().Resolves(ref)
	err := r.git().Run(append([]string{"worktree", "add", "--quiet"}, args...)...)
	if _, exists := repo.AtGitDir(filepath.Join(made.Path, ".git")); exists {
		if err != nil {
			r.sayf("warning: a post-checkout hook failed: %v", err)
		}
		return made, nil
	}
	if !hadBranch {
		_ = r.git().Run("branch", "--delete", "--force", "--", made.Branch) // if it got that far
	}
	return Made{}, hint.With(fmt.Errorf("cannot make the worktree: %w", err), "remove the cause, or pick another name")
}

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
	listed = slices.DeleteFunc(listed, func(name string) bool {
		return strings.HasSuffix(name, "/") || strings.HasPrefix(name, ".claude/worktrees/")
	})
	if err != nil || len(listed) == 0 {
		return err
	}
	ignored, _, err := r.git().Fed(listed).Query("check-ignore", "--stdin", "-z")
	copied := 0
	for name := range strings.SplitSeq(ignored, "\x00") {
		if to := (file{dir, name}); name != "" && !disk.Exists(to.path()) {
			err, copied = errors.Join(err, file{r.Primary, name}.copyTo(to)), copied+1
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
