package rules

import (
	"fmt"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/effects"
	"ccx/internal/text"
)

// These rules hold in every checkout of a governed repository.

func hookBypass(a Action) *Refusal {
	where := "in " + a.Clone.Name()
	switch {
	case a.Global && len(a.Clones) > 0:
		where = "for every repository"
	case !a.governed():
		return nil
	}
	return &Refusal{
		Why:      fmt.Sprintf("%s would %s %s.", a.By, a.Means, where),
		Next:     "Leave the hooks on. If one refuses, do what it says; if one seems broken, tell the user. This checks ccx's own:",
		Commands: []text.Command{{a.Home.Binary(), "verify"}},
	}
}

func worktreeRemove(a Action) *Refusal {
	if a.Kind == effects.ForceWorktree {
		return &Refusal{
			Why:      a.By + " would take away a worktree whatever work is in it, which only a person may do.",
			Next:     "Commit the work and leave out --force, or tell the user what is in the way. This shows each worktree's state:",
			Commands: []text.Command{{a.Home.Binary(), "worktree", "list", "--repo", a.Clone.Name()}},
		}
	}
	if root, by := a.Occupied(); root != "" {
		return &Refusal{
			Why:      fmt.Sprintf("%s would take away the worktree %s, which is in use by %s.", a.By, root, by[0]),
			Next:     "Leave it until that session has ended. This shows who is where:",
			Commands: []text.Command{{a.Home.Binary(), "worktree", "list", "--repo", root}},
		}
	}
	root, files := a.Unsaved()
	if root == "" {
		return nil
	}
	return &Refusal{
		Why:      fmt.Sprintf("%s would take away the worktree %s, which has uncommitted work in %s.", a.By, root, text.Count(files, "file", "files")),
		Next:     "If the work is yours, commit or discard it first. If not, leave the worktree alone. This lists it:",
		Commands: []text.Command{{"git", "-C", root, "status", "--short"}},
	}
}

func worktreeHijack(a Action) *Refusal {
	// These discard only what they name, or add to what is there.
	const edits = "rm mv apply submodule mergetool update-index sparse-checkout"
	if !a.governed() || !a.Checkout.Linked() || argv.Word(strings.TrimPrefix(a.By, "git ")).In(edits) {
		return nil
	}
	peers := a.Peers()
	if len(peers) == 0 {
		return nil
	}
	would := "change which branch is checked out in"
	if a.Kind == effects.Discard {
		would = "reset files, staged work or the branch in"
	}
	return &Refusal{
		Why:  fmt.Sprintf("%s would %s %s, which is in use by %s.", a.By, would, a.Checkout.Root, peers[0]),
		Next: "If it must be done there, wait until that session has ended, or ask the user. Otherwise do it in a worktree of your own.", Worktree: true,
	}
}

func blanketStage(a Action) *Refusal {
	if !a.governed() {
		return nil
	}
	return &Refusal{
		Why:      fmt.Sprintf("%s would stage whatever has changed in %s, and the user has chosen that files be staged by name.", a.By, a.Path),
		Next:     "Name the files that you changed. This lists the candidates:",
		Commands: []text.Command{{"git", "-C", a.Path, "status", "--short"}},
	}
}
