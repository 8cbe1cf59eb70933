package worktree

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
)

// NeedsFirstCommit is the advice to give when Suggest has none.
const NeedsFirstCommit = "The repository has no commit yet, so it cannot have a worktree. Ask the user to make the first commit."

// Suggest picks a name that is free for a nested worktree, whether ccx or a client makes it.
// It is after the session, so that two sessions that are refused at once do not get the same advice.
func (r Repo) Suggest(session string) (name string, possible bool) {
	g := r.git().Within(hookTimeout)
	refs, err := g.Output("for-each-ref", "--format=%(refname)", "refs/heads/*work*", "refs/heads/work*/**", "refs/remotes/*/work*")
	anyCommit, _ := g.Output("rev-list", "--max-count=1", "--all")
	if err == nil && anyCommit == "" {
		return "", false
	}
	taken, remembered := strings.FieldsFunc(refs, func(c rune) bool { return c == '/' || c == '\n' }), r.Worktrees()
	r.Policy.WorktreeLayout = policy.Nested
	name = stemFor(session)
	for n := 2; ; n++ {
		dir := r.Policy.WorktreeDir(r.Clone, name)
		isBranch := slices.ContainsFunc(taken, func(branch string) bool { return strings.HasSuffix(branch, name) })
		if !isBranch && !slices.Contains(remembered, dir) && !disk.Exists(dir) {
			return name, true
		}
		name = fmt.Sprint(stemFor(session), "-", n)
	}
}

func stemFor(session string) string {
	return strings.TrimSuffix("work-"+regexp.MustCompile(`^[0-9A-Za-z]*`).FindString(agent.ShortID(session, 6)), "-")
}

// IsSuggested reports whether the worktree at root has a name that Suggest gives to a session.
func IsSuggested(root, session string) bool {
	return session != "" && regexp.MustCompile(stemFor(session)+`(-\d+)?$`).MatchString(root)
}

// DiffersFromPrimary reports whether a worktree has changes, committed or not, that the primary lacks. It is safe in a hook.
func (r Repo) DiffersFromPrimary(c repo.Checkout) bool {
	g := r.at(c).Within(hookTimeout)
	if !g.IsAncestor("HEAD", r.Main().Head()) {
		return true
	}
	changes, _ := g.Unfiltered().Status()
	return len(changes) > 0
}

// Command is a ccx worktree command for this clone, to run in cwd or, given "", anywhere.
func (r Repo) Command(cwd string, args ...string) text.Command {
	command := append(text.Command{r.binary(), "worktree"}, args...)
	if here, _ := repo.Find(disk.Resolve(cwd)); !disk.IsDir(cwd) || here.CommonDir != r.CommonDir {
		command = append(command, "--repo", r.Name())
	}
	return command
}

// binary is the ccx that advice names. That is the installed copy, since ccx may not be on PATH, unless it is missing or is
// another build, which may lack the command. Sizes tell builds apart well enough for that, and need neither file to be read.
func (r Repo) binary() string {
	running, err := os.Stat(r.Host.Executable)
	if err != nil {
		return r.Home.Binary()
	}
	if installed, err := os.Stat(r.Home.Binary()); err != nil || installed.Size() != running.Size() {
		return r.Host.Executable
	}
	return r.Home.Binary()
}

// Remote is the remote that work is pushed to, or "" if the clone has none.
func (r Repo) Remote() string {
	remotes, _ := r.remotes()
	return cmp.Or(r.git().Config("remote.pushDefault"), usualRemote(remotes))
}
