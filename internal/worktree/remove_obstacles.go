package worktree

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccx/internal/agent/sessions"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
)

// obstacle is a reason not to remove a worktree.
type obstacle struct {
	what string
	firm bool         // --force does not get past it
	next text.Message // what to do about a firm one
}

type obstacles []obstacle

func (all *obstacles) add(what string) { *all = append(*all, obstacle{what: what}) }

func (all *obstacles) addFirm(what, next string) {
	*all = append(*all, obstacle{what, true, text.Prose(next)})
}

func (all obstacles) String() string {
	var distinct []string
	for _, o := range all {
		if !slices.Contains(distinct, o.what) {
			distinct = append(distinct, o.what)
		}
	}
	return strings.Join(distinct, "; ")
}

// obstacles lists what can be told without asking git any more.
func (r Repo) obstacles(info Info, roster sessions.Roster) obstacles {
	return append(r.firmObstacles(info, roster), r.forcibleObstacles(info)...)
}

// firmObstacles are those that --force does not deal with.
func (r Repo) firmObstacles(info Info, roster sessions.Roster) (all obstacles) {
	root := info.Path
	if disk.Contains(root, r.Host.Abs(".")) {
		all.addFirm("you are standing in it", "run this from another folder")
	}
	if disk.Contains(root, roster.Self().Cwd) {
		all.addFirm("this session was started in it", "leave it to a person, or to another session once this one has ended")
	}
	for _, s := range slices.Concat(roster.Under(info.checkout), roster.Unplaced()) {
		all.addFirm("it is in use by "+s.String(), "try again once that session has ended")
	}
	for _, other := range append(r.Worktrees(), r.CommonDir) {
		if other != root && disk.Contains(root, other) && disk.Exists(other) {
			all.addFirm(other+" is nested in it", "remove or move that first")
		}
	}
	for _, change := range info.changes {
		if isRepository(change.Path) {
			all.addFirm("it holds another repository, "+change.Path, "move that out first")
		}
	}
	if info.Error != "" {
		all.addFirm("git cannot tell its state ("+info.Error+")", "get git to work there, or delete the folder by hand and run this again")
	}
	if info.Missing && hasDotGit(root) {
		all = append(all, obstacle{"its .git leads elsewhere", true, text.Run("move it away, or run: ", r.Reattach())})
	}
	return all
}

func (r Repo) forcibleObstacles(info Info) (all obstacles) {
	if info.Changes > 0 {
		all.add("it has uncommitted work in " + text.Count(info.Changes, "file", "files"))
	}
	if info.Operation != "" {
		all.add(fmt.Sprintf("a %s is in progress there", info.Operation))
	}
	if info.Locked && !sessions.IsStaleLock(info.lockReason) {
		reason := text.Clip(cmp.Or(info.lockReason, "no reason given"), 200)
		all.add(fmt.Sprintf("git has it locked (%s), until git worktree unlock", reason))
	}
	if r.MayBeUnmounted(info.Path) {
		all.add("the folder above it is missing or empty, as for a disk that is not mounted")
	}
	return all
}

// refusal says that a worktree was not removed, for reasons of its own.
type refusal struct {
	path      string
	obstacles obstacles
}

func (e *refusal) Error() string { return "will not remove " + e.path + ": " + e.obstacles.String() }
