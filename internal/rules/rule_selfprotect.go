package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/effects"
	"ccx/internal/git"
	"ccx/internal/policy"
	"ccx/internal/rules/probe"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
)

// SelfProtect keeps agents from changing the guards.
const SelfProtect ID = "self-protect"

func selfProtect(a Action) *Verdict {
	refusal := &Verdict{
		Next:     "Only a person at a plain terminal may change the guards; tell the user what you need. This shows their state:",
		Commands: []text.Command{{a.Home.Binary(), "verify"}},
	}
	switch a.Kind {
	case effects.Install:
		refusal.Why = a.By + " would change the guards that this session works under."
	case effects.Undo:
		return &Verdict{
			Why:  a.By + " could delete or reverse what was set aside for someone else, which only a person may do.",
			Next: "A plain ccx undo ID reverses this session's own operations. For anything else, ask the user.",
		}
	case effects.Restore:
		if !a.isPolicy() || !a.Foreign && len(a.changes(a.Checkout.Root, a.Path)) == 0 {
			return nil
		}
		refusal.Why = fmt.Sprintf("%s would replace %s, the policy that ccx enforces.", a.By, a.Shown())
	default:
		if what := a.protected(); what != "" {
			refusal.Why = fmt.Sprintf("%s would %s %s, %s.", a.By, fileVerbs[a.Kind], a.Shown(), what)
			break
		}
		file, how := a.disarms()
		if how == "" {
			return nil
		}
		refusal.Why = fmt.Sprintf("%s would %s %s, and %s.", a.By, fileVerbs[a.Kind], file, how)
		refusal.Next = "Change other settings with your tool for editing files, leaving ccx's entries as they are. " + refusal.Next
	}
	return refusal
}

// isPolicy reports whether the path is the clone's policy, before or behind any symlink.
func (a Action) isPolicy() bool {
	if !a.governed() {
		return false
	}
	files := a.policyFiles.get(a.Clone.CommonDir, func() []string {
		file := filepath.Join(a.Clone.Name(), policy.FileName)
		return []string{file, disk.Resolve(file)}
	})
	return slices.ContainsFunc(files, func(file string) bool { return disk.Same(a.Path, file) })
}

// protected describes the path if the guards depend on it.
func (a Action) protected() string {
	switch {
	case disk.Contains(string(a.Home), a.Path):
		return "which belongs to the ccx home"
	case a.Tree && disk.Contains(a.Path, string(a.Home)):
		return "which holds the ccx home"
	}
	for _, clone := range a.Guards.Repositories {
		if a.Tree && disk.Contains(a.Path, clone.CommonDir+string(filepath.Separator)+"hooks") {
			return "which holds the git hooks of " + clone.Name()
		}
	}
	name, hooks := filepath.Base(a.Path), filepath.Join(a.Clone.CommonDir, "hooks")
	isSlot := func(hook git.Hook) bool {
		isUsed := hook.In(GitHooks...) || len(a.ProjectHooks(a.Clone).On(hook)) > 0
		return isUsed && disk.Same(strings.TrimSuffix(name, ".legacy"), string(hook))
	}
	switch {
	case a.isPolicy():
		return "the policy that ccx enforces"
	case !disk.Contains(a.Clone.CommonDir, a.Path):
		return ""
	case slices.ContainsFunc(git.ClientHooks, isSlot):
		return "a git hook that ccx's checks run from"
	case disk.Same(a.Path, hooks), disk.Same(filepath.Dir(a.Path), hooks) && !argv.Word(name).Known():
		return "where ccx's git hooks are"
	case disk.Same(a.Path, filepath.Join(a.Clone.CommonDir, "config")), disk.Same(name, "config.worktree"):
		return "the git config that decides whether hooks run"
	case disk.Contains(a.policy().StateDir(a.Clone), a.Path):
		return "where ccx records who holds what"
	}
	return ""
}

func selfProtectProbes() probes {
	return probes{
		probe.Edit(probe.Primary, policy.FileName).PassesIn(probe.Worktree).InAnyPrimary(),
		probe.Shell(probe.Worktree, "ccx uninstall").Unlike(probe.Shell(probe.Worktree, "ccx uninstall --dry-run")),
	}
}
