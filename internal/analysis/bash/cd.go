package bash

import (
	"cmp"
	"path/filepath"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
	"ccx/internal/analysis/overlay"
	"ccx/internal/sys/disk"
)

func (sim *Simulator) changeDir(s *state, builtin argv.Word, args argv.Args) flow.Truth {
	target := args.Operand(0)
	switch {
	case builtin != "cd" && (!args.HasOnly() || target.HasPrefix("+")): // turns the stack
		target = argv.Unknown
	case builtin == "popd" || builtin == "pushd" && len(args.Operands) == 0:
		var ok bool
		target, ok = s.Pop()
		if !ok {
			return flow.False
		}
	case len(args.Operands) > 1 && argv.Join(args.Operands, "").Known():
		return flow.False
	case target == "-":
		target = s.OldDir
	case len(args.Operands) == 0:
		target = cmp.Or(sim.value(s, "HOME"), argv.Unknown)
	}
	dir, status := Destination(sim.Disk, s.Dir, sim.onCDPath(s, target), args.Has("P"))
	if status == flow.False {
		return status
	}
	if builtin == "pushd" {
		s.Push(s.Dir)
	}
	s.Enter(dir)
	return status
}

// onCDPath looks for a folder under those of a CDPATH that the script has set.
func (sim *Simulator) onCDPath(s *state, target argv.Word) argv.Word {
	if v, set := s.assigned("CDPATH"); set && !target.HasPrefix(".") && !disk.IsAbs(string(target)) {
		for _, base := range v.value.Records(":") {
			base = cmp.Or(base, ".")
			if sim.Disk.IsDir(sim.Disk.Resolve(s.Dir, below(base, target))) {
				return below(base, target)
			}
		}
	}
	return target
}

// Destination is where a change of folder would arrive. Unless it is physical, it
// takes ".." off the path as written, and goes by the disk only if that leads nowhere.
func Destination(d *overlay.Disk, from, target argv.Word, physical bool) (argv.Word, flow.Truth) {
	resolved := d.Resolve(from, target)
	if !resolved.Known() {
		return argv.Unknown, flow.Maybe
	}
	if d.DeadEnd(from, target) {
		return from, flow.False
	}
	written := argv.Word(filepath.Clean(disk.Join(string(from), string(target))))
	if !physical && d.IsDir(d.Resolve(from, written)) {
		return written, flow.True
	}
	return resolved, d.Enter(resolved)
}
