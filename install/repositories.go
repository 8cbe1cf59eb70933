package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"ccx/githooks"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/rules"
	"ccx/internal/store/marks"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
	"ccx/internal/team"
	"ccx/manifests"
)

// governAll plans the hooks of the repositories at paths, and of those governed already.
func (p *planner) governAll(paths []string) error {
	records := slices.Clone(p.old.Repositories)
	if p.pending.Release != "" { // an uninstall of one repository is to be finished
		earlier := p.pending.Previous
		i := earlier.Governing(p.pending.Release)
		wantedBack := slices.ContainsFunc(paths, func(path string) bool { return earlier.Governing(path) == i })
		if i >= 0 && !wantedBack {
			records = slices.DeleteFunc(records, cloneAt(earlier.Repositories[i].CommonDir))
			p.removeLines(records)
			p.release(earlier.Repositories[i])
		}
	}
	for _, path := range paths {
		clone, err := p.openRepository(path)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(records, func(r manifests.Repository) bool { return disk.Same(r.CommonDir, clone.CommonDir) })
		if i < 0 {
			record := manifests.Repository{Clone: clone}
			if i = p.predecessor(clone, records); i >= 0 {
				p.note("%s is taken to be %s, which is missing, in a new place.", clone.Name(), records[i].Name())
				if slices.Contains(p.old.CreatedDirs, records[i].HooksDir) {
					p.created(filepath.Join(clone.CommonDir, filepath.Base(records[i].HooksDir)))
				}
				record.Off, record.ProjectHooks = records[i].Off, records[i].ProjectHooks
				p.moveLines(records[i].Name(), clone.Name())
				records = slices.Delete(records, i, i+1)
			}
			records = append(records, record)
		} else if clone.Primary != "" || clone.Bare && !records[i].HasTurnedBare() {
			records[i].Clone = clone
		}
	}
	p.Manifest.Repositories = []manifests.Repository{}
	for _, record := range records {
		// A missing repository may be on a disk that is not mounted, so its record stays.
		if record.Present() {
			record.ProjectHooks = p.approvedIn(record)
			record = p.govern(record)
			if git.HasTurnedBare(record.CommonDir) {
				p.warnOfBare(record.Clone)
			}
			if severed := record.Severed(); len(severed) > 0 {
				lead := "git does not work in " + text.Some(severed, 3) + ", as after a move of the repository; run: "
				p.warnOf(text.Run(lead, record.Reattach()))
			}
		}
		p.Manifest.Repositories = append(p.Manifest.Repositories, record)
	}
	return nil
}

func (p *planner) warnOfBare(clone repo.Clone) {
	if clone.Bare {
		const lead = " has core.bare set, so ccx guards no primary there. If that is an accident, run this and install again: "
		p.warnOf(text.Run(clone.Name()+lead, clone.Unbare()))
		return
	}
	const lead = " has turned bare. ccx still guards its primary; if you meant that, uninstall it with --repo first. Otherwise run: "
	p.warnOf(text.Run(clone.Name()+lead, clone.Unbare()))
}

// openRepository refuses to start governing a repository whose policy would block its pushes.
func (p *planner) openRepository(path string) (repo.Clone, error) {
	clone, err := repo.Open(path, p.host.Env)
	if err != nil {
		return clone, err
	}
	pol, err := policy.Load(clone, p.host.Env)
	for _, warning := range slices.Concat(pol.Warnings, rules.IgnoredModes(pol)) {
		p.warn("%s: %s", pol.Source, warning)
	}
	if err != nil && p.old.Governing(path) < 0 {
		return clone, err
	}
	return clone, pol.Accepts(p.host.Version)
}

// predecessor finds the record of a clone from before it was moved: the clone has ccx's hooks though it is
// not governed, and a governed one is missing from a folder that is still there, and so on no unmounted disk.
func (p *planner) predecessor(clone repo.Clone, records []manifests.Repository) int {
	hooked := githooks.IsHooked(clone.CommonDir, p.home.Binary())
	var missing []int
	for i, record := range records {
		if hooked && !record.Present() && disk.IsDir(filepath.Dir(record.Name())) {
			if filepath.Base(record.Name()) == filepath.Base(clone.Name()) {
				return i
			}
			missing = append(missing, i)
		}
	}
	if len(missing) != 1 {
		return -1
	}
	return missing[0]
}

// release plans to take ccx's hooks out of a repository.
func (p *planner) release(record manifests.Repository) {
	var site githooks.Site
	p.sharers = nil
	if _, err := os.Stat(filepath.Join(record.CommonDir, "HEAD")); errors.Is(err, fs.ErrPermission) {
		p.skip(fmt.Errorf("cannot look into %s: %w", record.Name(), fs.ErrPermission), "get access to it, then run the same command again")
		p.stuck = true
		return
	}
	if record.Present() {
		site, _ = githooks.Survey(record.Clone, p.host.Env, false) // without git, the record must do
	} else {
		p.note("%s is gone. If it was moved, run uninstall there too: its hooks no longer check anything.", record.Name())
	}
	if _, isGitDir := repo.AtGitDir(record.CommonDir); isGitDir {
		p.configure(record.Clone, nil)
	}
	for _, hook := range git.ClientHooks {
		for _, dir := range p.hookDirs(record, site.Dir) {
			p.leave(record, githooks.Slot{Dir: dir, Hook: hook})
		}
		if site.Lookup.Dir != site.Dir {
			p.noteLeftLine(githooks.Slot{Dir: site.Lookup.Dir, Hook: hook}, record)
		}
	}
	if len(p.sharers) > 0 {
		p.warnOfSharers(record.Name())
		return
	}
	p.clearState(record)
}

// clearState plans to remove what only the hooks use from a repository's state folder.
func (p *planner) clearState(record manifests.Repository) {
	pol, _ := policy.Load(record.Clone, p.host.Env)
	state, marked := pol.StateDir(record.Clone), marks.InClone(record.CommonDir)
	if _, isGitDir := repo.AtGitDir(record.CommonDir); isGitDir && disk.Resolve(marked) == marked {
		p.discard(backup, false, marks.AllIn(record.Clone)...)
	}
	// Nothing would deliver them any more.
	notes := team.Notes(state)
	p.discard(note, false, filesIn(notes.Dir())...)
	p.prune([]string{state, notes.Dir(), marked, filepath.Dir(marked)})
	if disk.Exists(state) && !p.plans(removeDir, state) {
		p.note("Left %s, because its claims, numbers and saved files are yours. Delete it when you no longer want them.", state)
	}
}
