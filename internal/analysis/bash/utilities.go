package bash

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
	"ccx/internal/analysis/overlay"
)

// pathUtilities turn the paths that they are given into others.
const pathUtilities = "echo printf dirname basename realpath readlink"

// utility simulates the programs with which scripts make and find their files, and reports whether name is one.
func (sim *Simulator) utility(s *state, name argv.Word, words []argv.Word) (Outcome, bool) {
	silent := func(status flow.Truth) (Outcome, bool) { return Outcome{argv.Fixed(""), status}, true }
	switch name {
	case "true", ":", "sleep", "wait":
		return silent(flow.True)
	case "false":
		return silent(flow.False)
	case "test":
		return silent(sim.test(s, words))
	case "[":
		return silent(sim.test(s, words[:max(0, len(words)-1)]))
	case "pwd":
		if slices.Contains(words, "-P") {
			return Prints(sim.Disk.Resolve(s.Dir, ".")), true
		}
		return Prints(s.Dir), true
	case "echo":
		return Outcome{func() argv.Word { return echo(words) }, flow.True}, true
	case "printf":
		return Outcome{argv.Lazy(func() argv.Word { return printf(words) }), flow.True}, true
	case "mkdir":
		return silent(sim.mkdir(s, argv.Spec("mode|m= parents|p").Parse(words)))
	case "date", "seq", "whoami", "hostname", "uuidgen", "uname", "nproc", "id":
		return Prints(argv.Some), true
	case "mktemp":
		return Prints(sim.mktemp(s, argv.Spec("directory|d dry-run|u tmpdir? p= suffix=").Parse(words))), true
	case "which", "type":
		return Outcome{Stdout: argv.Fixed(sim.which(argv.Flags.Parse(words).Operand(0)) + "\n")}, true
	case "cygpath":
		return cygpath(s.Dir, cygpathOptions.Parse(words)), true
	case "dirname", "basename", "realpath", "readlink":
		path := sim.path(s, name, argv.Spec("canonicalize|f relative-to= relative-base=").Parse(words))
		if !path.Known() {
			return Outcome{Stdout: argv.Fixed(path + "\n")}, true
		}
		return Prints(path), true
	}
	stdout, ok := sim.filter(s, name, words)
	return Outcome{Stdout: stdout}, ok
}

func (sim *Simulator) mkdir(s *state, args argv.Args) flow.Truth {
	status := flow.True
	for _, operand := range args.Operands {
		if path := sim.Disk.Resolve(s.Dir, operand); args.Has("parents") || sim.Disk.Is(dirname(path), overlay.Absent) != flow.True {
			sim.Disk.MakeDir(path)
		} else {
			status = flow.False
		}
	}
	return status
}

func (sim *Simulator) mktemp(s *state, args argv.Args) argv.Word {
	sim.made++
	name := cmp.Or(args.Operand(0), "tmp.") + argv.Word(fmt.Sprint("X", sim.made)) + args.Value("suffix")
	if args.Operand(0) == "" || args.Has("t", "tmpdir", "p") {
		tmp, set := s.lookup("TMPDIR")
		if !set {
			tmp.value = ""
		}
		name = below(cmp.Or(args.Value("tmpdir"), args.Value("p"), tmp.value, argv.Word(os.TempDir())), name)
	}
	if args.Has("dry-run") {
		return name
	}
	if args.Has("directory") {
		sim.Disk.MakeDir(sim.Disk.Resolve(s.Dir, name))
	} else {
		sim.Exec(Launch{Dir: s.Dir, As: "mktemp"}, "touch", "--", name)
	}
	return name
}

func (sim *Simulator) which(name argv.Word) argv.Word {
	if path, ok := sim.Env.LookPath(string(name)); ok {
		return argv.Word(path)
	}
	return argv.Unknown + "/" + name
}

func (sim *Simulator) path(s *state, utility argv.Word, args argv.Args) argv.Word {
	operand := args.Operand(0)
	switch {
	case utility == "basename" && args.HasOnly():
		if name := operand.Base(); name != "" && len(args.Operands) <= 2 && (runtime.GOOS == "windows" || !operand.Contains(`\`)) {
			return cmp.Or(name.TrimSuffix(args.Operand(1)), name)
		}
	case len(args.Operands) != 1 || args.Has("relative-to", "relative-base"):
		return argv.Unknown
	case utility == "dirname":
		return dirname(operand)
	case utility == "realpath" || args.Has("canonicalize", "e", "m"):
		return sim.Disk.Resolve(s.Dir, operand)
	}
	return argv.Unknown
}

func dirname(path argv.Word) argv.Word {
	if path.Base() == path && !path.Known() {
		return argv.Unknown
	}
	if path != "" && strings.Trim(string(path), "/") == "" {
		return "/"
	}
	// filepath.Dir would clean the result, and "link/.." is not "." on disk.
	dir, _ := filepath.Split(strings.TrimRight(string(path), "/"))
	return argv.Word(cmp.Or(strings.TrimRight(dir, "/"), dir[:min(1, len(dir))], "."))
}

// below joins two names without cleaning them, as find and grep print them.
func below(dir, name argv.Word) argv.Word {
	if dir.HasSuffix("/") {
		return dir + name
	}
	return dir + "/" + name
}

// orHere is some names, or the current folder if there are none.
func orHere(names []argv.Word) []argv.Word {
	if len(names) == 0 {
		return []argv.Word{"."}
	}
	return names
}
