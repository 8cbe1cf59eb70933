package shell

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"ccx/internal/argv"
	"ccx/internal/flow"
	"ccx/internal/overlay"
)

// pathUtilities turn the paths that they are given into others.
const pathUtilities = "echo printf dirname basename realpath readlink"

// utility plays the programs with which scripts make and find their files, and reports whether name is one.
func (t *Tracer) utility(s *state, name argv.Word, words []argv.Word) (Outcome, bool) {
	silent := func(status flow.Truth) (Outcome, bool) { return Outcome{argv.Fixed(""), status}, true }
	switch name {
	case "true", ":", "sleep", "wait":
		return silent(flow.True)
	case "false":
		return silent(flow.False)
	case "test":
		return silent(t.test(s, words))
	case "[":
		return silent(t.test(s, words[:max(0, len(words)-1)]))
	case "pwd":
		if slices.Contains(words, "-P") {
			return Prints(t.Disk.Resolve(s.Dir, ".")), true
		}
		return Prints(s.Dir), true
	case "echo":
		return Outcome{func() argv.Word { return echo(words) }, flow.True}, true
	case "printf":
		return Outcome{argv.Lazy(func() argv.Word { return printf(words) }), flow.True}, true
	case "mkdir":
		return silent(t.mkdir(s, argv.Spec("mode|m= parents|p").Parse(words)))
	case "date", "seq", "whoami", "hostname", "uuidgen", "uname", "nproc", "id":
		return Prints(argv.Some), true
	case "mktemp":
		return Prints(t.mktemp(s, argv.Spec("directory|d dry-run|u tmpdir? p= suffix=").Parse(words))), true
	case "which", "type":
		return Outcome{Stdout: argv.Fixed(t.which(argv.Flags.Parse(words).Operand(0)) + "\n")}, true
	case "dirname", "basename", "realpath", "readlink":
		path := t.path(s, name, argv.Spec("canonicalize|f relative-to= relative-base=").Parse(words))
		if !path.Known() {
			return Outcome{Stdout: argv.Fixed(path + "\n")}, true
		}
		return Prints(path), true
	}
	stdout, ok := t.filter(s, name, words)
	return Outcome{Stdout: stdout}, ok
}

func (t *Tracer) mkdir(s *state, args argv.Args) flow.Truth {
	status := flow.True
	for _, operand := range args.Operands {
		if path := t.Disk.Resolve(s.Dir, operand); args.Has("parents") || t.Disk.Is(dirname(path), overlay.Absent) != flow.True {
			t.Disk.MakeDir(path)
		} else {
			status = flow.False
		}
	}
	return status
}

func (t *Tracer) mktemp(s *state, args argv.Args) argv.Word {
	t.made++
	name := cmp.Or(args.Operand(0), "tmp.") + argv.Word(fmt.Sprint("X", t.made)) + args.Value("suffix")
	if args.Operand(0) == "" || args.Has("t", "tmpdir", "p") {
		tmp, set := s.lookup("TMPDIR")
		if !set {
			tmp.value = ""
		}
		name = below(cmp.Or(args.Value("tmpdir"), args.Value("p"), tmp.value, argv.Word(os.TempDir())), name)
	}
	switch {
	case args.Has("dry-run"):
	case args.Has("directory"):
		t.Disk.MakeDir(t.Disk.Resolve(s.Dir, name))
	default:
		t.Exec(Launch{Dir: s.Dir, As: "mktemp"}, "touch", "--", name)
	}
	return name
}

func (t *Tracer) which(name argv.Word) argv.Word {
	if path, ok := t.Env.LookPath(string(name)); ok {
		return argv.Word(path)
	}
	return argv.Unknown + "/" + name
}
