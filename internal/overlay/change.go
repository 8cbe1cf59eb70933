package overlay

import (
	"path/filepath"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/flow"
)

// Changed reports whether this disk may differ from the real one by now.
func (d *Disk) Changed() bool { return d.changed }

// MakeDir makes a folder and those above it.
func (d *Disk) MakeDir(path argv.Word) {
	d.at(path, func(n *node) {
		if n.typ == Absent {
			n.typ, d.changed = Folder, true
		}
	})
}

// Fill makes a folder, in which anything may exist from now on.
func (d *Disk) Fill(path argv.Word) {
	d.MakeDir(path)
	n := d.at(path, nil)
	n.filled, d.changed = true, true
	for name, child := range n.entries {
		if child.typ == Absent {
			delete(n.entries, name)
		}
	}
}

// Write makes a file.
func (d *Disk) Write(path argv.Word, text argv.Text) { d.set(path, &node{typ: File, text: text}) }

// Symlink makes a link.
func (d *Disk) Symlink(path, target argv.Word) {
	if target.Known() && target != "" {
		d.set(path, &node{typ: Link, target: filepath.FromSlash(string(target))})
	} else {
		d.set(path, &node{typ: Unsure, filled: true, guessed: true})
	}
}

// Copy puts at to whatever is at from.
func (d *Disk) Copy(from, to argv.Word) {
	n := d.clone(d.at(from, nil))
	if n.typ == Absent { // some other program must have made it
		n.typ, n.filled = Unsure, true
	}
	d.set(to, n)
}

func (d *Disk) clone(n *node) *node {
	clone := *n
	clone.entries = nil
	for name, child := range n.entries {
		if d.budget.Spend(1) {
			clone.put(name, d.clone(child))
		}
	}
	return &clone
}

// Remove takes a path away. One that is only perhaps removed stays within reach.
func (d *Disk) Remove(path argv.Word, surely bool) {
	switch {
	case !path.Known():
		d.unsure = true
	case surely:
		*d.at(path, nil), d.changed = node{}, true
	default:
		d.at(path, nil).unsteady = true
	}
}

func (d *Disk) set(path argv.Word, n *node) {
	if path.Known() {
		d.MakeDir(argv.Word(filepath.Dir(string(path))))
		*d.at(path, nil), d.changed = *n, true
		return
	}
	d.unsure = true
	if known, _, _ := path.Cut(string(argv.Unknown)); known != "" {
		d.MakeDir(argv.Word(filepath.Dir(string(known))))
	}
}

// Mention notes the arguments of a program whose effects are not known. It may
// have made what they name, and if it is free, any other file too.
func (d *Disk) Mention(args []argv.Word, free bool) {
	d.unsure = d.unsure || free
	for _, arg := range args {
		if d.mentioned.Len() < argv.MaxSize {
			d.mentioned.WriteString(string(arg))
			d.mentioned.WriteByte(' ')
		}
	}
}

func (d *Disk) isMentioned(path argv.Word) bool {
	d.budget.Spend(d.mentioned.Len() >> 14)
	return strings.Contains(d.mentioned.String(), string(path.Base()))
}

// Reach reports whether a program could enter a folder. One that is absent is
// taken to be there if an earlier program was given its name, or if that is not exact.
func (d *Disk) Reach(path argv.Word) bool {
	if d.Type(path) == Absent && (d.isMentioned(path) || path.Base().Contains(argv.Some)) {
		d.Fill(path)
		d.at(path, nil).guessed = true
	}
	return d.IsDir(path)
}

// Guessed reports whether a path lies in a folder that is only thought to be
// made. There is no telling whether that is a checkout.
func (d *Disk) Guessed(path argv.Word) (guessed bool) {
	d.at(path, func(n *node) { guessed = guessed || n.guessed })
	return guessed
}

// Is reports whether a path would have a type at this point.
func (d *Disk) Is(path argv.Word, typ Type) flow.Truth {
	unsteady := false
	n := d.at(path, func(n *node) { unsteady = unsteady || n.unsteady || n.guessed })
	if unsteady || n.typ == Unsure || d.unsure || !path.Exact() || d.isMentioned(path) {
		return flow.Maybe
	}
	return flow.Is(n.typ == typ)
}
