package rules

import (
	"fmt"
	"path/filepath"
	"slices"

	"ccx/internal/disk"
	"ccx/internal/effects"
	"ccx/internal/text"
)

func selfProtect(a Action) *Refusal {
	if a.Kind != effects.Write {
		return nil
	}
	what := a.protected()
	if what == "" {
		return nil
	}
	return &Refusal{
		Why:      fmt.Sprintf("%s would change %s, %s.", a.By, a.Path, what),
		Next:     "Only a person may change the guards; tell the user what you need. This shows their state:",
		Commands: []string{text.Shell(a.Home.Binary()) + " verify"},
	}
}

// protected describes the path if the guards depend on it.
func (a Action) protected() string {
	if disk.Contains(string(a.Home), a.Path) {
		return "which is in the ccx home"
	}
	if a.Clone.CommonDir == "" {
		return ""
	}
	name := filepath.Base(a.Path)
	inGitDir := disk.Contains(a.Clone.CommonDir, a.Path)
	switch {
	case !inGitDir && disk.Same(a.Path, a.PolicyFile()):
		return "the policy that ccx enforces"
	case !inGitDir:
		return ""
	case slices.ContainsFunc(GitHooks, func(hook GitHook) bool { return disk.Same(name, string(hook)) }):
		return "a git hook that ccx's checks run from"
	case disk.Same(a.Path, filepath.Join(a.Clone.CommonDir, "config")), disk.Same(name, "config.worktree"):
		return "the git config that decides whether hooks run"
	case disk.Contains(a.Policy().StateDir(a.Clone), a.Path):
		return "one of ccx's records of who holds what"
	}
	return ""
}
