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
	"ccx/manifests"
	"ccx/shims"
)

const gitHook = "git hook"

// occupant is shims.Occupant, except that what an earlier release wrote counts as pristine too.
func (p *planner) occupant(path string, slot githooks.Slot, recorded []manifests.File) (shims.Origin, content) {
	now, _ := look(path) // what cannot be read is foreign already
	if target := disk.Resolve(path); now.link != "" && filepath.Dir(target) == slot.Dir && target != path {
		now.data = nil
		return shims.Foreign, now // the user's link to another hook, whatever is there by now
	}
	sum := disk.Sum(now.data)
	known := slices.Concat(recorded, p.old.Files, p.pending.Previous.Files)
	written := now.link == "" && len(now.data) > 0 && slices.ContainsFunc(known, func(f manifests.File) bool { return f.SHA256 == sum })
	origin := shims.Occupant(path, slot.Hook, p.home.Binary(), hasFile(recorded, path) || written)
	if origin == shims.Altered && written {
		origin = shims.Pristine
	}
	return origin, now
}

// isOurs reports whether a script is the shim of this ccx, edited or not.
func isOurs(origin shims.Origin) bool { return origin == shims.Pristine || origin == shims.Altered }

// occupy plans for git to start ccx from a slot. With chain, a hook that is there moves to an annex, from which ccx runs it.
func (p *planner) occupy(slot githooks.Slot, recorded []manifests.File, chain bool) (manifests.File, error) {
	path := slot.Live()
	origin, now := p.occupant(path, slot, recorded)
	script := shims.Script(slot.Hook, p.home.Binary())
	file := manifests.File{Path: path, SHA256: disk.Sum(script), Mode: 0o700}
	if origin == shims.Foreign && (!chain || !now.exists || shims.IsSigned(now.data)) {
		return file, fmt.Errorf("left %s alone, because it is not ccx's hook", path)
	}
	if file.Drift() != "" {
		if err := disk.Writable(path); err != nil {
			return file, err
		}
		if origin != shims.Foreign {
			p.rescueEdits(path, slot, recorded)
		} else if err := p.annex(slot, path, now); err != nil {
			return file, err
		}
		p.write(gitHook, path, now, script, shimMode(slot, now))
	}
	for _, other := range slot.Places() {
		origin, now := p.occupant(other, slot, recorded)
		if other != path && origin == shims.Pristine && !callsAside(slot, other) {
			p.Steps = append(p.Steps, Step{Op: remove, Path: other, What: gitHook, old: now, shared: true})
		}
	}
	annexes, _ := slot.Annexes()
	for _, annex := range annexes {
		// Where links may be forbidden, this would never be done. Each run of the hook tries too.
		if !onWindows && len(annex.Unlinked()) > 0 && !p.plans(mirror, annex.Folder) {
			p.Steps = append(p.Steps, Step{Op: mirror, Path: annex.Folder, What: backup, annex: annex})
		}
	}
	return file, nil
}

// shimMode is private, but for those who could run the hook before, and for the group of a shared repository.
func shimMode(slot githooks.Slot, before content) fs.FileMode {
	if info, err := os.Stat(filepath.Dir(slot.Dir)); err == nil && info.Mode()&fs.ModeSetgid != 0 {
		before.mode |= 0o050
	}
	return 0o700 | before.mode&0o055
}

// callsAside reports whether the script in a slot may call what it has moved aside to a path.
func callsAside(slot githooks.Slot, path string) bool {
	script, _ := disk.Read(slot.Path(), disk.MaxText)
	isUsers := githooks.ManagerOf(slot.Path()) == githooks.Script && !shims.IsSigned(script)
	return isUsers && bytes.Contains(script, []byte(filepath.Ext(path)))
}

// annex plans a copy of the hook at path. The shim replaces the hook only then, so git never finds the slot without it.
func (p *planner) annex(slot githooks.Slot, path string, hook content) error {
	if err := disk.Writable(slot.Dir); err != nil { // an annex lies beside it
		return fmt.Errorf("cannot chain %s: %w", path, err)
	}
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
	p.keepSuperseded(target, old, hook)
	if manager := githooks.ManagerOf(path); manager == githooks.Lefthook {
		p.note("%s's own uninstall will not find its hook there: release the repository from ccx first.", manager)
	}
	p.Steps = append(p.Steps,
		Step{Op: old.writeOp(), Path: target.Chained(), What: "chained hook", old: old, new: hook, from: path, opaque: true, shared: true},
		Step{Op: mirror, Path: target.Folder, What: backup, annex: target})
	p.note("The hook that was at %s runs after ccx's checks, from %s.", path, target.Folder)
	if onWindows {
		p.note("Unless it is a plain shell script, it finds the other files in %s "+
			"only if Windows lets you make symlinks, as it does in Developer Mode.", slot.Dir)
	}
	return nil
}

// supersedes reports whether one hook makes another needless: it is the same, or its tool has generated it anew.
func supersedes(path, other string) bool {
	a, _ := look(path)
	b, _ := look(other)
	manager := githooks.ManagerOf(path)
	regenerated := manager == githooks.ManagerOf(other) && manager != githooks.Script && manager != githooks.Husky
	return a.exists && a.equals(b) || regenerated
}

// keepSuperseded plans a backup of a chained hook that goes, unless the one that replaces it is the same. Someone may have edited it.
func (p *planner) keepSuperseded(annex githooks.Annex, old, replacement content) {
	if old.exists && !bytes.Equal(old.data, replacement.data) {
		p.note("%s has written its hook anew. The earlier one is kept as %s.",
			githooks.ManagerOf(annex.Chained()), p.keep(p.home.EditedBackups(), annex.Chained(), old.data))
	}
}

// rescueEdits plans a backup of what someone has made of a shim, before it is overwritten.
func (p *planner) rescueEdits(path string, slot githooks.Slot, recorded []manifests.File) {
	if origin, now := p.occupant(path, slot, recorded); origin != shims.Pristine && len(now.data) > 0 {
		p.note("%s had been edited. The edited copy is kept as %s.", path, p.keep(p.home.EditedBackups(), path, now.data))
	}
}
