package powershell

import (
	"cmp"
	"path/filepath"
	"strconv"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/filter"
	"ccx/internal/analysis/flow"
	"ccx/internal/analysis/overlay"
)

// maxListed is how many files one Get-ChildItem looks at. One unknown name in each folder stands for the rest.
const maxListed = 10_000

// listing is Get-ChildItem at work on one folder.
type listing struct {
	call
	root    argv.Word
	pattern argv.Word // for names
	matches func(argv.Word) flow.Truth
	seen    int
}

func getChildItem(c call) flow.Truth {
	roots, depth := c.piped("path"), 0
	if len(roots) == 0 {
		roots = texts(".")
	}
	if n, err := strconv.Atoi(string(c.arg("depth").text())); err == nil {
		depth = n
	} else if c.has("recurse") {
		depth = maxListed
	}
	for _, root := range roots {
		if c.out == nil || !c.Budget.Spend(5) {
			break
		}
		c.listRoot(root, depth)
	}
	return flow.Maybe
}

func (c call) listRoot(root item, depth int) {
	l := &listing{call: c, pattern: cmp.Or(c.arg("filter").text(), "*")}
	if name := c.path(root.text); depth > 0 && hasWildcard(name.Base()) && !c.has("literal") { // it then holds at every depth
		l.pattern, root = name.Base(), item{text: cmp.Or(parent(name), ".")}
	}
	l.matches = filter.Glob(l.pattern, true)
	for _, name := range c.paths(value{root}, !c.has("literal")) {
		switch path := c.Disk.Resolve(c.Dir, name); {
		case c.Disk.IsDir(path) && (!hasWildcard(root.text) || depth > 0):
			l.root = path
			l.list(path, depth)
		case c.Disk.Type(path) != overlay.Absent:
			l.root = parent(path)
			l.offer(path)
		}
	}
}

func (l *listing) list(dir argv.Word, depth int) {
	for _, name := range l.Disk.List(dir) {
		path := argv.Word(filepath.Join(string(dir), string(name)))
		l.seen++
		if l.seen > maxListed || !l.Budget.Spend(1) {
			break
		}
		if isHidden(name) && !l.has("force") {
			continue
		}
		l.offer(path)
		if depth > 0 && l.Disk.Type(path) == overlay.Folder {
			l.list(path, depth-1)
		}
	}
	if l.seen > maxListed || l.Disk.Type(dir) == overlay.Unsure {
		l.emit(places(dir + "/" + l.pattern.Replace("*", argv.Unknown)))
	}
}

func (l *listing) offer(path argv.Word) {
	isDir := l.Disk.Type(path) == overlay.Folder
	wrongType := isDir && l.has("file") || !isDir && l.has("directory")
	wrongName := l.matches(path.Base()) == flow.False || !l.admits(path.Base())
	if wrongType || wrongName {
		return
	}
	if l.has("name") {
		rel, _ := filepath.Rel(string(l.root), string(path))
		l.emit(texts(argv.Word(rel)))
	} else {
		l.emit(places(path))
	}
}
