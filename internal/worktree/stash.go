package worktree

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
)

// StashEntry is one entry of the stash, which all of a clone's checkouts share.
type StashEntry struct {
	git.ReflogEntry
	// Branch was checked out when the entry was made. It is Detached if none was, and "" if the entry does not say.
	Branch string
}

// Detached is what git writes in a stash entry in place of a branch.
const Detached = "(no branch)"

// Stash lists the entries, starting with stash@{0}. It is safe in a hook.
func (r Repo) Stash() (entries []StashEntry, err error) {
	log, err := r.at(r.Main()).Within(hookTimeout).Reflog("refs/stash")
	subject := regexp.MustCompile(`^(?:WIP on|On) ([^:]+):`)
	for _, change := range log {
		entry := StashEntry{ReflogEntry: change}
		if match := subject.FindStringSubmatch(change.Subject); match != nil {
			entry.Branch = match[1]
		}
		entries = append(entries, entry)
	}
	return entries, err
}

// MayHaveMade returns a test for the stash entries that a checkout may have made. Git does not record that, only the branch.
// So an entry counts if the checkout is on its branch, or has been since the entry was made.
func (r Repo) MayHaveMade(c repo.Checkout) func(StashEntry) bool {
	if !disk.IsDir(c.GitDir) {
		return func(StashEntry) bool { return false }
	}
	g := r.at(c).Within(hookTimeout)
	rebased, _ := disk.Read(filepath.Join(c.GitDir, "rebase-merge", "head-name"), disk.MaxText) // absent unless it is in a rebase
	current := []string{cmp.Or(g.Branch(), Detached), shortRef(strings.TrimSpace(string(rebased)))}
	log, _ := g.Reflog("HEAD") // without it, only the present branch counts
	return func(e StashEntry) bool {
		branches, commits := slices.Clone(current), []string{}
		for _, change := range log {
			commits = append(commits, change.Commit)
			if change.Time.Before(e.Time) {
				break
			}
			branches = append(branches, branchLeft(change))
		}
		if e.Branch == Detached {
			return slices.Contains(branches, Detached) && slices.Contains(commits, e.Parent)
		}
		return e.Branch != "" && slices.ContainsFunc(branches, func(branch string) bool {
			// Before 2.36, git wrote only the last part of a name such as fix/login.
			return branch == e.Branch || path.Base(branch) == e.Branch && !g.Resolves(branchRef(e.Branch))
		})
	}
}

// branchLeft is the branch that an entry of HEAD's reflog moves away from, or "". Git reads these messages back too, for @{-1}.
func branchLeft(change git.ReflogEntry) string {
	if strings.Contains(change.Message, " (finish): ") || strings.Contains(change.Message, " (abort): ") { // of a rebase
		return Detached
	}
	const shortestID = 40
	for _, prefix := range []string{"checkout: moving from ", "Branch: renamed refs/heads/"} {
		rest, found := strings.CutPrefix(change.Message, prefix)
		name, _, _ := strings.Cut(rest, " ")
		switch {
		case found && len(name) >= shortestID && strings.Trim(name, "0123456789abcdef") == "":
			return Detached
		case found:
			return name
		}
	}
	return ""
}
