package overlay

import (
	"path/filepath"
	"runtime"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/sys/disk"
)

const (
	separator = string(filepath.Separator)
	maxLinks  = 40 // where Linux gives up too
	maxPath   = 32 << 10
)

// Resolve returns the place that a name leads to for a program in dir, through
// every symlink and by its preferred name. Unknown parts stay in it, unless they could be its start.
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
	if runtime.GOOS == "windows" {
		return false
	}
	parts := strings.SplitN(string(name), "/..", deepest)
	for i := 1; i < len(parts); i++ {
		goesUp := parts[i] == "" || parts[i][0] == '/' // not a name that starts with two dots
		before := argv.Word(strings.Join(parts[:i], "/.."))
		if goesUp && !d.Reach(d.Resolve(dir, before+"/.")) {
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
	dir = d.Resolve(dir, argv.Word(parent+"."))
	if dir == argv.Unknown {
		return dir
	}
	return argv.Word(filepath.Join(string(dir), base))
}

func (d *Disk) resolve(path string, links *int) string {
	volume := filepath.VolumeName(path)
	names, nodes := []string{}, []*node{d.root(volume)}
	d.budget.Spend(1 + len(path)/64)
	for rest := path[len(volume):]; rest != ""; {
		name, after, _ := strings.Cut(rest, separator)
		rest = after
		switch name {
		case "", ".":
		case "..":
			names, nodes = names[:max(0, len(names)-1)], nodes[:max(1, len(nodes)-1)]
		default:
			n := nodes[len(nodes)-1].child(name)
			if n.typ == Link && *links > 0 {
				*links--
				return d.resolve(disk.Join(join(volume, names), n.link())+separator+rest, links)
			}
			names, nodes = append(names, name), append(nodes, n)
		}
	}
	// The deepest folder that is still in its place on the real disk may be known by another name.
	depth := len(names)
	for depth > 0 && (nodes[depth].typ != Folder || nodes[depth].origin != join(volume, names[:depth])) {
		depth--
	}
	if n := nodes[depth]; n.preferredName() != n.origin && *links > 0 {
		*links--
		return d.resolve(filepath.Join(n.preferredName(), filepath.Join(names[depth:]...)), links)
	}
	return join(volume, names)
}

func join(volume string, names []string) string {
	return volume + separator + strings.Join(names, separator)
}
