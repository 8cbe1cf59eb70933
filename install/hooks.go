package install

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"ccx/githooks"
	"ccx/internal/disk"
	"ccx/internal/text"
	"ccx/manifests"
	"ccx/shims"
)

const gitHook = "git hook"

// occupant is shims.Occupant, except that what an earlier release wrote counts as pristine too.
func (p *planner) occupant(path string, slot githooks.Slot, recorded []manifests.File) (shims.Origin, content) {
	now, _ := look(path) // what cannot be read is foreign already
	written := slices.ContainsFunc(slices.Concat(recorded, p.old.Files, p.pending.Previous.Files), func(f manifests.File) bool {
		return now.link == "" && len(now.data) > 0 && f.SHA256 == disk.Sum(now.data)
	})
	here := slices.ContainsFunc(recorded, func(f manifests.File) bool { return f.Path == path })
	origin := shims.Occupant(path, slot.Hook, p.home.Binary(), here || written)
	if origin == shims.Altered && written {
		origin = shims.Pristine
	}
	return origin, now
}

// occupy plans for git to start ccx from a slot. With chain, a hook that is there moves to an annex, from which ccx runs it.
func (p *planner) occupy(slot githooks.Slot, recorded []manifests.File, chain bool) (manifests.File, error) {
	path := slot.Live()
	origin, now := p.occupant(path, slot, recorded)
	script := shims.Script(slot.Hook, p.home.Binary())
	file := manifests.File{Path: path, SHA256: disk.Sum(script), Mode: 0o700}
	switch {
	case origin == shims.Foreign && (!chain || !now.exists || shims.IsSigned(now.data)):
		return file, fmt.Errorf("left %s alone, because it is not ccx's hook", path)
	case file.Drift() == "":
	case disk.Writable(path) != nil:
		return file, disk.Writable(path)
	case origin == shims.Foreign:
		p.annex(slot, path, now)
		// Whoever could run the hook must be able to run what now leads to it.
		p.write(gitHook, path, now, script, 0o700|now.mode&0o055)
	default:
		p.rescueEdits(path, slot, recorded)
		p.write(gitHook, path, now, script, 0o700|now.mode&0o055)
	}
	for _, other := range slot.Places() {
		if origin, now := p.occupant(other, slot, recorded); other != path && origin == shims.Pristine {
			p.Steps = append(p.Steps, Step{Op: remove, Path: other, What: gitHook, old: now, shared: true})
		}
	}
	annexes, _ := slot.Annexes()
	for _, annex := range annexes {
		if len(annex.Unlinked()) > 0 && !p.plans(mirror, annex.Folder) {
			p.Steps = append(p.Steps, Step{Op: mirror, Path: annex.Folder, What: backup, annex: annex})
		}
	}
	return file, nil
}

// annex plans a copy of the hook at path. The shim replaces the hook only then, so git never finds the slot without it.
func (p *planner) annex(slot githooks.Slot, path string, hook content) {
	annexes, target := slot.Annexes()
	var old content
	for _, annex := range annexes {
		if held, _ := look(annex.Chained()); !held.exists || supersedes(path, annex.Chained()) {
			target, old = annex, held
		} else {
			p.note("ccx still runs the hook that had the place before, %s. Delete it if it is out of date.", annex.Chained())
		}
	}
	if !disk.Exists(target.Folder) {
		mode := fs.FileMode(0o700)
		if info, err := os.Stat(slot.Dir); err == nil {
			mode = info.Mode().Perm()
		}
		p.Steps = append(p.Steps, Step{Op: makeDir, Path: target.Folder, What: "folder", new: content{mode: mode}, annex: target})
	}
	if old.exists && !bytes.Equal(old.data, hook.data) {
		p.keep(p.home.EditedBackups(), target.Chained(), old.data)
	}
	p.Steps = append(p.Steps,
		Step{Op: map[bool]Op{false: create, true: update}[old.exists], Path: target.Chained(), What: "chained hook", old: old, new: hook, opaque: true, shared: true},
		Step{Op: mirror, Path: target.Folder, What: backup, annex: target})
	p.note("The hook that was at %s runs after ccx's checks, from %s.", path, target.Folder)
}

