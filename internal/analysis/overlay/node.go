package overlay

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/sys/disk"
)

type node struct {
	typ       Type
	origin    string    // where the real disk has its content or entries, if anywhere
	target    string    // of a link
	preferred string    // name of its origin, once that has been asked for
	text      argv.Text // of a file with no origin
	entries   map[string]*node
	listed    bool // entries has all that the origin has
	filled    bool // a program puts files of unknown names in it
	guessed   bool // it exists only if a program whose effects are not known made it
	anywhere  bool // it is a link whose target is not known
	mayBeGone bool // it may have been removed
	goneAt    int  // what Disk.started was when it was removed
}

func (n *node) child(name string) *node {
	if known := n.entries[name]; known != nil {
		return known
	}
	child := &node{}
	if n.unread() {
		if info, err := os.Lstat(n.originOf(name)); err == nil {
			child.typ, child.origin = typeOf(info.Mode()), n.originOf(name)
		}
	}
	if child.typ == Absent && (n.filled || !argv.Word(name).Known()) {
		child.typ, child.filled = Unsure, true
	}
	n.put(name, child)
	return child
}

func (n *node) originOf(name string) string {
	return strings.TrimSuffix(n.origin, separator) + separator + name
}

func (n *node) put(name string, child *node) {
	if n.entries == nil {
		n.entries = map[string]*node{}
	}
	n.entries[name] = child
}

func (n *node) link() string {
	if n.target == "" {
		n.target, _ = os.Readlink(n.origin)
	}
	return n.target
}

func (n *node) preferredName() string {
	if n.preferred == "" {
		n.preferred = disk.Respell(n.origin)
	}
	return n.preferred
}

func typeOf(mode fs.FileMode) Type {
	switch {
	case mode.IsDir():
		return Folder
	case mode&fs.ModeSymlink != 0:
		return Link
	}
	return File
}

func (d *Disk) root(volume string) *node {
	if d.volumes[volume] == nil {
		d.volumes[volume] = &node{typ: Folder, origin: volume + separator}
		// The links below these lead to what ccx has open, not to what the command would.
		d.volumes[volume].put("dev", &node{typ: Folder, origin: volume + separator + "dev", entries: map[string]*node{
			"fd": {typ: Folder}, "null": {typ: File, text: argv.Fixed("")},
		}})
		d.volumes[volume].put("proc", &node{typ: Unsure, filled: true})
	}
	return d.volumes[volume]
}

// at returns the node of a path. visit, if not nil, gets every node on the way.
func (d *Disk) at(path argv.Word, visit func(*node)) *node {
	if path.HasPrefix(argv.Unknown) {
		return &node{typ: Unsure, filled: true}
	}
	path = argv.Word(filepath.FromSlash(string(path)))
	volume := filepath.VolumeName(string(path))
	n := d.root(volume)
	for name := range strings.SplitSeq(string(path[len(volume):]), separator) {
		if name == "" {
			continue
		}
		n = n.child(name)
		if visit != nil {
			visit(n)
		}
	}
	return n
}

// unread reports whether the real disk may have entries for a folder that the node lacks.
func (n *node) unread() bool { return n.typ == Folder && n.origin != "" && !n.listed }
