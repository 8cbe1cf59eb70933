package shell

import (
	"cmp"
	"path/filepath"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/overlay"
)

func (t *Tracer) path(s *state, utility argv.Word, args argv.Args) argv.Word {
	operand := args.Operand(0)
	switch {
	case utility == "basename" && args.HasOnly():
		return operand.Base().TrimSuffix(args.Operand(1))
	case len(args.Operands) != 1 || args.Has("relative-to", "relative-base"):
	case utility == "dirname":
		return dirname(operand)
	case utility == "realpath" || args.Has("canonicalize", "e", "m"):
		return t.Disk.Resolve(s.Dir, operand)
	case utility == "readlink" && t.Disk.Type(t.Disk.Entry(s.Dir, operand)) == overlay.Link:
		return t.Disk.Target(t.Disk.Entry(s.Dir, operand))
	}
	return argv.Unknown
}

func dirname(path argv.Word) argv.Word {
	if path.Base() == path && !path.Known() {
		return argv.Unknown
	}
	// filepath.Dir would clean the result, and "link/.." is not "." on disk.
	dir, _ := filepath.Split(strings.TrimRight(string(path), "/"))
	return argv.Word(cmp.Or(strings.TrimRight(dir, "/"), dir, "."))
}

// below joins two names without cleaning them, as find and grep print them.
func below(dir, name argv.Word) argv.Word {
	if dir.HasSuffix("/") {
		return dir + name
	}
	return dir + argv.Word(filepath.Separator) + name
}

// orHere is some names, or the current folder if there are none.
func orHere(names []argv.Word) []argv.Word {
	if len(names) == 0 {
		return []argv.Word{"."}
	}
	return names
}
