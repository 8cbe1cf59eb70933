package effects

import (
	"cmp"
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/filter"
)

// bsdSuffix drops the backup suffix that the sed of macOS takes as a word of its own.
func bsdSuffix(words []argv.Word) []argv.Word {
	for i := 1; i < len(words)-2; i++ {
		if before := words[i-1]; before.HasPrefix("-") && before.Lower().HasSuffix("i") && words[i].HasPrefix(".") || words[i] == "" {
			return slices.Concat(words[:i], words[i+1:])
		}
	}
	return words
}

func sed(c fileCall) {
	script := filter.NewSed(c.Args)
	c.writeAll(script.Writes()...)
	if !c.Has("in-place") {
		return
	}
	for _, name := range script.Files {
		path, before := c.entry(name), c.disk.Read(c.resolve(name))
		if c.Has("follow-symlinks") {
			path = c.resolve(name)
		}
		c.put(path, argv.Concat(func() argv.Word { return script.Apply(c.sim.Budget, before.Read()) }))
	}
}

// inPlace simulates the editors that take a script and then files, and put a new file in the place of each.
func inPlace(c fileCall) {
	if c.Has("in-place") {
		c.replaceAll(c.edited())
	}
}

// edited lists the files of an editor whose script is its first operand, unless an option gives it.
func (c fileCall) edited() []argv.Word {
	if c.Has("script", "file") {
		return c.Operands
	}
	return c.After(1)
}

// replaceAll puts a new file at each name, even where that is a link.
func (c fileCall) replaceAll(names []argv.Word) {
	for _, name := range names {
		c.put(c.entry(name), nil)
	}
}

func yq(c fileCall) {
	if c.Has("in-place") {
		c.writeAll(c.After(1)...)
	}
}

func yqCommand(words []argv.Word) []argv.Word {
	if i := slices.IndexFunc(words, func(w argv.Word) bool { return w.In("e eval ea eval-all") }); i >= 0 {
		return slices.Concat(words[:i], words[i+1:])
	}
	return words
}

// vim takes an editor that is given commands to write the files that it opens.
func vim(c fileCall) {
	if c.Program == "ex" || c.Has("c", "cmd", "e", "s") || c.Operand(0).HasPrefix("+") {
		c.writeAll(without(c.Operands, func(w argv.Word) bool { return w.HasPrefix("+") })...)
	}
}

func sd(c fileCall) { c.writeAll(c.After(2)...) }

func awk(c fileCall) {
	c.writeAll(filter.AwkWrites(c.Operand(0))...)
	if c.Value("include").HasPrefix("inplace") {
		isAssignment := func(w argv.Word) bool { return w != c.Operand(0) && w.Contains("=") }
		c.replaceAll(without(c.edited(), isAssignment))
	}
}

func patch(c fileCall) {
	c.Dir = c.resolve(cmp.Or(c.Value("directory"), "."))
	if name := cmp.Or(c.Value("output"), c.Operand(0)); name != "" {
		c.writeAll(name)
	} else {
		c.fill(".")
	}
}
