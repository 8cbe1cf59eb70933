package install

import (
	"fmt"
	"path/filepath"
	"slices"

	"ccx/githooks"
	"ccx/internal/config"
	"ccx/internal/disk"
	"ccx/internal/repo"
	"ccx/internal/rules"
	"ccx/internal/text"
	"ccx/manifests"
	"ccx/shims"
)

// governAll plans the hooks of the repositories at paths, and of those governed already.
func (p *planner) governAll(paths []string) error {
	records := slices.Clone(p.old.Repositories)
	for _, path := range paths {
		clone, err := p.admitRepository(path)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(records, func(r manifests.Repository) bool { return disk.Same(r.CommonDir, clone.CommonDir) })
		if i < 0 {
			records = append(records, manifests.Repository{Clone: clone})
		} else if clone.Primary != "" || clone.Bare {
			records[i].Clone = clone
		}
	}
	p.Manifest.Repositories = []manifests.Repository{}
	for _, record := range records {
		// One that is missing may be on a disk that is not mounted, so its record stays.
		if record.Present() {
			record = p.govern(record)
		}
		p.Manifest.Repositories = append(p.Manifest.Repositories, record)
	}
	return nil
}

// admitRepository refuses to start governing a repository whose policy would block its pushes.
func (p *planner) admitRepository(path string) (repo.Clone, error) {
	clone, err := repo.Open(path, p.host.Env)
	if err != nil {
		return clone, err
	}
	policy, err := config.Load(clone, p.host.Env)
	for _, warning := range policy.Warnings {
		p.warn("%s: %s", policy.Source, warning)
	}
	if err != nil && p.old.Governing(path) < 0 {
		return clone, err
	}
	return clone, policy.Accepts(p.host.Version)
}

func (p *planner) govern(old manifests.Repository) manifests.Repository {
	dir, lookup, err := githooks.Dir(old.Clone, p.host.Env)
	if err != nil {
		p.skip(fmt.Errorf("wrote no git hook for %s: %w", old.Name(), err), "remove the cause, then run install again")
		return old
	}
	if lookup.Dir != dir && len(p.Manifest.Enabled().At(rules.GitHooks...)) > 0 {
		p.skip(fmt.Errorf("git will not run ccx's hooks in %s: %s, and ccx writes only inside the git dir", old.Name(), lookup.Cause),
			"if nothing else needs it, run: "+lookup.Fix)
	}
	record := manifests.Repository{Clone: old.Clone, HooksDir: dir, Hooks: []manifests.File{}}
	for _, hook := range rules.GitHooks {
		ids := p.Manifest.Enabled().At(hook).IDs()
		if old.HooksDir != "" && (len(ids) == 0 || old.HooksDir != dir) {
			p.removeShim(filepath.Join(old.HooksDir, string(hook)), hook, old.Hooks)
		}
		if len(ids) == 0 {
			continue
		}
		if file, err := p.placeShim(filepath.Join(dir, string(hook)), hook, old.Hooks); err != nil {
			p.skip(fmt.Errorf("%w; not enforced there: %s", err, text.List(ids)),
				"move that hook aside and run install again, or --disable those rules")
		} else {
			record.Hooks = append(record.Hooks, file)
		}
	}
	return record
}

func (p *planner) placeShim(path string, hook rules.GitHook, recorded []manifests.File) (manifests.File, error) {
	if origin, _ := p.occupant(path, hook, recorded); origin == shims.Foreign {
		return manifests.File{}, fmt.Errorf("left %s alone, because it is not ccx's hook", path)
	}
	p.rescueEdits(path, hook, recorded)
	return p.put("git hook", path, shims.Script(hook, p.home.Binary()), 0o755)
}

// occupant is shims.Occupant, except that what an earlier release wrote counts as pristine too.
func (p *planner) occupant(path string, hook rules.GitHook, recorded []manifests.File) (shims.Origin, content) {
	i := slices.IndexFunc(recorded, func(f manifests.File) bool { return f.Path == path })
	origin := shims.Occupant(path, hook, p.home.Binary(), i >= 0)
	now, _ := look(path) // what cannot be read is foreign already
	if origin == shims.Altered && now.link == "" && disk.Sum(now.data) == recorded[i].SHA256 {
		origin = shims.Pristine
	}
	return origin, now
}

// rescueEdits plans a backup of what someone has made of a shim, before it is overwritten.
func (p *planner) rescueEdits(path string, hook rules.GitHook, recorded []manifests.File) {
	if origin, now := p.occupant(path, hook, recorded); origin != shims.Pristine && len(now.data) > 0 {
		p.note("%s had been edited. The edited copy is kept as %s.", path, p.keep(p.home.EditedBackups(), path, now.data))
	}
}

// removeShim plans to remove the hook at path if it is still ours.
func (p *planner) removeShim(path string, hook rules.GitHook, recorded []manifests.File) {
	switch origin, now := p.occupant(path, hook, recorded); {
	case p.plans(remove, path):
	case origin == shims.Pristine || origin == shims.Altered && len(now.data) == 0:
		p.Steps = append(p.Steps, Step{Op: remove, Path: path, What: "git hook", old: now, shared: true})
	case len(now.data) > 0 && shims.Occupant(path, hook, p.home.Binary(), true) == shims.Altered:
		p.skip(fmt.Errorf("left %s, because it has been edited since ccx wrote it", path),
			"keep what you need of it, then run: rm "+text.Shell(path))
	case origin == shims.Foreign && slices.ContainsFunc(recorded, func(f manifests.File) bool { return f.Path == path }):
		p.note("Left %s, because it is no longer ccx's.", path)
	}
}

// release plans to take ccx's hooks out of a repository.
func (p *planner) release(record manifests.Repository) {
	dirs := []string{record.HooksDir}
	if !record.Present() {
		p.note("%s is gone. If it was moved, run uninstall there too: its hooks no longer check anything.", record.Name())
	} else if dir, _, err := githooks.Dir(record.Clone, p.host.Env); err == nil && dir != record.HooksDir {
		dirs = append(dirs, dir)
	}
	for _, dir := range dirs {
		for _, hook := range rules.GitHooks {
			if dir != "" {
				p.removeShim(filepath.Join(dir, string(hook)), hook, record.Hooks)
			}
		}
	}
	policy, _ := config.Load(record.Clone, p.host.Env)
	if state := policy.StateDir(record.Clone); disk.Exists(state) {
		p.note("Left %s, because the claims in it are yours.", state)
	}
}

// releaseUnrecorded is release for the repository at path, if any, when the manifest does not know it.
func (p *planner) releaseUnrecorded(path string) {
	if clone, err := repo.Open(path, p.host.Env); err == nil {
		p.release(manifests.Repository{Clone: clone})
	}
}
