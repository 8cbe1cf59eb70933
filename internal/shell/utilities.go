package shell

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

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
		return Outcome{argv.Concat(func() argv.Word { return printf(words) }), flow.True}, true
	case "mkdir":
		return silent(t.mkdir(s, argv.Spec("mode|m= parents|p").Parse(words)))
	case "date", "seq", "whoami", "hostname", "uuidgen", "uname", "nproc", "id":
		return Prints(argv.Some), true
	case "mktemp":
		return Prints(t.mktemp(s, argv.Spec("directory|d dry-run|u tmpdir? p= suffix=").Parse(words))), true
	case "which", "type":
		return Outcome{Stdout: argv.Fixed(t.which(argv.Spec("").Parse(words).Operand(0)) + "\n")}, true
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

func echo(words []argv.Word) argv.Word {
	n := 0
	for n < len(words) && len(words[n]) > 1 && words[n][0] == '-' && strings.Trim(string(words[n][1:]), "neE") == "" {
		n++
	}
	options, words := string(argv.Join(words[:n], "")), words[n:]
	line := argv.Join(words, " ")
	if strings.Contains(options, "e") {
		line = printf([]argv.Word{"%b", line})
	}
	if strings.Contains(options, "n") {
		return line
	}
	return line + "\n"
}

func printf(words []argv.Word) argv.Word {
	if len(words) > 0 && words[0] == "--" {
		words = words[1:]
	}
	if len(words) == 0 {
		return ""
	}
	format, args := string(words[0]), make([]string, len(words)-1)
	for i, word := range words[1:] {
		args[i] = string(word)
	}
	if strings.Count(format, "%") == 1 && strings.Contains(format, "%q") {
		format = strings.Replace(format, "%q", "%s", 1)
		for i, arg := range args {
			args[i] = string(quoted([]argv.Word{argv.Word(arg)}))
		}
	}
	// A width could ask for any amount of memory, and a number would hide an unknown part.
	for _, directive := range strings.Split(strings.ReplaceAll(format, "%%", ""), "%")[1:] {
		if !strings.HasPrefix(directive, "s") && !strings.HasPrefix(directive, "b") {
			return argv.Unknown
		}
	}
	var out strings.Builder
	for {
		text, used, err := expand.Format(&expand.Config{}, format, args)
		if out.WriteString(text); err != nil || out.Len() > argv.MaxSize {
			return argv.Unknown
		}
		if args = args[used:]; used == 0 || len(args) == 0 {
			return argv.Word(out.String())
		}
	}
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

func dirname(path argv.Word) argv.Word {
	if path.Base() == path && !path.Known() {
		return argv.Unknown
	}
	// filepath.Dir would clean the result, and "link/.." is not "." on disk.
	dir, _ := filepath.Split(strings.TrimRight(string(path), "/"))
	return argv.Word(cmp.Or(strings.TrimRight(dir, "/"), dir, "."))
}

func (t *Tracer) path(s *state, utility argv.Word, args argv.Args) argv.Word {
	operand := args.Operand(0)
	switch {
	case utility == "basename" && len(args.Given()) == 0:
		return argv.Word(strings.TrimSuffix(string(operand.Base()), string(args.Operand(1))))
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
