package effects

import (
	"cmp"
	"slices"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/overlay"
)

func writesOperands(c fileCall) { c.writeAll(c.Operands...) }

func writesOperand(i int) func(fileCall) {
	return func(c fileCall) { c.writeAll(c.Operand(i)) }
}

func writesOutput(c fileCall) { c.writeAll(c.Values("output")...) }

func tee(c fileCall) {
	for _, name := range c.Operands {
		text := c.Stdin
		if path := c.resolve(name); c.Has("append") && c.disk.Type(path) != overlay.Absent {
			text = argv.Concat(c.disk.Read(path), text)
		}
		c.put(c.resolve(name), text)
	}
}

func touch(c fileCall) {
	for _, name := range c.Operands {
		if c.disk.Type(c.resolve(name)) != overlay.Absent {
			c.alter(name, false)
		} else if !c.Has("no-create") {
			c.write(name, argv.Fixed(""))
		}
	}
}

func dd(c fileCall) {
	for _, operand := range c.Operands {
		if key, name, _ := operand.Cut("="); key == "of" {
			c.writeAll(name)
		}
	}
}

func split(c fileCall) { c.writeAll(cmp.Or(c.Operand(1), "x") + argv.Unknown) }

func rm(c fileCall) {
	for _, name := range c.Operands {
		c.remove(Remove, name, c.Has("recursive") || c.Program.In("trash trash-put rimraf"))
	}
}

// chmodMode keeps a mode such as -x from being read as an option.
func chmodMode(words []argv.Word) []argv.Word {
	words = slices.Clone(words)
	for i, word := range words {
		if len(word) > 1 && word[0] == '-' && strings.ContainsRune("rwxXstia", rune(word[1])) {
			words[i] = "a" + word
		}
	}
	return words
}

func chmod(c fileCall) {
	names := c.After(1)
	if c.Has("reference") {
		names = c.Operands
	}
	for _, name := range names {
		c.alter(name, c.Has("recursive"))
	}
}

// rename simulates both programs of that name: one takes an expression before the files, the other two texts.
func rename(c fileCall) {
	names := c.After(2)
	if c.Operand(0).Contains("/") {
		names = c.After(1)
	}
	for _, name := range names {
		c.remove(Move, name, true)
	}
}