// supersedes reports whether one hook makes another needless: it is the same, or its tool has generated it anew.
func supersedes(path, other string) bool {
	a, _ := look(path)
	b, _ := look(other)
	manager := githooks.ManagerOf(path)
	return a.exists && a.link == b.link && bytes.Equal(a.data, b.data) || manager == githooks.ManagerOf(other) && manager != githooks.Script && manager != githooks.Husky
}

// rescueEdits plans a backup of what someone has made of a shim, before it is overwritten.
func (p *planner) rescueEdits(path string, slot githooks.Slot, recorded []manifests.File) {
	if origin, now := p.occupant(path, slot, recorded); origin != shims.Pristine && len(now.data) > 0 {
		p.note("%s had been edited. The edited copy is kept as %s.", path, p.keep(p.home.EditedBackups(), path, now.data))
	}
}

// vacate plans to take ccx's shim out of a slot, and to put back what it chained. It reports whether that leaves the slot empty.
func (p *planner) vacate(slot githooks.Slot, recorded []manifests.File) (emptied bool) {
	ours := map[string]content{}
	for _, path := range slot.Places() {
		switch origin, now := p.occupant(path, slot, recorded); {
		case p.plans(remove, path) || p.plans(move, path):
			return false
		case origin == shims.Pristine || origin == shims.Altered && len(now.data) == 0:
			ours[path] = now
		case len(now.data) > 0 && shims.Occupant(path, slot.Hook, p.home.Binary(), true) == shims.Altered:
			p.skip(fmt.Errorf("left %s, because it has been edited since ccx wrote it", path),
				"keep what you need of it, then run: rm "+text.Shell(path)+", and uninstall again in that repository")
			return false // what it chains must stay where it looks
		case origin == shims.Foreign && shims.IsSigned(now.data):
			return false // the ccx of another home has the slot
		case origin == shims.Foreign && slices.ContainsFunc(recorded, func(f manifests.File) bool { return f.Path == path }):
			p.note("Left %s, because it is no longer ccx's.", path)
		}
	}
	annexes, _ := slot.Annexes()
	for _, annex := range slices.Backward(annexes) {
		p.putBack(annex, ours)
		p.Steps = append(p.Steps, Step{Op: unmirror, Path: annex.Folder, What: backup, annex: annex, shared: true})
	}
	for _, path := range slot.Places() {
		if now, left := ours[path]; left {
			p.Steps = append(p.Steps, Step{Op: remove, Path: path, What: gitHook, old: now, shared: true})
		}
	}
	return p.plans(remove, slot.Path())
}

// putBack plans to move a chained hook over the shim. If another hook has that place by now, it goes where lefthook would have put it.
func (p *planner) putBack(annex githooks.Annex, shimsAt map[string]content) {
	hook, _ := look(annex.Chained())
	if !hook.exists {
		return
	}
	if supersedes(annex.Live(), annex.Chained()) {
		p.Steps = append(p.Steps, Step{Op: remove, Path: annex.Chained(), What: backup, old: hook, opaque: true, shared: true})
		return
	}
	path := annex.Live()
	for n := 1; p.plans(move, path) || disk.Exists(path) && !shimsAt[path].exists; n++ {
		if path = annex.Path() + ".old"; n > 1 {
			path += fmt.Sprint(".", n)
		}
	}
	if path != annex.Live() {
		p.warn("git no longer runs the hook that is now %s, because a later one has %s", path, filepath.Base(annex.Live()))
	}
	p.Steps = append(p.Steps, Step{Op: move, Path: path, What: "the earlier hook", old: shimsAt[path], new: hook, opaque: true, shared: true, annex: annex})
	delete(shimsAt, path)
}
