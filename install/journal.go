package install

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"ccx/internal/disk"
	"ccx/internal/repo"
	"ccx/internal/rules"
	"ccx/manifests"
)

// journal is the What of the steps that open and close a run.
const journal = "journal"

// resume takes in what earlier runs have left, and plans to sweep up their temporary files.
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
		p.Steps = append(p.Steps, Step{Op: remove, Path: path, What: backup, opaque: true, leftover: true})
	}
}

// withPending adds the wishes of an interrupted install, where they can still be met and the new ones do not overrule them.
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
	w.ConfigDirs = union(earlier.ConfigDirs, w.ConfigDirs)
	w.Reason = cmp.Or(w.Reason, earlier.Reason)
	w.FailClosed = cmp.Or(w.FailClosed, earlier.FailClosed)
	return w
}

// enclose puts the steps between the writing of the journal and its removal. The guards go
// before it: turning them off must work on a full disk too.
func (p *planner) enclose(verb string) {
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
	open := Step{Op: create, Path: p.home.Journal(), What: journal, new: content{exists: true, data: j.Bytes(), mode: 0o600}}
	at := 1 + slices.IndexFunc(p.Steps, func(s Step) bool { return s.Op == remove && s.Path == p.home.Guards() })
	p.Steps = slices.Insert(p.Steps, at, open)
	if !p.unfinished {
		p.Steps = append(p.Steps, Step{Op: remove, Path: p.home.Journal(), What: journal, final: true})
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
