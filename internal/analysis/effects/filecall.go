package effects

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/overlay"
	"ccx/internal/sys/winpath"
)

// fileCall is one command line of a program that changes files.
type fileCall struct {
	*analyser
	argv.Args
	bash.Command
	by string
}

func (a *analyser) simulateFiles(command fileCommand, cmd bash.Command) bash.Outcome {
	words, parse := cmd.Args, (command.options + " help version").Parse
	if command.normalise != nil {
		words = command.normalise(words)
	}
	if command.leading {
		parse = command.options.ParseLeading
	}
	c := fileCall{a, parse(words), cmd, cmp.Or(cmd.As, string(cmd.Program))}
	if !c.Has("help", "version") && !c.Has(strings.Fields(command.unless)...) {
		command.act(c)
	}
	if command.runsCode {
		return a.unfollowed(cmd)
	}
	if cmd.Program == "tee" {
		return bash.Outcome{Stdout: cmd.Stdin}
	}
	return bash.Outcome{}
}

func (c fileCall) resolve(name argv.Word) argv.Word { return c.disk.Resolve(c.Dir, name) }
func (c fileCall) entry(name argv.Word) argv.Word   { return c.disk.Entry(c.Dir, name) }

// write puts text in the file that a name leads to. "" and "-" name none.
func (c fileCall) write(name argv.Word, text argv.Text) {
	if name != "" && name != "-" {
		c.put(c.resolve(name), text)
	}
}

// writeAll is write for content that is not known.
func (c fileCall) writeAll(names ...argv.Word) {
	for _, name := range names {
		c.write(name, nil)
	}
}

// fill writes files of unknown names in a folder.
func (c fileCall) fill(dir argv.Word) {
	path := c.resolve(cmp.Or(dir, "."))
	c.report(Effect{Kind: Write}, below(path, argv.Unknown))
	c.disk.Fill(path)
}

// put replaces whatever is at a resolved path.
func (c fileCall) put(path argv.Word, text argv.Text) {
	if !isDevice(path) && c.disk.Type(path) != overlay.Folder {
		c.report(Effect{Kind: Write, Result: text}, path)
		c.disk.Write(path, text)
	}
}

// alter changes something about a file other than its content.
func (c fileCall) alter(name argv.Word, recursive bool) {
	if path := c.resolve(name); !isDevice(path) {
		c.report(Effect{Kind: Write, Tree: recursive && c.disk.IsDir(path), Result: c.disk.Read(path)}, path)
	}
}

func (c fileCall) remove(kind Kind, name argv.Word, recursive bool) {
	path := c.entry(name)
	if typ := c.disk.Type(path); name != "" && (recursive || typ != overlay.Folder) {
		c.report(Effect{
			Kind: kind, Tree: recursive && typ != overlay.File && typ != overlay.Link, Result: argv.Fixed(""),
			Missing: path.Known() && c.disk.Origin(path) != string(path),
		}, path)
		c.disk.Remove(path, c.Sure)
	}
}

func (c fileCall) report(e Effect, path argv.Word) {
	e.By = c.by
	if e.Kind == Write && !path.HasPrefix(argv.Unknown) {
		c.disk.Reach(above(path))
	}
	c.changed(c.place(e, path))
}

// changed reports a change to a file, and what follows from its content.
func (a *analyser) changed(e Effect) {
	a.emit(e)
	if e.Kind == Write && a.isGlobalConfig(e.Path) {
		a.rewriteGlobalConfig(e)
	} else if e.Kind == Write {
		a.rewriteHuskyStartup(e)
	}
}

func isDevice(path argv.Word) bool {
	if runtime.GOOS == "windows" {
		rest := filepath.ToSlash(string(path)[len(filepath.VolumeName(string(path))):])
		return winpath.IsDevice(string(path)) || strings.HasPrefix(rest, "/dev/")
	}
	return path.HasPrefix("/dev/") && !path.HasPrefix("/dev/shm/") || path.HasPrefix("/proc/")
}

// without returns a copy of some words, less those that drop picks.
func without(words []argv.Word, drop func(argv.Word) bool) []argv.Word {
	return slices.DeleteFunc(slices.Clone(words), drop)
}
