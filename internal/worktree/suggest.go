package worktree

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/disk"
	"ccx/internal/repo"
	"ccx/internal/text"
)

// NeedsFirstCommit is the advice to give when Suggest has none.
const NeedsFirstCommit = "The repository has no commit yet, so it cannot have a worktree. Ask the user to make the first commit."

// Suggestion is a worktree that does not exist yet.
type Suggestion struct {
	Name string
	// Earlier is the worktree that the same advice has already given this session, or "".
	Earlier string
}

// Suggest picks a free name. It is after the session, so that two sessions that are refused at once do not get the same advice.
func (r Repo) Suggest(session string) (Suggestion, bool) {
	g := r.git().Within(hookPatience)
	refs, err := g.Output("for-each-ref", "--format=%(refname)", "refs/heads/work*", "refs/heads/work*/**", "refs/remotes/*/work*")
	anyCommit, _ := g.Output("rev-list", "--max-count=1", "--all")
	if err == nil && anyCommit == "" {
		return Suggestion{}, false
	}
	taken := strings.FieldsFunc(refs, func(c rune) bool { return c == '/' || c == '\n' })
	remembered := r.Worktrees()
	stem := strings.TrimSuffix("work-"+regexp.MustCompile(`^[0-9A-Za-z]{0,6}`).FindString(session), "-")
	s := Suggestion{Name: stem}
	for n := 2; ; n++ {
		dir := r.Policy.WorktreeDir(r.Clone, s.Name)
		if !slices.Contains(taken, s.Name) && !slices.Contains(remembered, dir) && !disk.Exists(dir) {
			return s, true
		}
		if session != "" && slices.Contains(remembered, dir) && hasDotGit(dir) {
			s.Earlier = dir
		}
		s.Name = fmt.Sprint(stem, "-", n)
	}
}

// Command is a ccx worktree command for this clone, to run in cwd or, given "", anywhere.
// It starts the vendored copy, since ccx may not be on PATH.
func (r Repo) Command(cwd string, args ...string) text.Command {
	command := append(text.Command{r.Home.Binary(), "worktree"}, args...)
	if !disk.Exists(command[0]) && r.Host.Executable != "" { // nothing is installed
		command[0] = r.Host.Executable
	}
	if here, _ := repo.Find(disk.Resolve(cwd)); !disk.IsDir(cwd) || here.CommonDir != r.CommonDir {
		command = append(command, "--repo", r.Name())
	}
	return command
}
