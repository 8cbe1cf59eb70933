package worktree

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/disk"
	"ccx/internal/sessions"
	"ccx/internal/text"
)

// obstacle is a reason not to remove a worktree.
type obstacle struct {
	what string
	next string // what to do about it; empty if --force deals with it
}

// obstacles lists what can be told without asking git any more.
func (r Repo) obstacles(info Info, roster sessions.Roster) (all []obstacle) {
	add := func(when bool, next, format string, args ...any) {
		if when {
			all = append(all, obstacle{fmt.Sprintf(format, args...), next})
		}
	}
	root := info.Path
	add(disk.Contains(root, r.Host.Abs(".")), "run this from another folder", "you are standing in it")
	add(disk.Contains(root, roster.Self().Cwd), "leave it to a person, or to another session once this one has ended", "this session was started in it")
	for _, s := range slices.Concat(roster.Under(info.checkout), roster.Unplaced()) {
		add(true, "try again once that session has ended", "it is in use by %s", s)
	}
	for _, other := range append(r.Worktrees(), r.CommonDir) {
		add(other != root && disk.Contains(root, other) && disk.Exists(other), "remove or move that first", "%s is nested in it", other)
	}
	for _, change := range info.changes {
		add(strings.HasSuffix(change.Path, "/"), "move that out first", "it holds another repository, %s", change.Path)
	}
	add(info.Error != "", "get git to work there, or delete the folder by hand and run this again", "git cannot tell its state (%s)", info.Error)
	add(info.Missing && disk.Exists(filepath.Join(root, ".git")), "run git worktree repair there, or move it away", "its .git leads elsewhere")

	add(info.Changes > 0, "", "it has uncommitted work in %s", text.Count(info.Changes, "file", "files"))
	add(info.Operation != "", "", "a %s is in progress there", info.Operation)
	add(info.Locked, "", "git has it locked (%s), until git worktree unlock", text.Clip(cmp.Or(info.lock, "no reason given"), 200))
	unmounted := len(filesIn(filepath.Dir(root))) == 0 && !disk.Contains(r.Primary, root)
	add(unmounted, "", "the folder above it is missing or empty, as for a disk that is not mounted")
	return all
}

func describe(obstacles []obstacle) string {
	var all []string
	for _, o := range obstacles {
		if !slices.Contains(all, o.what) {
			all = append(all, o.what)
		}
	}
	return strings.Join(all, "; ")
}
