package githooks

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"ccx/internal/argv"
	"ccx/internal/disk"
	"ccx/internal/flow"
	"ccx/internal/host"
	"ccx/internal/rules"
	"ccx/internal/shell"
	"ccx/internal/text"
)

// line is what a person adds to a hook that ccx may not write, to start the ccx at binary.
// It does nothing on a machine without that ccx, and leaves the whole input for the rest of the hook.
func line(hook rules.GitHook, binary string, env host.Env) string {
	ccx := text.Shell(filepath.ToSlash(binary))
	if rel, ok := disk.Within(disk.Resolve(env.UserHome()), binary); ok && env.UserHome() != "" {
		ccx = `"$HOME"/` + text.Shell(filepath.ToSlash(rel)) // a tracked hook is for other people too
	}
	call := fmt.Sprintf(`%s=1 %s hook %s "$@" || exit 1`, sharedVariable, ccx, hook)
	if hook == rules.PrePush { // by builtins alone, for a bare PATH
		const feed = `refs=$(while read -r l; do echo "$l"; done); echo "$refs" | `
		const refill = `; [ -z "$refs" ] || eval "$(printf 'exec <<E\n$refs\nE')"`
		call = feed + call + refill
	}
	return fmt.Sprintf(`if [ "${0##*/}" = %s ] && [ -x %s ]; then %s; fi`, hook, ccx, call) // one script may serve several hooks
}

// isHusky reports whether the slot is in the folder of husky's stubs.
func (s Slot) isHusky() bool { return filepath.Base(s.Dir) == "_" }

// Script is the file in a slot that people edit. husky's own stubs are rewritten, and run the script one folder up.
func (s Slot) Script() string {
	if s.isHusky() {
		return filepath.Join(filepath.Dir(s.Dir), string(s.Hook))
	}
	return s.Path()
}

// takesLine reports whether the script is one to which a line of sh can be added.
func (s Slot) takesLine() bool {
	script, _ := disk.Read(s.Script(), argv.MaxSize)
	return s.isHusky() || shell.IsScript(argv.Word(script))
}

// huskyOff says what keeps husky from running any script, or returns "".
func huskyOff(env host.Env) string {
	init := filepath.Join(env.ConfigHome(), "husky", "init.sh")
	switch script, _ := disk.Read(init, argv.MaxSize); {
	case env.Get("HUSKY") == "0":
		return "the environment"
	case regexp.MustCompile(`(?m)^(export +)?HUSKY=["']?0`).Match(script):
		return init
	}
	return ""
}

// CallsCcx reports whether git would run the slot, and its script would surely
// give git's arguments and input to ccx's hook, and fail if that does.
func (s Slot) CallsCcx(checkout string, env host.Env) bool {
	script, err := disk.Read(s.Script(), argv.MaxSize)
	if err != nil || !Executable(s.Path()) || !s.takesLine() {
		return false
	}
	hook := argv.Word(s.Hook)
	calls := false
	options := argv.Word("-c")
	if s.isHusky() || regexp.MustCompile(`\A#!.* -\w*e`).Match(script) {
		options = "-ec"
	}
	want := map[argv.Word][]argv.Word{"ccx": {"hook", hook, "one"}, hook: {"one"}}
	tracer := shell.NewTracer(env)
	tracer.Unseen = func(shell.Command) { calls = false }
	tracer.Starts = func(cmd shell.Command) {
		if cmd.Program.Program().In("git git-lfs") && slices.Contains(cmd.Args, "pre-push") { // the one program that is known to read it
			cmd.Drain()
		}
	}
	tracer.Models = func(program argv.Word) shell.Model {
		if want[program] == nil || program == hook && !argv.Word(script).Contains("shims/"+hook) {
			return nil
		}
		return func(cmd shell.Command) shell.Outcome {
			if !slices.Equal(cmd.Args[:min(len(cmd.Args), len(want[program]))], want[program]) {
				return shell.Outcome{}
			}
			fed := (cmd.Stdin.Read().Contains("ref") || !cmd.Stdin.Read().Known()) && cmd.Assigned(host.DirectPush) != "1"
			calls = cmd.Sure && !tracer.MayHaveLeft() && (s.Hook != rules.PrePush || fed)
			return shell.Outcome{Status: flow.False}
		}
	}
	launch := shell.Launch{Dir: argv.Word(checkout), Stdin: argv.Fixed("ref\n")}
	outcome := tracer.Exec(launch, "sh", options, "--", argv.Word(script), argv.Word(s.Script()), "one", "two")
	alwaysSucceeds := regexp.MustCompile(`(?m)^\s*trap .*\bexit 0\b.*\b(EXIT|0)\s*$`)
	return calls && outcome.Status != flow.True && !alwaysSucceeds.Match(script)
}
