package shell

import (
	"path/filepath"
	"slices"

	"ccx/internal/argv"
	"ccx/internal/flow"
	"ccx/internal/overlay"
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

// finder is one run of find.
type finder struct {
	*Tracer
	s        *state
	words    []argv.Word // not yet parsed
	min, max int         // depths
	pattern  argv.Word   // the last -name
	extended bool        // its regular expressions

	acts, prints bool // it has an action whose effects are followed; one that replaces the printing of names
	printed      []argv.Word
	batches      []func()
	seen         int
}

// find follows find over the disk. Unless it acts, that waits until its output is needed.
func (t *Tracer) find(s *state, words []argv.Word) {
	extended := len(words) > 0 && words[0] == "-E"
	for len(words) > 0 && words[0].In("-H -L -P -E -s -x") {
		words = words[1:]
	}
	var roots []argv.Word
	for ; len(words) > 0 && !words[0].HasPrefix("-") && !words[0].In("( !"); words = words[1:] {
		roots = append(roots, words[0])
	}
	if roots == nil {
		roots = []argv.Word{"."}
	}
	f := &finder{Tracer: t, s: s.child(nil), words: words, max: maxFound, pattern: "*", extended: extended}
	f.s.stdout, f.s.globbed = nil, Pattern
	test := f.or()
	run := argv.Concat(func() argv.Word {
		for _, root := range roots {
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
	var visit func(name, path argv.Word, depth int)
	visit = func(name, path argv.Word, depth int) {
		file := &found{name: name, path: path}
		if f.seen++; f.seen > maxFound || !f.Budget.Spend(1) {
			return
		}
		typ := f.Disk.Type(path)
		if depth >= f.min && test(file) != flow.False && !f.prints {
			f.printed = append(f.printed, name+"\n")
		}
		if typ == overlay.Folder && !file.pruned && depth < f.max {
			for _, entry := range f.Disk.List(path) {
				visit(below(name, entry), below(path, entry), depth+1)
			}
		}
	}
	path := f.Disk.Entry(f.s.Dir, root)
	if f.Disk.Type(path) == overlay.Absent {
		return
	}
	if visit(root, path, 0); f.seen > maxFound || f.Disk.Type(path) == overlay.Unsure {
		rest := f.pattern.Replace("*", argv.Unknown)
		if test(&found{name: below(root, rest), path: argv.Unknown}) != flow.False && !f.prints {
			f.printed = append(f.printed, below(root, rest)+"\n")
		}
	}
}

func below(dir, name argv.Word) argv.Word {
	if dir.HasSuffix("/") {
		return dir + name
	}
	return dir + argv.Word(filepath.Separator) + name
}

func (f *finder) action(word argv.Word) findTest {
	switch {
	case word.In("-print -print0"):
		end := map[argv.Word]argv.Word{"-print": "\n", "-print0": "\x00"}[word]
		f.prints = true
		return func(file *found) flow.Truth { f.printed = append(f.printed, file.name+end); return flow.True }
	case word == "-delete":
		f.acts, f.prints = true, true
		return func(file *found) flow.Truth {
			s := f.s.branch()
			s.as = "find -delete"
			return f.program(s, []argv.Word{"rm", "--", file.name})
		}
	case word.In("-exec -execdir -ok -okdir"):
		return f.exec(word.HasSuffix("dir"))
	case word.In("-printf -ls"):
		f.prints, f.printed = true, append(f.printed, argv.Unknown)
	}
	if word.In(findValued) || word == "-printf" {
		f.next()
	}
	return func(*found) flow.Truth { return flow.Maybe }
}

func (f *finder) exec(inItsFolder bool) findTest {
	var command, batch []argv.Word
	for len(f.words) > 0 && f.words[0] != ";" && (f.words[0] != "+" || !slices.Contains(command, "{}")) {
		command = append(command, f.next())
	}
	batched := f.next() == "+" && !inItsFolder
	f.prints, f.printed = true, append(f.printed, argv.Unknown)
	if len(command) == 0 || !f.heeds(f.identify(f.s, command[0])) {
		f.Disk.Mention(command, true)
		return func(*found) flow.Truth { return flow.Maybe }
	}
	f.acts = true
	f.batches = append(f.batches, func() {
		if i := slices.Index(command, "{}"); len(batch) > 0 {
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
