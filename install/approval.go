package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/projecthook"
	"ccx/internal/store/approved"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
	"ccx/manifests"
	"ccx/shims"
)

// Review is what a person must read before a repository's own hooks may run.
// It holds the scripts as they were read, so an approval is of just what was shown.
type Review struct {
	Repository string               `json:"repository"`
	Changes    []projecthook.Change `json:"changes"`
	Warnings   []string             `json:"warnings,omitempty"`

	commonDir string
	declared  projecthook.Declared
}

// Reviews looks at the repositories at some paths or, given none, at all that are governed. It returns
// a review for each whose hooks are not as approved. The error is about the others: those whose hooks have a mistake.
func Reviews(h host.Host, dir home.Dir, paths []string) (reviews []Review, faults error) {
	for _, record := range recordsAt(h, dir, paths) {
		declared, err := projecthook.Read(record.Clone, h.Env)
		if err = cmp.Or(err, declared.Err()); err != nil {
			faults = cmp.Or(faults, err)
			continue
		}
		review := Review{record.Name(), declared.Changes(record.ProjectHooks, dir), nil, record.CommonDir, declared}
		for _, change := range review.Changes {
			hook, _ := declared.Hooks.Named(change.Name)
			script, _ := declared.Script(hook)
			if files := projecthook.Unapproved(hook, script, record.Name(), h.Env); len(files) > 0 {
				const warning = `%s runs %s from the checkout, so a pull can change that. Only a file that "script" names is approved`
				review.Warnings = append(review.Warnings, fmt.Sprintf(warning, hook.Name, text.List(files)))
			}
		}
		if len(review.Changes) > 0 {
			reviews = append(reviews, review)
		}
	}
	return reviews, faults
}

// HookNames lists the project hooks, approved or not, of the repositories at some paths or, given none, of all that are governed.
// The keys are the repositories' names.
func HookNames(h host.Host, dir home.Dir, paths []string) map[string][]policy.RuleID {
	names := map[string][]policy.RuleID{}
	for _, record := range recordsAt(h, dir, paths) {
		pol, _ := policy.Load(record.Clone, h.Env) // verify reports a broken one
		names[record.Name()] = union(union(record.ProjectHooks.Names(), pol.HookNames()), slices.Sorted(maps.Keys(record.Off)))
	}
	return names
}

// recordsAt has an empty record for a repository that is not governed yet. Install reports a path that is no repository.
func recordsAt(h host.Host, dir home.Dir, paths []string) (records []manifests.Repository) {
	m, _ := manifests.Load(dir)
	m = followLinks(m)
	if len(paths) == 0 {
		return slices.DeleteFunc(m.Repositories, func(r manifests.Repository) bool { return !r.Present() })
	}
	for _, path := range paths {
		clone, err := repo.Open(path, h.Env)
		record := manifests.Repository{Clone: clone}
		if i := m.Governing(path); i >= 0 {
			record = m.Repositories[i]
		}
		if err == nil && !slices.ContainsFunc(records, cloneAt(record.CommonDir)) {
			records = append(records, record)
		}
	}
	return records
}

// approvalEvents is the trace's lines for some approvals.
func (p *planner) approvalEvents() (events []manifests.Event) {
	for _, review := range p.approvals {
		event := p.event(manifests.Approve, "")
		event.Repository, event.Rules = review.Repository, review.declared.Hooks.Names()
		events = append(events, event)
	}
	return events
}

// approvedIn is the hooks that are to run in a repository.
func (p *planner) approvedIn(record manifests.Repository) approved.Hooks {
	for _, review := range p.approvals {
		if review.commonDir == record.CommonDir {
			return review.declared.Hooks
		}
	}
	return record.ProjectHooks
}

// copyScripts plans the files that the approved hooks need in the home. A damaged copy is repaired if the project still has that script.
func (p *planner) copyScripts() (err error) {
	put := func(path string, data []byte, mode fs.FileMode) {
		if !p.plans(create, path) && !p.plans(update, path) {
			_, fault := p.put(approvedScript, path, data, mode)
			err = errors.Join(err, fault)
		}
	}
	for _, record := range p.Manifest.Repositories {
		for _, hook := range record.ProjectHooks {
			if shims.MayStayIdle(hook.On) {
				put(p.home.Wanted(string(hook.On)), nil, 0o600)
			}
			if script, found := p.scriptOf(hook, record); found {
				p.keepEditedCopy(hook.Copy(p.home))
				put(hook.Copy(p.home), script, 0o700)
			}
		}
	}
	return err
}

func (p *planner) scriptOf(hook approved.Hook, record manifests.Repository) (script []byte, found bool) {
	if hook.Script == "" {
		return nil, false
	}
	if script, err := projecthook.ReadCopy(hook, p.home); err == nil {
		return script, true
	}
	for _, review := range p.approvals {
		if script, found = review.declared.Script(hook); found {
			return script, true
		}
	}
	declared, _ := projecthook.Read(record.Clone, p.host.Env) // verify says if the copy stays damaged
	return declared.Script(hook)
}

// keepEditedCopy plans a backup of a script's copy that someone has edited. Its name starts with the digest that it should have.
func (p *planner) keepEditedCopy(path string) {
	now, _ := readContent(path)
	if len(now.data) > 0 && !strings.HasPrefix(filepath.Base(path), disk.Sum(now.data)[:16]) {
		p.keepEdited(path, now.data)
	}
}

// dropScripts plans to remove the files that no approved hook needs any more. That must follow the change to the records.
func (p *planner) dropScripts(final bool) {
	var needed []string
	for _, record := range p.Manifest.Repositories {
		for _, hook := range record.ProjectHooks {
			needed = append(needed, hook.Copy(p.home), p.home.Wanted(string(hook.On)))
		}
	}
	for _, path := range filesIn(p.home.ProjectHooks()) {
		if old, err := readContent(path); err == nil && !slices.Contains(needed, path) && !p.plans(remove, path) {
			p.keepEditedCopy(path)
			p.Steps = append(p.Steps, Step{Op: remove, Path: path, kind: approvedScript, old: old, noDiff: true, final: final})
		}
	}
}
