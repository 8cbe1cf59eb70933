package install

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"ccx/internal/git/repo"
	"ccx/internal/rules"
	"ccx/internal/sys/disk"
	"ccx/manifests"
)

// resume reads the journal of an interrupted run, and plans to delete the temporary files that earlier runs left.
func (p *planner) resume() {
	var err error
	if p.pending, p.interrupted, err = manifests.LoadJournal(p.home); err != nil {
		p.fault = err
	}
	p.pending.Previous = followLinks(p.pending.Previous)
	p.old.CreatedDirs = union(p.old.CreatedDirs, p.pending.CreatedDirs)
	for _, dir := range union(p.home.Folders(), p.pending.Folders) {
		entries, _ := os.ReadDir(dir) // many do not exist
		for _, entry := range entries {
			if disk.IsTemporary(entry.Name()) && !entry.IsDir() {
				p.discard(backup, false, filepath.Join(dir, entry.Name()))
			}
		}
	}
	for _, path := range p.home.Leftovers() {
		p.Steps = append(p.Steps, Step{Op: remove, Path: path, kind: backup, noDiff: true, leftover: true})
	}
}

// withPending adds the options of an interrupted install, unless they no longer apply or the new ones override them.
func (p *planner) withPending(w manifests.Wishes) manifests.Wishes {
	earlier := p.pending.Wishes
	overruled := func(id rules.ID) bool {
		rule, known := rules.Find(id)
		return !known || rule.Default == rules.Always || slices.Contains(w.Enable, id) || slices.Contains(w.Disable, id)
	}
	gone := func(path string) bool {
		_, err := repo.Open(path, p.host.Env)
		return err != nil
	}
	disable := slices.DeleteFunc(earlier.Disable, overruled)
	enable := slices.DeleteFunc(earlier.Enable, overruled)
	w.Disable = union(w.Disable, disable)
	w.Enable = union(w.Enable, enable)
	w.Repos = union(slices.DeleteFunc(earlier.Repos, gone), w.Repos)
	stale := func(old manifests.LocalWish) bool {
		governed := p.old.Governing(old.Repo) >= 0 || slices.Contains(w.Repos, old.Repo)
		same := func(wish manifests.LocalWish) bool { return wish.Repo == old.Repo && wish.Rule == old.Rule }
		return gone(old.Repo) || !governed || slices.ContainsFunc(w.Local, same)
	}
	w.Local = append(slices.DeleteFunc(earlier.Local, stale), w.Local...)
	w.ConfigDirs = union(earlier.ConfigDirs, w.ConfigDirs)
	w.Agents = union(earlier.Agents, w.Agents)
	w.AddLines = w.AddLines || earlier.AddLines
	w.Reason = cmp.Or(w.Reason, earlier.Reason)
	w.FailClosed = cmp.Or(w.FailClosed, earlier.FailClosed)
	return w
}

// addJournal adds a step that writes the journal before the others, and one that removes it after them.
// Only turning the guards off comes earlier, since that must work on a full disk too.
func (p *planner) addJournal(verb string) {
	if !p.interrupted && !slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Op != removeDir }) {
		return
	}
	j := p.intent
	j.Verb = verb
	j.Started = p.host.Now().UTC()
	j.Previous = p.old
	if p.unfinished {
		j.Verb = p.pending.Verb
	}
	if p.pending.Previous.Whole() {
		j.Previous = p.pending.Previous
	}
	j.CreatedDirs = union(p.old.CreatedDirs, p.Manifest.CreatedDirs)
	j.Folders = p.pending.Folders
	for _, step := range p.Steps {
		j.Folders = union(j.Folders, []string{filepath.Dir(step.Path)})
	}
	open := Step{Op: create, Path: p.home.Journal(), kind: journal, new: content{exists: true, data: j.Bytes(), mode: 0o600}}
	at := 1 + slices.IndexFunc(p.Steps, func(s Step) bool { return s.Op == remove && s.Path == p.home.Guards() })
	p.Steps = slices.Insert(p.Steps, at, open)
	if !p.unfinished {
		p.Steps = append(p.Steps, Step{Op: remove, Path: p.home.Journal(), kind: journal, final: true})
	}
}

func union[T comparable](a, b []T) []T {
	all := slices.Clone(a)
	for _, item := range b {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}
