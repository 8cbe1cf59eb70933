package powershell

import (
	"cmp"
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/flow"
)

func (s scope) write(as string, paths []argv.Word, text argv.Text, appends bool) {
	for _, path := range paths {
		if isEnvironment(path) {
			s.set(named(string(path)), texts(splitLines(text.Read())...))
		} else if path != "" && path.Lower() != "nul" {
			s.posix(as, text, bash.Tee(path, appends)...)
		}
	}
}

// makeDir makes the folders above too, as PowerShell and .NET always do.
func (s scope) makeDir(as string, path argv.Word) { s.posix(as, nil, "mkdir", "-p", "--", path) }

func (s scope) remove(as string, path argv.Word, recursive bool) {
	if recursive {
		s.posix(as, nil, "rm", "-r", "--", path)
	} else {
		s.posix(as, nil, "rm", "--", path)
	}
}

func setContent(c call) flow.Truth { return c.writeValue(c.targets(c.piped("path")), false) }
func addContent(c call) flow.Truth { return c.writeValue(c.targets(c.piped("path")), true) }

// setItem can only set variables: the file system does not offer it.
func setItem(c call) flow.Truth {
	isFile := func(path argv.Word) bool { return !isEnvironment(path) }
	return c.writeValue(slices.DeleteFunc(c.targets(c.arg("path")), isFile), false)
}

func (c call) writeValue(paths []argv.Word, appends bool) flow.Truth {
	c.write(c.name, paths, c.piped("value").lines(), appends)
	return flow.Maybe
}

func outFile(c call) flow.Truth { return c.writeFile(c.piped("inputobject").lines()) }

// export is for the cmdlets that write their input in a form of their own.
func export(c call) flow.Truth { return c.writeFile(nil) }

func teeObject(c call) flow.Truth {
	status := outFile(c)
	c.emit(c.in)
	return status
}

func (c call) writeFile(text argv.Text) flow.Truth {
	c.write(c.name, c.targets(c.arg("path")), text, c.has("append"))
	return flow.Maybe
}

func writesTo(param argv.Word) func(call) flow.Truth {
	return func(c call) flow.Truth {
		c.write(c.name, c.paths(c.arg(param), false), nil, false)
		c.emit(unknown)
		return flow.Maybe
	}
}

func newItem(c call) flow.Truth { return c.create(c.arg("itemtype").text().Lower()) }
func mkdir(c call) flow.Truth   { return c.create("directory") }

// create makes items of a type, which may be abbreviated.
func (c call) create(typ argv.Word) flow.Truth {
	is := func(name argv.Word) bool { return typ != "" && name.HasPrefix(typ) }
	paths := c.paths(c.arg("path"), false)
	if c.has("name") && len(paths) == 0 {
		paths = []argv.Word{"."}
	}
	for _, path := range paths {
		if c.has("name") {
			path += "/" + c.path(c.arg("name").text())
		}
		switch target := c.path(c.arg("value").text()); {
		case is("directory") || is("container"):
			c.makeDir(c.name, path)
		case is("symboliclink") || is("junction"):
			c.posix(c.name, nil, "ln", "-sT", "--", target, path)
		case is("hardlink"):
			c.posix(c.name, nil, "ln", "-T", "--", target, path)
		default:
			c.writeValue([]argv.Word{path}, false)
		}
		c.emit(c.item(path))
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
		if isEnvironment(path) {
			c.set(named(string(path)), nil)
		} else {
			c.remove(c.name, path, c.has("recurse"))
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
		c.set("_", c.item(path))
		return body.eval(c.scope).text()
	}
	return c.arg(param).text()
}

func expandArchive(c call) flow.Truth {
	c.posix(c.name, nil, "unzip", argv.Unknown, "-d", c.path(cmp.Or(c.arg("destinationpath").text(), ".")))
	return flow.Maybe
}

func newTemporaryFile(c call) flow.Truth { return c.gives(places(c.tempFile())) }
