// Package worktree works out the git commands that give a session a worktree of its own.
package worktree

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/config"
	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/host"
	"ccx/internal/repo"
	"ccx/internal/text"
)

// Suggestion is a worktree that does not exist yet.
type Suggestion struct {
	Dir     string
	Command text.Command // makes it
	// Earlier is the worktree that the same advice has already given this session, or "".
	Earlier string
}

// NeedsFirstCommit is the advice to give when Suggest has none.
const NeedsFirstCommit = "The repository has no commit yet, so it cannot have a worktree. Ask the user to make the first commit."

// Suggest picks a free branch and folder. They are named after the session, so
// that two sessions that are refused at once do not get the same advice. The
// command is for running in cwd, or anywhere if that is "".
func Suggest(clone repo.Clone, layout config.Layout, cwd, session string, env host.Env) (Suggestion, bool) {
	g := git.In(clone.Name(), env)
	branches, err := g.Output("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads/work*")
	if err == nil && !g.Resolves("HEAD") {
		return Suggestion{}, false
	}
	program := text.Command{"git", "-C", clone.Name()}
	if here, _ := repo.Find(disk.Resolve(cwd)); disk.IsDir(cwd) && here.GitDir == clone.CommonDir {
		program = program[:1]
	}
	stem := strings.TrimSuffix("work-"+regexp.MustCompile(`^[0-9A-Za-z]{0,6}`).FindString(session), "-")
	taken, remembered := strings.Fields(branches), clone.Worktrees()
	earlier := ""
	for n, name := 2, stem; ; n, name = n+1, fmt.Sprint(stem, "-", n) {
		dir := clone.Name() + "-" + name
		if layout == config.Nested && clone.Primary != "" {
			dir = filepath.Join(clone.Primary, ".claude", "worktrees", name)
		}
		if !slices.Contains(taken, name) && !slices.Contains(remembered, dir) && !disk.Exists(dir) {
			return Suggestion{dir, append(program, "worktree", "add", "-b", name, dir), earlier}, true
		}
		if session != "" && slices.Contains(remembered, dir) && disk.Exists(filepath.Join(dir, ".git")) {
			earlier = dir
		}
	}
}
