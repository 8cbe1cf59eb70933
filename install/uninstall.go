package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"ccx/githooks"
	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/git/repo"
	"ccx/internal/rules"
	"ccx/internal/store/holding"
	"ccx/internal/store/home"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
	"ccx/manifests"
)

// Removal is what a person asks of an uninstall.
type Removal struct {
	Repo string // a resolved path; empty to remove everything
	// Agents are optional clients to take ccx out of, in place of that.
	Agents []agent.Name
	Purge  bool // the trace and the receipts too
	DryRun bool
}

// Uninstall turns the guards off, then removes what is still ours. It goes on
// past whatever it cannot remove, and lists that in the plan's Skipped.
func Uninstall(h host.Host, dir home.Dir, r Removal) (Plan, error) {
	j := job{verb: manifests.VerbUninstall, dryRun: r.DryRun, plan: r.planOne, apply: asMuchAsPossible}
	if len(r.Agents) > 0 {
		j.plan = r.planAgents
	} else if r.Repo == "" {
		// The kill switch waits for no other ccx, and works on a full disk.
		j.plan, j.cannotWait = r.planAll, func() { _ = disk.Remove(dir.Guards()) }
	}
	return j.run(h, dir)
}

func (r Removal) planAll(p *planner) error {
	swept := p.Steps
	p.Steps = nil
	p.discard(guardsFile, false, p.home.Guards())
	p.Steps = append(p.Steps, swept...)

	clean := true
	for _, client := range clients.All {
		clean = p.unwireClient(client) && clean
	}
	p.removeLines(nil)
	records := slices.Concat(p.old.Repositories, p.pending.Previous.Repositories)
	// A repository that was moved, or whose record is lost, can still be reached by standing in it.
	for _, path := range append(slices.Clone(p.pending.Wishes.Repos), p.host.Abs(".")) {
		if clone, err := repo.Open(path, p.host.Env); err == nil {
			records = append(records, manifests.Repository{Clone: clone})
		}
	}
	for i, record := range records {
		if !slices.ContainsFunc(records[:i], cloneAt(record.CommonDir)) {
			p.release(record)
			p.noteHeld(record.Clone)
		}
	}
	installed := p.installed()
	if installed && p.old.Version == "" && !p.interrupted {
		p.note("No record of the governed repositories was left. Run uninstall inside each one to remove its hooks.")
	}
	if !r.Purge && installed {
		event := p.event(manifests.Uninstall, "")
		elsewhere := func(dir string) bool { return !disk.Contains(dir, string(p.home)) }
		event.CreatedDirs = slices.DeleteFunc(slices.Clone(p.old.CreatedDirs), elsewhere)
		p.tryTrace(event)
	}
	switch {
	case !clean:
		p.note("Kept %s, which now allows everything, because a settings file still starts it.", p.home.Binary())
	case p.stuck:
		p.note("Kept %s and its records, which now allow everything, until the rest can be removed.", p.home.Binary())
	case installed:
		p.emptyHome()
	}
	if r.Purge {
		p.discard(logFile, false, append(receipts.Files(p.home), p.home.Trace())...)
		p.discard(backup, false, filesIn(p.home.EditedBackups())...)
	}
	dirs := slices.Concat(p.old.CreatedDirs, p.home.Folders()[1:])
	if (installed || len(p.home.Leftovers()) > 0) && !p.old.Whole() && !p.interrupted { // with no record, take the home for ours
		dirs = append(dirs, string(p.home))
	}
	if installed || len(p.Steps) > 0 {
		p.prune(dirs)
	}
	return nil
}

// tryTrace is trace for an uninstall, which must go on without it.
func (p *planner) tryTrace(event manifests.Event) {
	if err := p.trace(event); err != nil {
		p.Skipped = append(p.Skipped, err)
	}
}

// emptyHome deletes the files of the home's fixed layout. It ignores the manifest's paths, which could have been tampered with.
func (p *planner) emptyHome() {
	if p.reloading {
		p.Steps = append(p.Steps, Step{Op: wait, Path: p.home.Binary(), kind: reload, final: true})
	}
	for _, hook := range rules.GitHooks {
		p.backUpEdits(p.home.Shim(string(hook)), githooks.Slot{Hook: hook}, p.old.Files)
		p.discard(shimFile, true, p.home.Shim(string(hook)))
	}
	p.discard(backup, true, slices.Concat(filesIn(p.home.Marks()), filesIn(p.home.Snapshots()), filesIn(p.home.SnapshotFiles()))...)
	p.dropScripts(true)
	p.discard(binaryFile, true, p.home.Binary())
	p.discard(backup, true, filesIn(p.home.SettingsBackups())...)
	p.discard(manifestFile, true, p.home.Manifest())
	p.discard(backup, true, p.home.ManifestCopy())
}

