package bash

import (
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// wrapper is a program that runs the command in its operands. Among its
// options, chdir, set, unset, clear and command mean the same for every wrapper.
type wrapper struct {
	options argv.Spec
	verb    string // the subcommands that run one, if it has others
	skip    int    // operands of its own
	joins   bool   // it gives the operands to sh as one script
	oneDash bool   // its long options have one dash
}

var wrappers = map[argv.Word]wrapper{
	"arch":         {options: "arch= unset|d= set|e= clear|c", oneDash: true},
	"bundle":       {verb: "exec"},
	"bunx":         {options: "package|p="},
	"busybox":      {},
	"caffeinate":   {options: "t= w="},
	"chronic":      {},
	"chrt":         {skip: 1},
	"conda":        {verb: "run", options: "name|n= prefix|p= chdir|cwd="},
	"cross-env":    {},
	"direnv":       {verb: "exec", skip: 1},
	"doas":         {options: "u= C="},
	"dotenv":       {options: "e= v="},
	"env":          {options: "chdir|C= unset|u= split-string|S= clear|ignore-environment|i argv0|a= P="},
	"exec":         {options: "a= clear|c"},
	"fakeroot":     {},
	"faketime":     {skip: 1},
	"flock":        {options: "timeout|wait|w= conflict-exit-code|E= command|c=", skip: 1},
	"ionice":       {options: "class|c= classdata|n="},
	"ltrace":       {options: "e= o= p= s="},
	"mise":         {verb: "exec x", options: "chdir|cd|C= command|c="},
	"nice":         {options: "adjustment|n="},
	"nix-shell":    {options: "command|run= packages|p="},
	"nohup":        {},
	"npm":          {verb: "exec x", options: "command|call|c= package= workspace|w= prefix="},
	"npx":          {options: "command|call|c= package|p= workspace|w= prefix="},
	"pipenv":       {verb: "run"},
	"pnpm":         {verb: "exec", options: "chdir|dir|C="},
	"poetry":       {verb: "run", options: "chdir|directory|C="},
	"prlimit":      {},
	"runuser":      {options: "user|u= group|g= shell|s= command|c="},
	"sandbox-exec": {options: "f= n= p= D="},
	"script":       {options: "command|c=", skip: 1},
	"setsid":       {},
	"sg":           {options: "command|c=", skip: 1},
	"ssh-agent":    {options: "t= a="},
	"stdbuf":       {options: "input|i= output|o= error|e="},
	"strace":       {options: "e= o= p= s= P= E= u="},
	"su":           {options: "shell|s= group|g= command|c=", skip: 1},
	"sudo":         {options: "chdir|D= user|u= group|g= prompt|p= host|h= close-from|C= command-timeout|T= role|r= type|t="},
	"taskset":      {skip: 1},
	"time":         {options: "format|f= output|o="},
	"timeout":      {options: "signal|s= kill-after|k=", skip: 1},
	"unbuffer":     {},
	"unshare":      {},
	"uv":           {verb: "run", options: "chdir|directory= project= with= python|p= extra= group= package= env-file= script|s module|m"},
	"watch":        {options: "interval|n= equexit|q= differences|d?", joins: true},
	"winpty":       {},
	"wsl":          {options: "distribution|d= user|u= chdir|cd="},
	"xcrun":        {options: "sdk="},
	"xvfb-run":     {options: "server-num|n= server-args|s= error-file|e= auth-file|f="},
	"yarn":         {verb: "exec dlx", options: "package|p="},
}

// isCalledBy reports whether some arguments ask the program to run a command, and not for one of its other subcommands.
func (w wrapper) isCalledBy(words []argv.Word) bool {
	return w.verb == "" || len(words) > 0 && words[0].In(w.verb)
}

// withTwoDashes respells the long options in front of the command.
func (w wrapper) withTwoDashes(words []argv.Word) []argv.Word {
	words = slices.Clone(words)
	for i := 0; i < len(words) && words[i].HasPrefix("-"); i++ {
		if len(words[i]) > 2 {
			words[i] = "-" + words[i]
		}
		if takesValue := len(w.options.ParseLeading([]argv.Word{words[i], "value"}).Operands) == 0; takesValue {
			i++
		}
	}
	return words
}

func (sim *Simulator) unwrap(outer *state, name argv.Word, words []argv.Word) flow.Truth {
	w := wrappers[name]
	if w.verb != "" {
		words = words[1:]
	}
	if w.oneDash {
		words = w.withTwoDashes(words)
	}
	args, s := w.options.ParseLeading(words), outer.child(nil)
	command := args.After(w.skip)
	if args.Has("chdir") {
		var status flow.Truth
		s.Dir, status = Destination(sim.Disk, s.Dir, args.Value("chdir"), true)
		if status == flow.False {
			return status
		}
	}
	s.cleared = args.Has("clear")
	for _, name := range args.Values("unset") {
		s.Set(string(name), variable{unset: true})
	}
	command = slices.Concat(args.Values("set"), command)
	if args.Has("split-string") {
		command = append(Split(args.Value("split-string")), command...)
	}
	for ; len(command) > 0 && !w.joins && (command[0] == "-" || command[0].Contains("=")); command = command[1:] {
		name, value, _ := command[0].Cut("=")
		s.cleared = s.cleared || name == "-"
		s.set(string(name), value, true)
	}
	// Those that have operands of their own take -c after them too.
	if w.skip > 0 && (name == "su" || len(command) > 0 && command[0].HasPrefix("-")) {
		args = w.options.Parse(words)
	}
	switch {
	case args.Has("command"):
		command = []argv.Word{"sh", "-c", args.Value("command")}
	case w.joins:
		command = []argv.Word{"sh", "-c", argv.Join(command, " ")}
	case name == "uv" && len(command) > 0 && args.Has("module"):
		command = append([]argv.Word{"python", "-m"}, command...)
	case name == "uv" && len(command) > 0 && (args.Has("script") || command[0].HasSuffix(".py")): // which need not be executable
		command = append([]argv.Word{"python"}, command...)
	case name == "exec" && len(command) > 0:
		outer.Jump = flow.LeaveScript
	}
	return sim.program(s, command)
}
