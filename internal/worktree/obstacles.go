package worktree

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/disk"
	"ccx/internal/git"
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
		add(true, "try again once that session has ended", "it may be in use by %s", s)
	}
	for _, other := range append(r.Worktrees(), r.CommonDir) {
		add(other != root && disk.Contains(root, other) && disk.Exists(other), "remove or move that first", "%s is nested in it", other)
	}
	for _, change := range info.changes {
		add(strings.HasSuffix(change.Path, "/"), "move that out first", "it holds another repository, %s", change.Path)
		add(change.Submodule && change.Code[1] != '.', "commit and push or discard that first", "its submodule %s has changes", change.Path)
	}
	add(info.Error != "", "get git to work there, or delete the folder by hand and run this again", "git cannot tell its state (%s)", info.Error)
	add(info.Missing && disk.Exists(filepath.Join(root, ".git")), "run git worktree repair there, or move it away", "its .git leads elsewhere")

	add(info.Changes > 0, "", "it has uncommitted work in %s", text.Count(info.Changes, "file", "files"))
	add(info.Operation != "", "", "a %s is in progress there", info.Operation)
	add(info.Locked, "", "git has it locked (%s)", text.Clip(cmp.Or(info.lock, "no reason given"), 200))
	add(!disk.Exists(filepath.Dir(root)), "", "the folder above it is missing, as on a disk that is not mounted")
	return all
}

// hiddenObstacles looks for the work that git status does not show. hidden lists such files as can be saved.
func (r Repo) hiddenObstacles(info Info) (all []obstacle, hidden []string, err error) {
	g := r.at(info.checkout)
	if !disk.IsDir(info.Path) {
		if _, clean, _ := g.Query("diff-index", "--cached", "--quiet", "HEAD"); !clean && !disk.Exists(trash(info.Path)) {
			all = append(all, obstacle{what: "its folder is missing, but git still has work that was staged there"})
		}
		return all, nil, nil
	}
	entries, err := g.Paths("ls-files", "-z", "-v", "--stage")
	for _, entry := range entries {
		meta, name, _ := strings.Cut(entry, "\t")
		switch fields, f := strings.Fields(meta), (file{info.Path, name}); {
		case fields[1] == "160000":
			if !disk.Exists(filepath.Join(f.path(), ".git")) && len(filesIn(f.path())) > 0 || unpushed(r.in(f.path()), f.path()) {
				all = append(all, obstacle{"its submodule " + name + " has work that no remote has", "push or discard that first"})
			}
		case fields[0] != "H" && fields[0] != "M" && disk.Exists(f.path()): // assume-unchanged or skip-worktree
			if id, _ := g.Output("hash-object", "--", name); id != fields[2] {
				hidden = append(hidden, name)
			}
		}
	}
	if len(hidden) > 0 {
		all = append(all, obstacle{what: "it has changes that git was told to overlook, in " + text.Some(hidden, 3)})
	}
	return all, hidden, err
}

// unpushed reports whether the repository at dir, or a submodule of it, may have a commit or a stash that is only there.
func unpushed(g git.Runner, dir string) bool {
	if !disk.Exists(filepath.Join(dir, ".git")) {
		return false
	}
	question := []string{"rev-list", "--max-count=1", "--all", "--not", "--remotes", "--tags"}
	own, err := g.Output(question...)
	below, belowErr := g.Output(append([]string{"submodule", "--quiet", "foreach", "--recursive", "git"}, question...)...)
	return own+below != "" || cmp.Or(err, belowErr) != nil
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
