package shell

import (
	"slices"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/filter"
	"ccx/internal/overlay"
)

const rgOptions argv.Spec = "regexp|e= file|f= max-count|m= A= B= C= glob|g= iglob= type|t= type-not|T= color= files " +
	"files-with-matches|l files-without-match"

// filter plays the programs that list files and pass such lists on. Nothing is
// worked out until it is read. It reports whether name is one.
func (t *Tracer) filter(s *state, name argv.Word, words []argv.Word) (argv.Text, bool) {
	if !name.In("cat ls grep egrep rg head tail sort uniq cut tr wc sed awk jq") {
		return nil, false
	}
	dir, stdin := s.Dir, s.stdin.rest()
	if name == "cat" {
		return t.cat(dir, stdin, argv.Flags.Parse(words)), true
	}
	// The files are taken as they are now, since the command may go on to change them.
	input := t.cat(dir, stdin, argv.Args{Operands: filter.Files(name, words)})
	return argv.Lazy(func() argv.Word {
		switch name {
		case "ls":
			return t.ls(dir, argv.Flags.Parse(words))
		case "rg":
			return t.searched(dir, rgOptions.Parse(words))
		case "grep", "egrep":
			if args := filter.GrepOptions.Parse(words); len(args.Operands) != 1 || args.Has("recursive", "regexp") {
				return t.searched(dir, args)
			}
		}
		return filter.Print(t.Budget, name, words, input)
	}), true
}

func (t *Tracer) cat(dir argv.Word, stdin argv.Text, args argv.Args) argv.Text {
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
			texts[i] = t.Disk.Read(t.Disk.Resolve(dir, name))
		}
	}
	return argv.Concat(texts...)
}

func (t *Tracer) ls(dir argv.Word, args argv.Args) argv.Word {
	if !args.HasOnly("1", "a", "A", "d") {
		return argv.Unknown
	}
	var names []argv.Word
	for _, operand := range orHere(args.Operands) {
		path := t.Disk.Resolve(dir, operand)
		switch typ := t.Disk.Type(path); {
		case typ == overlay.Absent:
		case typ == overlay.File || typ == overlay.Folder && args.Has("d"):
			names = append(names, operand)
		case typ == overlay.Folder && len(args.Operands) < 2:
			names = slices.DeleteFunc(t.Disk.List(path), func(name argv.Word) bool { return name.HasPrefix(".") && !args.Has("a", "A") })
		default:
			return argv.Unknown
		}
	}
	return argv.Print(names...)
}

// searched is the names that grep -l or rg -l would print: some of the files that it was given.
func (t *Tracer) searched(dir argv.Word, args argv.Args) argv.Word {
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
		if name.Known() && t.Disk.IsDir(t.Disk.Resolve(dir, name)) {
			names[i] = below(name, pattern.Replace("*", argv.Unknown))
		}
	}
	return argv.Print(names...)
}
