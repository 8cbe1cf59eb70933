package powershell

import (
	"path/filepath"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/flow"
	"ccx/internal/analysis/overlay"
)

func (s scope) enter(target argv.Word) flow.Truth {
	target = s.path(target)
	if target.Known() { // PowerShell takes ".." off the text before it looks
		target = argv.Word(filepath.Clean(string(target)))
	}
	dir, status := bash.Destination(s.Disk, s.Dir, target, false)
	if status != flow.False {
		s.Enter(dir)
	}
	return status
}

func setLocation(c call) flow.Truth {
	if !c.namesPath() {
		return c.enter("~")
	}
	return c.goTo()
}

// pushLocation pushes even when it then fails to move, unlike the shell's pushd.
func pushLocation(c call) flow.Truth {
	c.Push(c.Dir)
	if !c.namesPath() {
		return flow.True
	}
	return c.goTo()
}

// goTo enters the one folder that the call names.
func (c call) goTo() flow.Truth {
	switch targets := c.targets(c.piped("path")); {
	case len(targets) != 1:
		return flow.False
	case targets[0] == "-":
		return c.enter(c.OldDir)
	default:
		return c.enter(targets[0])
	}
}

func (c call) namesPath() bool {
	_, named := c.bound["path"]
	return named || len(c.in) > 0
}

func getLocation(c call) flow.Truth { return c.gives(places(c.Dir)) }

func popLocation(c call) flow.Truth {
	if dir, ok := c.Pop(); ok {
		c.Enter(dir)
	}
	return flow.True
}

func joinPath(c call) flow.Truth {
	for _, it := range c.piped("path") {
		c.emit(c.withinBudget(texts(joinPaths(value{it}, c.arg("childpath"), c.arg("additionalchildpath"), c.rest))))
	}
	return flow.True
}

func splitPath(c call) flow.Truth {
	for _, path := range c.paths(c.piped("path"), false) {
		switch {
		case c.has("leaf"):
			c.emit(texts(path.Base()))
		case c.has("leafbase"):
			c.emit(c.placeMember(path, "basename", ""))
		case c.has("extension") || c.has("qualifier") || c.has("noqualifier") || c.has("isabsolute"):
			c.emit(unknown)
		default:
			c.emit(texts(parent(path)))
		}
	}
	return flow.True
}

func getItem(c call) flow.Truth {
	for _, path := range c.targets(c.piped("path")) {
		c.emit(c.item(path))
	}
	return flow.Maybe
}

func testPath(c call) flow.Truth {
	paths := c.targets(c.piped("path"))
	if len(paths) != 1 || isEnvironment(paths[0]) {
		return c.gives(unknown)
	}
	path := c.Disk.Resolve(c.Dir, paths[0])
	switch c.arg("pathtype").text().Lower() {
	case "leaf":
		return c.gives(truthValue(c.Disk.Is(path, overlay.File)))
	case "container":
		return c.gives(truthValue(c.Disk.Is(path, overlay.Folder)))
	}
	return c.gives(truthValue(c.Disk.Is(path, overlay.Absent).Not()))
}

func getContent(c call) flow.Truth {
	if c.out == nil {
		return flow.Maybe
	}
	for _, path := range c.targets(c.piped("path")) {
		switch content := c.Disk.Read(c.Disk.Resolve(c.Dir, path)); {
		case c.has("totalcount") || c.has("tail") || c.has("delimiter"):
			c.emit(unknown)
		case c.has("raw"):
			c.emit(texts(content.Read()))
		default:
			c.emit(texts(splitLines(content.Read())...))
		}
	}
	return flow.Maybe
}
