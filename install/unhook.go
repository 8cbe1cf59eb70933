package install

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"ccx/githooks"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
	"ccx/manifests"
	"ccx/shims"
)

// removeShim plans to take ccx's shim out of a slot, and to put back what it chained. It reports whether that leaves its place empty.
func (p *planner) removeShim(slot githooks.Slot, recorded []manifests.File) (emptied bool) {
	ours := map[string]content{}
	for _, path := range slot.Places() {
		switch origin, now := p.occupant(path, slot, recorded); {
		case p.plans(remove, path) || p.plans(move, path) || p.plans(update, path):
			return false
		case origin == shims.Pristine && p.keepForOthers(slot, path, now):
			return false
		case origin == shims.Pristine || origin == shims.Altered && len(now.data) == 0:
			ours[path] = now
		case len(now.data) > 0 && shims.Occupant(path, slot.Hook, p.home.Binary(), true) == shims.Altered:
			next := text.Run("keep what you need of it, then run: ", "rm "+text.Shell(path))
			if !p.host.Env.HasSh() {
				next = text.Prose("keep what you need of it, then delete it")
			}
			p.skipWith(fmt.Errorf("left %s, because it has been edited since ccx wrote it", path),
				next.Suffix(", and uninstall again in that repository"))
			return false // what it chains must stay where it looks
		case origin == shims.Foreign && shims.IsSigned(now.data):
			return false // the ccx of another home has the slot
		case origin == shims.Foreign && hasFile(recorded, path):
			p.note("Left %s, because it is no longer ccx's.", path)
		}
	}
	for _, path := range slot.Renamed() {
		if origin, now := p.occupant(path, slot, nil); origin == shims.Pristine {
			ours[path] = now
		}
	}
	chainedDirs, _ := slot.ChainedDirs()
	for _, chained := range slices.Backward(chainedDirs) {
		p.putBack(chained, ours)
		p.Steps = append(p.Steps, Step{Op: unlinkDir, Path: chained.Folder, kind: backup, chained: chained, shared: true})
	}
	for _, path := range slices.Sorted(maps.Keys(ours)) {
		if slices.Contains(slot.Places(), path) {
			p.Steps = append(p.Steps, Step{Op: remove, Path: path, kind: gitHook, old: ours[path], shared: true})
		} else {
			p.note("Left %s, a copy of ccx's shim that another hook may call.", path)
		}
	}
	return p.plans(remove, slot.Live())
}

// keepForOthers plans to take only this ccx out of a shim that other copies need, and reports whether there are any.
func (p *planner) keepForOthers(slot githooks.Slot, path string, shim content) bool {
	listed := shims.Binaries(string(shim.data))
	others := p.leaving(slices.Clone(listed))
	if len(others) > 0 && len(others) < len(listed) {
		p.write(gitHook, path, shim, shims.SharedScript(slot.Hook, others), shim.mode)
	}
	return len(others) > 0
}

// putBack plans to move a chained hook over the shim. If another hook has that
// place by now, it goes where that one moved the shim, or as lefthook would.
func (p *planner) putBack(chained githooks.ChainedHookDir, shimsAt map[string]content) {
	hook, _ := readContent(chained.Chained())
	if !hook.exists {
		return
	}
	if supersedes(chained.Live(), chained.Chained()) {
		replacement, _ := readContent(chained.Live())
		p.keepSuperseded(chained, hook, replacement)
		p.Steps = append(p.Steps, Step{Op: remove, Path: chained.Chained(), kind: backup, old: hook, noDiff: true, shared: true})
		return
	}
	path := chained.Live()
	taken := func() bool { return p.plans(move, path) || disk.Exists(path) && !shimsAt[path].exists }
	renamed := slices.IndexFunc(chained.Renamed(), func(path string) bool { return shimsAt[path].exists })
	if taken() && renamed >= 0 { // the hook in the slot calls that
		path = chained.Renamed()[renamed]
	}
	live := path
	for n := 1; taken(); n++ {
		path = chained.Path() + ".old"
		if n > 1 {
			path += fmt.Sprint(".", n)
		}
	}
	if path != live {
		p.warn("git no longer runs the hook that is now %s, because a later one has %s", path, filepath.Base(chained.Live()))
	}
	p.Steps = append(p.Steps, Step{
		Op: move, Path: path, kind: earlierHook,
		old: shimsAt[path], new: hook, noDiff: true, shared: true, chained: chained,
	})
	delete(shimsAt, path)
}
