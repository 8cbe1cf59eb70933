// Package overlay is the disk as the earlier parts of a command would have
// left it. It reads the real disk, each name once, and never writes to it.
package overlay

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"ccx/internal/argv"
	"ccx/internal/disk"
	"ccx/internal/flow"
)

const (
	separator = string(filepath.Separator)
	maxLinks  = 40 // where Linux gives up too
	maxPath   = 32 << 10
)

// Type is what is at a path.
type Type int

// The types.
const (
	Absent Type = iota
	File
	Folder
	Link
	Unsure // anything may be there, since a program fills the folder above
)

type node struct {
	typ      Type
	origin   string    // where the real disk has its content or entries, if anywhere
	target   string    // of a link
	text     argv.Text // of a file with no origin
	entries  map[string]*node
	listed   bool // entries has all that the origin has
	filled   bool // a program fills it with who knows what
	guessed  bool // it is only thought to be made
	unsteady bool // it may have been removed
}

// Disk is one command's view. Its methods take paths that Resolve or Entry returned.
type Disk struct {
	budget  *flow.Budget
	volumes map[string]*node
	changed bool
	// What programs whose effects are not known may have done:
	mentioned strings.Builder
	unsure    bool
}

// New returns the disk as it is now.
func New(budget *flow.Budget) *Disk { return &Disk{budget: budget, volumes: map[string]*node{}} }

// Resolve returns the place that a name leads to for a program in dir, through
// every symlink. Unknown parts stay in it, unless they could be its start.
func (d *Disk) Resolve(dir, name argv.Word) argv.Word {
	if name.HasPrefix(argv.Unknown) || !dir.Known() && !disk.IsAbs(string(name)) || len(dir)+len(name) > maxPath {
		return argv.Unknown
	}
	path := disk.Join(string(dir), string(name))
	if runtime.GOOS == "windows" {
		path = disk.Resolve(path) // for junctions and short names
	}
	links := maxLinks
	return argv.Word(d.resolve(path, &links))
}

// DeadEnd reports whether a name has ".." after something that is no folder. Resolve
// takes the two off together, but a program would fail there.
func (d *Disk) DeadEnd(dir, name argv.Word) bool {
	const deepest = 64
	for i, parts := 1, strings.SplitN(string(name), "/..", deepest); i < len(parts) && runtime.GOOS != "windows"; i++ {
		if before := argv.Word(strings.Join(parts[:i], "/..")); (parts[i] == "" || parts[i][0] == '/') && !d.Reach(d.Resolve(dir, before+"/.")) {
			return true
		}
	}
	return false
}

// Entry is Resolve for programs such as rm, which act on a final symlink itself.
func (d *Disk) Entry(dir, name argv.Word) argv.Word {
	parent, base := filepath.Split(string(name))
	if base == "" || base == "." || base == ".." || name.HasPrefix(argv.Unknown) {
		return d.Resolve(dir, name)
	}
	if dir = d.Resolve(dir, argv.Word(parent+".")); dir == argv.Unknown {
		return dir
	}
	return argv.Word(filepath.Join(string(dir), base))
}

func (d *Disk) resolve(path string, links *int) string {
	volume := filepath.VolumeName(path)
	names, nodes := []string{}, []*node{d.root(volume)}
	d.budget.Spend(1 + len(path)/64)
	for rest := path[len(volume):]; rest != ""; {
		var name string
		switch name, rest, _ = strings.Cut(rest, separator); name {
		case "", ".":
		case "..":
			names, nodes = names[:max(0, len(names)-1)], nodes[:max(1, len(nodes)-1)]
		default:
			n := nodes[len(nodes)-1].child(name)
			if n.typ == Link && *links > 0 {
				*links--
				return d.resolve(disk.Join(volume+separator+strings.Join(names, separator), n.link())+separator+rest, links)
			}
			names, nodes = append(names, name), append(nodes, n)
		}
	}
	return volume + separator + strings.Join(names, separator)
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
	volume := filepath.VolumeName(string(path))
	n := d.root(volume)
	for name := range strings.SplitSeq(string(path[len(volume):]), separator) {
		if name == "" {
			continue
		}
		if n = n.child(name); visit != nil {
			visit(n)
		}
	}
	return n
}

func (n *node) child(name string) *node {
	if known := n.entries[name]; known != nil {
		return known
	}
	child := &node{}
	if n.typ == Folder && n.origin != "" && !n.listed {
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

func typeOf(mode fs.FileMode) Type {
	switch {
	case mode.IsDir():
		return Folder
	case mode&fs.ModeSymlink != 0:
		return Link
	}
	return File
}

// Type returns what is at a path.
func (d *Disk) Type(path argv.Word) Type { return d.at(path, nil).typ }

// IsDir reports whether a program could enter a path.
func (d *Disk) IsDir(path argv.Word) bool {
	typ := d.Type(path)
	return typ == Folder || typ == Unsure
}

// Origin is where the real disk has what would be at a path: the path itself,
// another if it was moved or copied, or "" if it is absent or new.
func (d *Disk) Origin(path argv.Word) string { return d.at(path, nil).origin }

// List returns the sorted names in a folder.
func (d *Disk) List(path argv.Word) []argv.Word {
	n := d.at(path, nil)
	if n.typ == Folder && n.origin != "" && !n.listed {
		entries, _ := os.ReadDir(n.origin) // what cannot be listed cannot be matched
		for _, entry := range entries {
			if n.entries[entry.Name()] == nil {
				n.put(entry.Name(), &node{typ: typeOf(entry.Type()), origin: n.originOf(entry.Name())})
			}
		}
		n.listed = true
	}
	if !d.budget.Spend(1 + len(n.entries)/8) {
		return nil
	}
	var names []argv.Word
	for name, child := range n.entries {
		if child.typ != Absent && child.typ != Unsure {
			names = append(names, argv.Word(name))
		}
	}
	slices.Sort(names)
	return names
}

// Read returns what a file would hold at this point.
func (d *Disk) Read(path argv.Word) argv.Text {
	n := d.at(path, nil)
	switch {
	case d.isMentioned(path):
		return nil
	case n.typ != File || n.origin == "":
		return n.text
	}
	origin := n.origin
	return sync.OnceValue(func() argv.Word {
		data, err := disk.Read(origin, argv.MaxSize)
		if err != nil || !d.budget.Spend(len(data)/256) {
			return argv.Unknown
		}
		return argv.Word(data)
	})
}

// Written returns what the command itself has put in a file. A file that lies on the real disk is not read.
func (d *Disk) Written(path argv.Word) argv.Word {
	if n := d.at(path, nil); n.typ != File || n.origin != "" {
		return argv.Unknown
	}
	return d.Read(path).Read()
}

// Target returns the text of a symlink.
func (d *Disk) Target(path argv.Word) argv.Word { return argv.Word(d.at(path, nil).link()) }
