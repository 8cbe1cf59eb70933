package overlay

import (
	"path/filepath"

	"ccx/internal/analysis/argv"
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
		d.set(path, &node{typ: Unsure, filled: true, guessed: true, anywhere: true})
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

// Remove takes a path away. If the removal is not sure, the path can still be used, but tests of it are unknown.
func (d *Disk) Remove(path argv.Word, surely bool) {
	switch {
	case !path.Known():
		d.unsure = true
	case surely:
		d.replace(path, node{goneAt: d.started})
	default:
		d.at(path, nil).mayBeGone = true
	}
}

func (d *Disk) set(path argv.Word, n *node) {
	if path.Known() {
		d.MakeDir(argv.Word(filepath.Dir(string(path))))
		d.replace(path, *n)
		return
	}
	d.unsure = true
	if known, _, _ := path.Cut(string(argv.Unknown)); known != "" {
		d.MakeDir(argv.Word(filepath.Dir(string(known))))
	}
}

func (d *Disk) replace(path argv.Word, n node) {
	*d.at(path, nil) = n
	d.changed = true
}