// discard plans to remove files that only ccx writes, if they exist.
func (p *planner) discard(what kind, final bool, paths ...string) {
	for _, path := range paths {
		if disk.Exists(path) {
			p.Steps = append(p.Steps, Step{Op: remove, Path: path, kind: what, noDiff: true, final: final})
		}
	}
}

func filesIn(dir string) []string {
	var paths []string
	entries, _ := os.ReadDir(dir) // usually absent
	for _, entry := range entries {
		if entry.Type().IsRegular() && disk.Resolve(dir) == dir {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// planOne releases one repository and leaves the rest in force.
func (r Removal) planOne(p *planner) error {
	if err := p.startPartialUninstall(); err != nil {
		return err
	}
	released := func(path string) bool { return disk.Contains(r.Repo, path) }
	p.intent.Wishes.Repos = slices.DeleteFunc(slices.Clone(p.pending.Wishes.Repos), released)
	p.unfinished = p.interrupted && p.pending.Release != r.Repo
	i := p.old.Governing(r.Repo)
	if i < 0 {
		return r.planStray(p)
	}
	p.intent.Release = r.Repo
	record := p.old.Repositories[i]
	p.Manifest = p.old
	p.Manifest.Repositories = slices.Delete(slices.Clone(p.old.Repositories), i, i+1)
	if err := p.updateGuards(); err != nil {
		return err
	}
	event := p.event(manifests.Uninstall, "")
	event.Repository = record.Name()
	p.tryTrace(event)
	p.removeLines(p.Manifest.Repositories)
	p.release(record)
	p.noteHeld(record.Clone)
	if p.stuck {
		return p.Skipped[len(p.Skipped)-1]
	}
	inRepository := func(dir string) bool { return disk.Contains(record.CommonDir, dir) }
	p.prune(slices.DeleteFunc(slices.Clone(p.old.CreatedDirs), func(dir string) bool { return !inRepository(dir) }))
	p.Manifest.CreatedDirs = slices.DeleteFunc(p.Manifest.CreatedDirs, inRepository)
	if !p.old.Whole() {
		return nil
	}
	err := p.record()
	p.dropScripts(false)
	return err
}

func (p *planner) startPartialUninstall() error {
	if errors.Is(p.fault, manifests.ErrNewer) {
		return hint.With(p.fault, "use "+text.Program(p.home.Binary())+", or uninstall everything")
	}
	// An interrupted install keeps its other wishes, and its journal, for the next install.
	p.intent = p.pending
	return nil
}

// updateGuards plans for the hooks to go by a manifest from which an uninstall has taken something.
func (p *planner) updateGuards() error {
	if !p.old.Whole() {
		p.Manifest.Rules = rules.Table
	}
	if !disk.Exists(p.home.Guards()) { // a half-finished uninstall has turned them off for good
		return nil
	}
	guards, err := p.put(guardsFile, p.home.Guards(), p.Manifest.Guards(), 0o600)
	for i, file := range p.Manifest.Files {
		if file.Path == guards.Path {
			p.Manifest.Files[i] = guards
		}
	}
	return err
}

// noteHeld says where a clone keeps the work that ccx has set aside. No uninstall deletes that.
func (p *planner) noteHeld(clone repo.Clone) {
	if places := (holding.Area{Clone: clone, Host: p.host}).Locations(); len(places) > 0 {
		p.note("What ccx has set aside for %s stays, in %s. Any copy of ccx can list it with undo --list.", clone.Name(), text.List(places))
	}
}

// planStray takes the hooks out of a repository that is not governed: a copy of one that is, or one that was moved.
func (r Removal) planStray(p *planner) error {
	if clone, err := repo.Open(r.Repo, p.host.Env); err == nil {
		p.evicting = true
		p.release(manifests.Repository{Clone: clone})
	}
	if len(p.Steps) > 0 || p.interrupted {
		return nil
	}
	names := make([]string, len(p.old.Repositories))
	for i, record := range p.old.Repositories {
		names[i] = record.Name()
	}
	next := "no repository is governed"
	if len(names) > 0 {
		next = "the governed repositories are: " + text.List(names)
	}
	return hint.With(fmt.Errorf("%s is not governed, so there is nothing to release", r.Repo), next)
}
