package rules

import (
	"fmt"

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
