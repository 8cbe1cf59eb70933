package install

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"ccx/githooks"
	"ccx/internal/sys/disk"
	"ccx/manifests"
	"ccx/shims"
)

// occupant is shims.Occupant, except that what an earlier release wrote counts as pristine too.
func (p *planner) occupant(path string, slot githooks.Slot, recorded []manifests.File) (shims.Origin, content) {
	now, _ := readContent(path) // what cannot be read is foreign already
	if target := disk.Resolve(path); now.link != "" && filepath.Dir(target) == slot.Dir && target != path {
		now.data = nil
		return shims.Foreign, now // the user's link to another hook, whatever is there by now
	}
	sum := disk.Sum(now.data)
	known := slices.Concat(recorded, p.old.Files, p.pending.Previous.Files)
	written := now.link == "" && len(now.data) > 0 && slices.ContainsFunc(known, func(f manifests.File) bool { return f.SHA256 == sum })
	origin := shims.Occupant(path, slot.Hook, p.home.Binary(), hasFile(recorded, path) || written)
	if origin == shims.Altered && (written || now.link == "" && shims.IsUnedited(now.data, slot.Hook)) {
		origin = shims.Pristine
	}
	return origin, now
}

// isOurs reports whether a script is the shim of this ccx, edited or not.
func isOurs(origin shims.Origin) bool { return origin == shims.Pristine || origin == shims.Altered }

// placeShim plans for git to start ccx from a slot. With chain, a hook that is there moves to a folder of its own, from which ccx runs it.
func (p *planner) placeShim(slot githooks.Slot, recorded []manifests.File, chain bool) (manifests.File, error) {
	path := slot.Live()
	origin, now := p.occupant(path, slot, recorded)
	var listed []string
	if isOurs(origin) {
		listed = shims.Binaries(string(now.data))
	}
	script := shims.SharedScript(slot.Hook, p.joining(listed))
	file := manifests.File{Path: path, SHA256: disk.Sum(script), Mode: 0o700}
	if origin == shims.Foreign && (!chain || !now.exists || shims.IsSigned(now.data)) {
		return file, fmt.Errorf("left %s alone, because it is not ccx's hook", path)
	}
	if file.Drift() != "" {
		if err := disk.Writable(path); err != nil {
			return file, err
		}
		if origin != shims.Foreign {
			p.backUpEdits(path, slot, recorded)
		} else if err := p.chain(slot, path, now); err != nil {
			return file, err
		}
		p.write(gitHook, path, now, script, shimMode(slot, now))
	}
	for _, other := range slot.Places() {
		origin, now := p.occupant(other, slot, recorded)
		if other != path && origin == shims.Pristine && !callsAside(slot, other) {
			p.Steps = append(p.Steps, Step{Op: remove, Path: other, kind: gitHook, old: now, shared: true})
		}
	}
	chainedDirs, _ := slot.ChainedDirs()
	for _, chained := range chainedDirs {
		// Where links may be forbidden, this would never be done. Each run of the hook tries too.
		if !onWindows && len(chained.Unlinked()) > 0 && !p.plans(linkDir, chained.Folder) {
			p.Steps = append(p.Steps, Step{Op: linkDir, Path: chained.Folder, kind: backup, chained: chained})
		}
	}
	return file, nil
}

// shimMode is private, but for those who could run the hook before, and those who share the clone.
func shimMode(slot githooks.Slot, before content) fs.FileMode {
	writers := disk.SharedMode(filepath.Dir(slot.Dir)) & 0o022
	if info, err := os.Stat(filepath.Dir(slot.Dir)); err == nil && info.Mode()&fs.ModeSetgid != 0 {
		writers |= 0o020
	}
	return 0o700 | (before.mode|writers<<1|writers>>1)&0o055
}

// callsAside reports whether the script in a slot may call what it has moved aside to a path.
func callsAside(slot githooks.Slot, path string) bool {
	script, _ := disk.Read(slot.Path(), disk.MaxText)
	isUsers := githooks.ManagerOf(slot.Path()) == githooks.Script && !shims.IsSigned(script)
	return isUsers && bytes.Contains(script, []byte(filepath.Ext(path)))
}

// chain plans a copy of the hook at path. The shim replaces the hook only then, so git never finds the slot without it.
func (p *planner) chain(slot githooks.Slot, path string, hook content) error {
	if err := disk.Writable(slot.Dir); err != nil { // the new folder goes beside it
		return fmt.Errorf("cannot chain %s: %w", path, err)
	}
	chainedDirs, target := slot.ChainedDirs()
	var old content
	for _, chained := range chainedDirs {
		if held, _ := readContent(chained.Chained()); !held.exists || supersedes(path, chained.Chained()) {
			target, old = chained, held
		} else {
			p.note("ccx still runs the hook that had the place before, %s. Delete it if it is out of date.", chained.Chained())
		}
	}
	if !disk.Exists(target.Folder) {
		mode := fs.FileMode(0o700)
		if info, err := os.Stat(slot.Dir); err == nil {
			mode = info.Mode().Perm()
		}
		p.Steps = append(p.Steps, Step{Op: makeDir, Path: target.Folder, kind: folder, new: content{mode: mode}, chained: target})
	}
	p.keepSuperseded(target, old, hook)
	if manager := githooks.ManagerOf(path); manager == githooks.Lefthook {
		p.note("%s's own uninstall will not find its hook there: release the repository from ccx first.", manager)
	}
	p.Steps = append(p.Steps,
		Step{Op: old.writeOp(), Path: target.Chained(), kind: chainedHook, old: old, new: hook, from: path, noDiff: true, shared: true},
		Step{Op: linkDir, Path: target.Folder, kind: backup, chained: target})
	p.note("The hook that was at %s runs after ccx's checks, from %s.", path, target.Folder)
	return nil
}

// supersedes reports whether one hook makes another needless: they are the same, or the same tool has reinstalled its hook.
func supersedes(path, other string) bool {
	a, _ := readContent(path)
	b, _ := readContent(other)
	manager := githooks.ManagerOf(path)
	regenerated := manager == githooks.ManagerOf(other) && manager != githooks.Script && manager != githooks.Husky
	return a.exists && a.equals(b) || regenerated
}

// keepSuperseded plans a backup of a chained hook that goes, unless the one that replaces it is the same. Someone may have edited it.
func (p *planner) keepSuperseded(chained githooks.ChainedHookDir, old, replacement content) {
	if old.exists && !bytes.Equal(old.data, replacement.data) {
		p.note("%s has written its hook anew. The earlier one is kept as %s.",
			githooks.ManagerOf(chained.Chained()), p.keep(p.home.EditedBackups(), chained.Chained(), old.data))
	}
}

// backUpEdits plans a backup of a shim that someone has edited, before it is overwritten.
func (p *planner) backUpEdits(path string, slot githooks.Slot, recorded []manifests.File) {
	if origin, now := p.occupant(path, slot, recorded); origin != shims.Pristine && len(now.data) > 0 {
		p.keepEdited(path, now.data)
	}
}

func (p *planner) keepEdited(path string, data []byte) {
	p.note("%s had been edited. The edited copy is kept as %s.", path, p.keep(p.home.EditedBackups(), path, data))
}
