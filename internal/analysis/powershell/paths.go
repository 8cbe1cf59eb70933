package powershell

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/filter"
	"ccx/internal/analysis/flow"
)

// path reads a name as cmdlets do on every system: with either slash, and ~ for the home directory.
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

// item is the object for the file at a path.
func (s scope) item(path argv.Word) value { return places(s.Disk.Entry(s.Dir, path)) }

// paths is path for several names, which may have wildcards.
func (s scope) paths(names value, wildcards bool) (paths []argv.Word) {
	for _, it := range names {
		path := s.path(it.text)
		if wildcards && it.kind != place {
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

func joinPaths(parts ...value) argv.Word { return argv.Join(slices.Concat(parts...).words(), "/") }

func parent(path argv.Word) argv.Word {
	if path == argv.Unknown {
		return path
	}
	dir, _ := filepath.Split(strings.TrimRight(string(path), "/"))
	return argv.Word(cmp.Or(strings.TrimRight(dir, `/\`), dir))
}
