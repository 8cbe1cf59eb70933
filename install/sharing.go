package install

import (
	"slices"

	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
)

// A clone may be shared by a host and a container, or by several users, each with a ccx that the others cannot see.
// A hook lists them all, and each install or uninstall changes only its own place in that list.

// isOwn reports whether a path is this ccx's, or was before its home moved.
func (p *planner) isOwn(binary string) bool {
	return disk.LeadsTo(binary, p.home.Binary()) || hasFile(p.old.Files, binary) || hasFile(p.pending.Previous.Files, binary)
}

// joining is a hook's list with this ccx in it.
func (p *planner) joining(binaries []string) []string {
	place := slices.IndexFunc(binaries, p.isOwn)
	if place < 0 {
		place = len(binaries)
	}
	return slices.Insert(slices.DeleteFunc(binaries, p.isOwn), place, p.home.Binary())
}

// leaving is a hook's list without this ccx. If it is empty, the hook can go.
func (p *planner) leaving(binaries []string) []string {
	if p.evicting && !slices.ContainsFunc(binaries, p.isOwn) {
		return nil
	}
	others := slices.DeleteFunc(binaries, p.isOwn)
	p.sharers = union(p.sharers, others)
	return others
}

// warnOfSharers says whose hooks stay in a repository that is released.
func (p *planner) warnOfSharers(name string) {
	p.warnOf(text.Run("the git hooks of "+name+" stay, because they also start "+text.List(p.sharers)+
		", the ccx of another user or machine. If that is gone for good, run: ", "ccx uninstall --repo "+text.Shell(name)))
}
