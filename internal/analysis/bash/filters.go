package bash

import (
	"slices"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/filter"
	"ccx/internal/analysis/overlay"
)

const rgOptions argv.Spec = "regexp|e= file|f= max-count|m= A= B= C= glob|g= iglob= type|t= type-not|T= color= files " +
	"files-with-matches|l files-without-match null|0"

// filter simulates the programs that list files or pass text on, and reports whether name is one. Nothing is worked out
// until it is read. The output of sort, uniq and jq is unknown: they are listed because they change no file that they read.
func (sim *Simulator) filter(s *state, name argv.Word, words []argv.Word) (argv.Text, bool) {
	if !name.In("cat ls grep egrep rg head tail sort uniq cut tr wc sed awk jq") {
		return nil, false
	}
	dir, stdin := s.Dir, s.stdin.rest()
	if readsStdin(name, words) {
		s.stdin.forget()
	}
	if name == "cat" {
		return sim.cat(dir, stdin, argv.Flags.Parse(words)), true
	}
	// The files are taken as they are now, since the command may go on to change them.
	input := sim.cat(dir, stdin, argv.Args{Operands: filter.Files(name, words)})
	return argv.Lazy(func() argv.Word {
		switch name {
		case "ls":
			return sim.ls(dir, argv.Flags.Parse(words))
		case "wc":
			if len(words) == 1 && words[0].HasPrefix("-") {
				return argv.Some + "\n"
			}
		case "rg":
			return sim.searched(dir, rgOptions.Parse(words))
		case "grep", "egrep":
			if !readsStdin(name, words) {
				return sim.searched(dir, filter.GrepOptions.Parse(words))
			}
		}
		return filter.Print(sim.Budget, name, words, input)
	}), true
}

func readsStdin(name argv.Word, words []argv.Word) bool {
	switch name {
	case "cat":
		return len(argv.Flags.Parse(words).Operands) == 0
	case "grep", "egrep":
		args := filter.GrepOptions.Parse(words)
		return len(args.Operands) == 1 && !args.Has("recursive", "regexp")
	}
	return name.In("head tail cut tr sed awk") && len(filter.Files(name, words)) == 0
}

func (sim *Simulator) cat(dir argv.Word, stdin argv.Text, args argv.Args) argv.Text {
	switch {
	case !args.HasOnly():
		return nil
	case len(args.Operands) == 0:
		return stdin
	}
	texts := make([]argv.Text, len(args.Operands))
	for i, name := range args.Operands {
		if name == "-" {
			texts[i] = stdin
		} else {
			texts[i] = sim.Disk.Read(sim.Disk.Resolve(dir, name))
		}
	}
	return argv.Concat(texts...)
}

func (sim *Simulator) ls(dir argv.Word, args argv.Args) argv.Word {
	if !args.HasOnly("1", "A", "d") {
		return argv.Unknown
	}
	var names []argv.Word
	for _, operand := range orHere(args.Operands) {
		path := sim.Disk.Resolve(dir, operand)
		switch typ := sim.Disk.Type(path); {
		case typ == overlay.Absent:
			continue
		case typ == overlay.File || typ == overlay.Folder && args.Has("d"):
			names = append(names, operand)
		case typ == overlay.Folder && len(args.Operands) < 2:
			names = slices.DeleteFunc(sim.Disk.List(path), func(name argv.Word) bool { return name.HasPrefix(".") && !args.Has("A") })
		default:
			return argv.Unknown
		}
	}
	slices.Sort(names)
	return argv.Print(names...)
}

// searched is the names that grep or rg with -l or -L would print: some of the files that it was given.
func (sim *Simulator) searched(dir argv.Word, args argv.Args) argv.Word {
	if !args.Has("files-with-matches", "files-without-match", "files") {
		return argv.Unknown
	}
	names := slices.Clone(args.Operands)
	if !args.Has("regexp", "file", "files") {
		names = names[min(1, len(names)):]
	}
	names = orHere(names)
	pattern := argv.Word("*")
	globs := slices.Concat(args.Values("include"), args.Values("glob"))
	if len(globs) == 1 && !strings.ContainsAny(string(globs[0]), "!{[") {
		pattern = globs[0]
	}
	for i, name := range names {
		if name.Known() && sim.Disk.IsDir(sim.Disk.Resolve(dir, name)) {
			names[i] = below(name, pattern.Replace("*", argv.Unknown))
		}
	}
	if args.Has("null") {
		return argv.PrintRecords(names, "\x00")
	}
	return argv.Print(names...)
}
