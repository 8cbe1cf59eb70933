package bash

import (
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
	"ccx/internal/analysis/overlay"
)

// maxFound is how many files one find looks at. One unknown name stands for the rest.
const maxFound = 10_000

// found is a file that find has come to.
type found struct {
	name   argv.Word // as find prints it
	path   argv.Word
	pruned bool
}

type findTest func(*found) flow.Truth

func always(truth flow.Truth) findTest { return func(*found) flow.Truth { return truth } }

// finder is one run of find.
type finder struct {
	*Simulator
	s                  *state
	words              []argv.Word // not yet parsed
	minDepth, maxDepth int
	pattern            argv.Word // the last -name
	extended           bool      // its regular expressions

	acts    bool // it has an action whose effects are followed
	prints  bool // it has one that replaces the printing of names
	printed []argv.Word
	batches []func()
	seen    int
}

// find follows find over the disk. Unless it acts, that waits until its output is needed.
func (sim *Simulator) find(s *state, words []argv.Word) {
	extended := len(words) > 0 && words[0] == "-E"
	for len(words) > 0 && words[0].In("-H -L -P -E -s -x") {
		words = words[1:]
	}
	var roots []argv.Word
	for ; len(words) > 0 && !words[0].HasPrefix("-") && !words[0].In("( !"); words = words[1:] {
		roots = append(roots, words[0])
	}
	f := &finder{Simulator: sim, s: s.child(nil), words: words, maxDepth: maxFound, pattern: "*", extended: extended}
	f.s.stdout, f.s.globbed = nil, Pattern
	test := f.or()
	run := argv.Lazy(func() argv.Word {
		for _, root := range orHere(roots) {
			f.walk(root, test)
		}
		for _, batch := range f.batches {
			batch()
		}
		return argv.Join(f.printed, "")
	})
	if f.acts {
		run()
	}
	s.print(run)
}

func (f *finder) walk(root argv.Word, test findTest) {
	path := f.Disk.Entry(f.s.Dir, root)
	if f.Disk.Type(path) == overlay.Absent {
		return
	}
	f.visit(&found{name: root, path: path}, 0, test)
	if f.seen > maxFound || f.Disk.Type(path) == overlay.Unsure {
		f.offer(&found{name: below(root, f.pattern.Replace("*", argv.Unknown)), path: argv.Unknown}, test)
	}
}

func (f *finder) visit(file *found, depth int, test findTest) {
	f.seen++
	if f.seen > maxFound || !f.Budget.Spend(1) {
		return
	}
	typ := f.Disk.Type(file.path) // before an action changes it
	if depth >= f.minDepth {
		f.offer(file, test)
	}
	if typ == overlay.Folder && !file.pruned && depth < f.maxDepth {
		for _, entry := range f.Disk.List(file.path) {
			f.visit(&found{name: below(file.name, entry), path: below(file.path, entry)}, depth+1, test)
		}
	}
}

func (f *finder) offer(file *found, test findTest) {
	if test(file) != flow.False && !f.prints {
		f.printed = append(f.printed, file.name+"\n")
	}
}

func (f *finder) action(word argv.Word) findTest {
	switch word {
	case "-print":
		return f.print("\n")
	case "-print0":
		return f.print("\x00")
	case "-delete":
		f.acts, f.prints = true, true
		return func(file *found) flow.Truth {
			s := f.s.branch()
			s.as = "find -delete"
			return f.program(s, []argv.Word{"rm", "--", file.name})
		}
	case "-exec", "-ok", "-execdir", "-okdir":
		return f.exec(word.HasSuffix("dir"))
	case "-printf", "-ls":
		f.printUnknown()
	}
	if word.In(findValued) || word == "-printf" {
		f.next()
	}
	return always(flow.Maybe)
}

func (f *finder) print(end argv.Word) findTest {
	f.prints = true
	return func(file *found) flow.Truth {
		f.printed = append(f.printed, file.name+end)
		return flow.True
	}
}

func (f *finder) printUnknown() {
	f.prints = true
	f.printed = append(f.printed, argv.Unknown)
}

func (f *finder) exec(inItsFolder bool) findTest {
	var command, batch []argv.Word
	for len(f.words) > 0 && f.words[0] != ";" && (f.words[0] != "+" || !slices.Contains(command, "{}")) {
		command = append(command, f.next())
	}
	batched := f.next() == "+" && !inItsFolder
	f.printUnknown()
	if len(command) == 0 || !f.follows(f.identify(f.s, command[0])) {
		f.startsOnFiles(f.s, command)
		f.Disk.Mention(command)
		return always(flow.Maybe)
	}
	f.acts = true
	f.batches = append(f.batches, func() {
		i := slices.Index(command, "{}")
		if len(batch) > 0 {
			f.program(f.s.branch(), slices.Concat(command[:i], batch, command[i+1:]))
		}
	})
	return func(file *found) flow.Truth {
		s, name := f.s.branch(), file.name
		if batched {
			batch = append(batch, name)
			return flow.True
		}
		if inItsFolder {
			s.Dir, _ = Destination(f.Disk, s.Dir, dirname(name), true)
			name = "./" + name.Base()
		}
		return f.program(s, f.substitute(command, "{}", name))
	}
}
