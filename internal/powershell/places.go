package powershell

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/filter"
	"ccx/internal/flow"
	"ccx/internal/overlay"
	"ccx/internal/shell"
)

// path reads a name as cmdlets do on every system: with either slash, and ~ for the home.
func (s scope) path(name argv.Word) argv.Word {
	if drive, rest, found := name.Cut(":"); found && drive.Lower() == "temp" {
		name = s.temp() + "/" + rest
	}
	return s.tilde(name.Replace(`\`, "/"))
}

func (s scope) tilde(name argv.Word) argv.Word {
	if name == "~" || name.HasPrefix("~/") {
		return s.get("home").text() + name[1:]
	}
	return name
}

// paths is path for several names, which may have wildcards.
func (s scope) paths(names value, wildcards bool) (paths []argv.Word) {
	for _, it := range names {
		if path := s.path(it.text); wildcards && it.kind != place {
			paths = append(paths, s.glob(path)...)
		} else {
			paths = append(paths, path)
		}
	}
	return paths
}

func hasWildcard(name argv.Word) bool { return strings.ContainsAny(string(name), "*?[") }

// glob returns the files that a pattern matches, or the name itself if it is no pattern.
func (s scope) glob(pattern argv.Word) []argv.Word {
	if !hasWildcard(pattern) {
		return []argv.Word{pattern}
	}
	if !s.Budget.Spend(5) || strings.Count(string(pattern), "/") > maxDepth {
		return []argv.Word{argv.Unknown}
	}
	dir, name := filepath.Split(string(pattern))
	dirs := []argv.Word{argv.Word(dir)}
	if hasWildcard(dirs[0]) {
		dirs = s.glob(dirs[0][:len(dir)-1])
		for i := range dirs {
			dirs[i] += "/"
		}
	}
	var matches []argv.Word
	test := filter.Glob(argv.Word(name), true)
	for _, dir := range dirs {
		resolved := s.Disk.Resolve(s.Dir, dir+".")
		if !resolved.Known() {
			matches = append(matches, dir+argv.Unknown)
		}
		for _, entry := range s.Disk.List(resolved) {
			if test(entry) != flow.False && (!isHidden(entry) || strings.HasPrefix(name, ".")) {
				matches = append(matches, dir+entry)
			}
		}
	}
	return matches
}

func isHidden(name argv.Word) bool {
	return name == ".git" || name.HasPrefix(".") && runtime.GOOS != "windows"
}

// targets is the paths that a cmdlet acts on.
func (c call) targets(names value) []argv.Word {
	return slices.DeleteFunc(c.paths(names, !c.has("literal")), func(path argv.Word) bool { return !c.admits(path.Base()) })
}

// admits applies -Filter, -Include and -Exclude.
func (c call) admits(name argv.Word) bool {
	matches := func(param argv.Word) flow.Truth {
		truth := flow.False
		for _, it := range c.arg(param) {
			c.Budget.Spend(2)
			truth = truth.Or(func() flow.Truth { return filter.Glob(it.text, true)(name) })
		}
		return truth
	}
	return (!c.has("filter") || matches("filter") != flow.False) && (!c.has("include") || matches("include") != flow.False) &&
		matches("exclude") != flow.True
}

func (s scope) enter(target argv.Word) flow.Truth {
	if target = s.path(target); target.Known() { // PowerShell takes ".." off the text before it looks
		target = argv.Word(filepath.Clean(string(target)))
	}
	dir, status := shell.Destination(s.Disk, s.Dir, target, false)
	if status != flow.False {
		s.Enter(dir)
	}
	return status
}

func setLocation(c call) flow.Truth {
	targets := c.targets(c.piped("path"))
	if c.name == "Push-Location" {
		c.Push(c.Dir)
	}
	switch _, named := c.bound["path"]; {
	case len(targets) == 0 && !named && c.name == "Push-Location":
		return flow.True
	case len(targets) == 0 && !named:
		return c.enter("~")
	case len(targets) != 1:
		return flow.False
	case targets[0] == "-":
		return c.enter(c.OldDir)
	}
	status := c.enter(targets[0])
	if status == flow.False && c.name == "Push-Location" {
		c.Pop()
	}
	return status
}

func popLocation(c call) flow.Truth {
	if dir, ok := c.Pop(); ok {
		c.Enter(dir)
	}
	return flow.True
}

func joinPaths(parts []value) argv.Word {
	return argv.Join(slices.Concat(parts...).words(), "/")
}

func joinPath(c call) flow.Truth {
	for _, it := range c.piped("path") {
		c.emit(c.afford(texts(joinPaths([]value{{it}, c.arg("childpath"), c.arg("additionalchildpath"), c.rest}))))
	}
	return flow.True
}

func parent(path argv.Word) argv.Word {
	if path == argv.Unknown {
		return path
	}
	dir, _ := filepath.Split(strings.TrimRight(string(path), "/"))
	return argv.Word(cmp.Or(strings.TrimRight(dir, `/\`), dir))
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
		c.emit(places(c.Disk.Entry(c.Dir, path)))
	}
	return flow.Maybe
}

func testPath(c call) flow.Truth {
	paths := c.targets(c.piped("path"))
	if len(paths) != 1 || isEnvironment(paths[0]) {
		return c.gives(unknown)
	}
	path := c.Disk.Resolve(c.Dir, paths[0])
	if typ, ok := map[argv.Word]overlay.Type{"leaf": overlay.File, "container": overlay.Folder}[c.arg("pathtype").text().Lower()]; ok {
		return c.gives(truthValue(c.Disk.Is(path, typ)))
	}
	return c.gives(truthValue(c.Disk.Is(path, overlay.Absent).Not()))
}

func getContent(c call) flow.Truth {
	for _, path := range c.targets(c.piped("path")) {
		switch content := c.Disk.Read(c.Disk.Resolve(c.Dir, path)); {
		case c.out == nil:
		case c.has("raw"):
			c.emit(texts(content.Read()))
		default:
			c.emit(texts(content.Read().Lines()...))
		}
	}
	return flow.Maybe
}
