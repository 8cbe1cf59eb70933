package bash

import (
	"path/filepath"
	"runtime"
	"slices"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/winpath"
)

// What is different about Git Bash, the bash of Windows.

const inGitBash = runtime.GOOS == "windows"

// withHome adds the HOME that Git Bash sets for itself.
func withHome(env host.Env) host.Env {
	if home := env.ShellHome(); inGitBash && home != "" {
		return slices.Concat(env, host.Env{"HOME=" + filepath.ToSlash(home)})
	}
	return env
}

// runsInGitBash reports whether a file is executable there. Windows has no bit for that, so the name or the first line decides.
func (sim *Simulator) runsInGitBash(path argv.Word) bool {
	return inGitBash && (path.Lower().HasSuffix(".exe") || sim.Disk.Read(path).Read().HasPrefix("#!"))
}

// gitBashMatches corrects what the library has made of a pattern. It takes one below /c/ for a relative path
// and so finds nothing, and it writes its matches with backslashes.
func (sim *Simulator) gitBashMatches(config *expand.Config, fields []argv.Word) (all []argv.Word) {
	for _, field := range fields {
		matches := []string{string(field)}
		if pattern := winpath.FromPOSIX(string(field)); pattern != string(field) {
			if found, err := expand.Fields(config, &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: pattern}}}); err == nil {
				matches = found
			}
		}
		if len(all)+len(matches) > maxFields || !sim.Budget.Spend(len(matches)) {
			return append(all, argv.Unknown)
		}
		for _, match := range matches {
			all = append(all, argv.Word(filepath.ToSlash(match)))
		}
	}
	return all
}

const cygpathOptions argv.Spec = "unix|u windows|w mixed|m dos|d absolute|a type|t= long-name|l short-name|s ignore|i"

// cygpath prints each path in another spelling. Since all of them lead to the same place, one serves for all.
func cygpath(dir argv.Word, args argv.Args) Outcome {
	if !args.HasOnly("unix", "windows", "mixed", "dos", "absolute", "type", "long-name", "short-name", "ignore") {
		return Outcome{} // it prints a list, or one of the system's folders
	}
	paths := slices.Clone(args.Operands)
	for i, path := range paths {
		if args.Has("absolute") && dir.Known() && !path.HasPrefix(argv.Unknown) {
			paths[i] = argv.Word(disk.Join(string(dir), string(path)))
		}
		paths[i] = paths[i].Replace(`\`, "/")
	}
	return Outcome{argv.Fixed(argv.Print(paths...)), flow.True}
}
