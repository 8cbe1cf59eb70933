package cli

import (
	"errors"
	"path/filepath"
	"slices"

	"ccx/githooks"
	"ccx/install"
	"ccx/internal/git"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
	"ccx/manifests"
)

// missingLines is a repository whose git hooks would start ccx after install --add-lines.
type missingLines struct {
	repository string
	slot       githooks.Slot // one of those that lack the line
	hooks      []git.Hook
}

// foldMissingLines takes the errors and rows that --add-lines would clear out of a result, and returns one entry for each repository.
// It is for text only: the JSON keeps them all.
func (o *installResult) foldMissingLines() (all []missingLines) {
	o.plan.Skipped = slices.DeleteFunc(slices.Clone(o.plan.Skipped), func(err error) bool {
		missing, ok := errors.AsType[*install.MissingLineError](err)
		if !ok {
			return false
		}
		if len(all) == 0 || all[len(all)-1].repository != missing.Repository {
			all = append(all, missingLines{repository: missing.Repository, slot: missing.Slot})
		}
		all[len(all)-1].hooks = append(all[len(all)-1].hooks, missing.Slot.Hook)
		return true
	})
	o.Problems = slices.DeleteFunc(o.Problems, func(c report.Check) bool {
		return slices.ContainsFunc(all, func(m missingLines) bool {
			return c.Line != "" && c.Repository == m.repository && slices.Contains(m.hooks, git.Hook(c.Hook))
		})
	})
	return all
}

// onlyLacksLines reports whether the lines are all that there is to tell, so that the usual summary can wait until they are added.
func (o *installResult) onlyLacksLines() bool {
	return !o.DryRun && len(o.missing) > 0 && len(o.missing) == len(o.Repositories) && len(o.Problems)+len(o.plan.Skipped) == 0
}

// explainMissingLines says what is not enforced, and the ways to change that.
func (a app) explainMissingLines(all []missingLines, m manifests.Manifest) {
	for _, missing := range all {
		folder := filepath.Dir(missing.slot.Script())
		if rel, inside := disk.Within(missing.repository, folder); inside {
			folder = rel
		}
		whose := "the hooks in " + folder
		if missing.slot.IsHusky() {
			whose = "husky's hooks"
		}
		lost := m.EnabledIn(m.Repositories[m.Governing(missing.repository)]).At(missing.hooks...)
		a.say("NOT ENFORCED at git's hooks in %s: %s.", missing.repository, text.List(lost.IDs()))
		a.say("Git runs %s there, and they do not start ccx.", whose)
		command := a.Command() + " install --add-lines"
		if i := m.Governing(a.Abs(".")); i < 0 || m.Repositories[i].Name() != missing.repository {
			command += " --repo " + text.Shell(missing.repository)
		}
		a.say("Next, let ccx add one line to %s in %s:", text.Count(len(missing.hooks), "script", "scripts"), folder)
		a.sayRun("    ", command)
	}
	if len(all) > 0 {
		a.say("With git %s or later, ccx needs no such line.", githooks.ConfigHooksSince)
	}
}
