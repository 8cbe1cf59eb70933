package powershell

import (
	"cmp"
	"slices"

	"ccx/internal/argv"
	"ccx/internal/flow"
)

// isEnvironment reports whether a path is on the drive that holds the environment.
func isEnvironment(path argv.Word) bool { return path.Lower().HasPrefix(environment) }

func (s scope) write(as string, paths []argv.Word, text argv.Text, appends bool) {
	words := []argv.Word{"tee", "--"}
	if appends {
		words = []argv.Word{"tee", "-a", "--"}
	}
	for _, path := range paths {
		if isEnvironment(path) {
			s.set(named(string(path)), texts(text.Read().Lines()...))
		} else if path != "" && path.Lower() != "nul" {
			s.posix(as, text, append(words, path)...)
		}
	}
}

func setContent(c call) flow.Truth {
	c.write(c.name, c.targets(c.piped("path")), c.piped("value").lines(), c.name == "Add-Content")
	return flow.Maybe
}

// setItem can only set variables: the file system does not offer it.
func setItem(c call) flow.Truth {
	c.write(c.name, slices.DeleteFunc(c.targets(c.arg("path")), func(path argv.Word) bool { return !isEnvironment(path) }), c.piped("value").lines(), false)
	return flow.Maybe
}

func outputFile(c call) flow.Truth {
	var text argv.Text
	if c.name == "Out-File" || c.name == "Tee-Object" {
		text = c.piped("inputobject").lines()
	}
	if c.write(c.name, c.targets(c.arg("path")), text, c.has("append")); c.name == "Tee-Object" {
		c.emit(c.in)
	}
	return flow.Maybe
}

func writesTo(param argv.Word) func(call) flow.Truth {
	return func(c call) flow.Truth {
		c.write(c.name, c.paths(c.arg(param), false), nil, false)
		c.emit(unknown)
		return flow.Maybe
	}
}

func newItem(c call) flow.Truth {
	typ, paths := c.arg("itemtype").text().Lower(), c.paths(c.arg("path"), false)
	is := func(name argv.Word) bool { return typ != "" && name.HasPrefix(typ) }
	if c.has("name") && len(paths) == 0 {
		paths = []argv.Word{"."}
	}
	for _, path := range paths {
		if c.has("name") {
			path += "/" + c.path(c.arg("name").text())
		}
		switch target := c.path(c.arg("value").text()); {
		case c.name == "mkdir" || is("directory") || is("container"):
			c.posix(c.name, nil, "mkdir", "--", path)
		case is("symboliclink") || is("junction"):
			c.posix(c.name, nil, "ln", "-sT", "--", target, path)
		case is("hardlink"):
			c.posix(c.name, nil, "ln", "-T", "--", target, path)
		default:
			c.write(c.name, []argv.Word{path}, c.piped("value").lines(), false)
		}
		c.emit(places(c.Disk.Entry(c.Dir, path)))
	}
	return flow.Maybe
}

func removeItem(c call) flow.Truth {
	names := c.piped("path")
	if c.has("recurse") && (c.has("filter") || c.has("include")) { // it then takes what matches, at any depth
		found := value{}
		c.out = &found
		getChildItem(c)
		names = found
	}
	for _, path := range c.targets(names) {
		switch {
		case isEnvironment(path):
			c.set(named(string(path)), nil)
		case c.has("recurse"):
			c.posix(c.name, nil, "rm", "-r", "--", path)
		default:
			c.posix(c.name, nil, "rm", "--", path)
		}
	}
	return flow.Maybe
}

func transferItem(program argv.Word) func(call) flow.Truth {
	return func(c call) flow.Truth {
		words := []argv.Word{program, "--"}
		if c.has("recurse") {
			words = []argv.Word{program, "-r", "--"}
		}
		for _, path := range c.targets(c.piped("path")) {
			c.posix(c.name, nil, append(words, path, c.path(cmp.Or(c.valueFor(path, "destination"), ".")))...)
		}
		return flow.Maybe
	}
}

func renameItem(c call) flow.Truth {
	for _, path := range c.targets(c.piped("path")) {
		c.posix(c.name, nil, "mv", "-T", "--", path, cmp.Or(parent(path), ".")+"/"+c.valueFor(path, "newname").Base())
	}
	return flow.Maybe
}

// valueFor is a parameter's value for one file. A script block there is run for each.
func (c call) valueFor(path, param argv.Word) argv.Word {
	if body := c.arg(param).first().block; body != nil {
		c.in = nil
		c.set("_", places(c.Disk.Entry(c.Dir, path)))
		return body.eval(c.scope).text()
	}
	return c.arg(param).text()
}

func expandArchive(c call) flow.Truth {
	c.posix(c.name, nil, "unzip", argv.Unknown, "-d", c.path(cmp.Or(c.arg("destinationpath").text(), ".")))
	return flow.Maybe
}
