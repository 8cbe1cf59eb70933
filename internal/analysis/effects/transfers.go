package effects

import (
	"path/filepath"
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/overlay"
)

// transfers yields each source of cp, mv, ln or rsync with the name that it gets.
func (c fileCall) transfers(yield func(source, target argv.Word) bool) {
	sources, target, into := c.Operands, c.Value("target-directory"), true
	switch last := len(sources) - 1; {
	case c.Has("target-directory"): // every operand is a source
	case last == 0 && c.Program == "ln":
		target = "."
	case last < 1:
		return
	default:
		sources, target = sources[:last], sources[last]
		path := c.resolve(target)
		if c.Has("no-dereference") && c.Program == "ln" {
			path = c.entry(target)
		}
		into = !c.Has("no-target-directory") && (last > 1 || c.disk.Type(path) == overlay.Folder ||
			target.HasSuffix("/") && !c.disk.IsDir(c.resolve(sources[0])))
	}
	for _, source := range sources {
		name := target
		switch {
		case into && c.Has("parents"):
			name += "/" + source
		case into:
			name += "/" + source.Base()
		}
		kept := c.Has("no-clobber") && c.disk.Type(c.entry(name)) == overlay.File
		if !kept && !yield(source, name) {
			return
		}
	}
}

func (c fileCall) copy(from, to argv.Word, recursive bool) {
	typ := c.disk.Type(from)
	if skipped := typ == overlay.Folder && !recursive; skipped || !c.sim.Budget.Spend(1) {
		return
	}
	switch {
	case typ == overlay.Folder && c.disk.Type(to) == overlay.Folder:
		for _, name := range c.disk.List(from) {
			if !to.HasPrefix(below(from, name)) {
				c.copy(below(from, name), c.disk.Resolve(to, name), true)
			}
		}
	case typ == overlay.File && c.disk.Type(to) != overlay.Folder && !isDevice(to):
		c.report(Effect{Kind: Write, Result: c.disk.Read(from)}, to)
		c.disk.Copy(from, to)
	case typ == overlay.Folder:
		c.report(Effect{Kind: Write}, below(to, argv.Unknown))
		c.disk.Copy(from, to)
	case recursive && typ != overlay.Link && to.Known(): // another program makes it, so it is likely a folder
		c.fill(to)
	default:
		c.put(to, nil)
	}
}

func (c fileCall) link(source, name argv.Word, symbolic bool) {
	path := c.entry(name)
	if !symbolic || c.Has("relative") {
		source = c.resolve(source)
	}
	c.report(Effect{Kind: Write, Result: c.disk.Read(c.disk.Resolve(above(path), source))}, path)
	c.disk.Symlink(path, source) // a write through a hard link arrives at the same file too
}

func cp(c fileCall) {
	for source, target := range c.transfers {
		if c.Has("symbolic-link", "link") && !c.Has("recursive") {
			c.link(source, target, c.Has("symbolic-link"))
		} else {
			c.copy(c.resolve(source), c.resolve(target), c.Has("recursive"))
		}
	}
}

func ln(c fileCall) {
	for source, target := range c.transfers {
		c.link(source, target, c.Has("symbolic"))
	}
}

func mv(c fileCall) {
	for source, target := range c.transfers {
		from, to := c.entry(source), c.entry(target)
		arrival := Effect{Kind: Write, By: c.by, Result: c.disk.Read(from)}
		if c.disk.Type(from) == overlay.Folder {
			arrival = c.place(arrival, below(to, argv.Unknown))
		} else {
			arrival = c.place(arrival, to)
		}
		c.disk.Copy(from, to)
		c.remove(Move, source, true)
		c.changed(arrival)
	}
}

// rsync also simulates scp. A source that ends in a slash stands for its content.
func rsync(c fileCall) {
	isRemote := func(name argv.Word) bool {
		host, _, found := name.Cut(":")
		return found && !host.Contains("/") && filepath.VolumeName(string(name)) == ""
	}
	last := len(c.Operands) - 1
	if last < 1 || isRemote(c.Operands[last]) {
		return
	}
	target := c.Operands[last]
	if c.Has("recursive", "archive") && c.disk.IsDir(c.resolve(c.Operands[0])) {
		c.disk.MakeDir(c.resolve(target))
	}
	c.Operands = slices.Clone(c.Operands)
	for i, source := range c.Operands[:last] {
		if c.Program == "rsync" && source.HasSuffix("/") {
			c.Operands[i] += "."
		}
	}
	for source, name := range c.transfers {
		from := c.resolve(source)
		if isRemote(source) {
			from = argv.Unknown
		}
		// It is not known which files its filters select, or which ones --delete removes.
		if to := c.resolve(name); c.disk.IsDir(from) && c.disk.IsDir(to) && c.Has("exclude", "include", "delete") {
			c.fill(name)
		} else {
			c.copy(from, to, c.Has("recursive", "archive"))
		}
		if c.Has("remove-source-files") && from.Known() {
			c.remove(Move, source, true)
		}
	}
}

// ditto, of macOS, merges the content of its sources into a folder. It also copies one file, and packs and unpacks archives.
func ditto(c fileCall) {
	last := len(c.Operands) - 1
	switch {
	case last < 1:
	case c.Has("c"):
		c.writeAll(c.Operands[last])
	case c.Has("x"):
		c.fill(c.Operands[last])
	default:
		for _, source := range c.Operands[:last] {
			from, to := c.resolve(source), c.resolve(c.Operands[last])
			if c.disk.Type(from) == overlay.File && c.disk.Type(to) == overlay.Folder {
				to = c.disk.Resolve(to, source.Base())
			}
			c.copy(from, to, true)
		}
	}
}
