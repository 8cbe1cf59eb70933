package githooks

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/flow"
	"ccx/internal/git"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
)

// line is what a person adds to a hook that ccx may not write, to start the ccx at binary.
// It does nothing on a machine without that ccx, and leaves the whole input for the rest of the hook.
func line(hook git.Hook, binary string, env host.Env) string {
	ccx := text.ShWord(filepath.ToSlash(binary))
	if rel, ok := disk.Within(disk.Resolve(env.ShellHome()), binary); ok && env.ShellHome() != "" {
		ccx = `"$HOME"/` + text.ShWord(filepath.ToSlash(rel)) // a tracked hook is for other people too
	}
	// ccx refuses with 1. Any other failure is a damaged ccx, which must not block what --no-verify cannot skip.
	const advice = `echo 'ccx is damaged: run ccx install from a fresh copy`
	failure := `{ [ $? != 1 ] || exit 1; ` + advice + `' >&2; }`
	if hook.Skippable() {
		failure = `{ [ $? = 1 ] || ` + advice + `, or add --no-verify' >&2; exit 1; }`
	}
	call := fmt.Sprintf(`%s=1 %s hook %s "$@" || %s`, sharedVariable, ccx, hook, failure)
	if hook.GetsInput() { // by builtins alone, for a bare PATH
		const feed = `refs=$(while read -r l; do echo "$l"; done); echo "$refs" | `
		const refill = `; [ -z "$refs" ] || eval "$(printf 'exec <<E\n$refs\nE')"`
		call = feed + call + refill
	}
	return fmt.Sprintf(`if [ "${0##*/}" = %s ] && [ -x %s ]; then %s; fi`, hook, ccx, call) // one script may serve several hooks
}

// IsHusky reports whether the slot is in the folder of husky's stubs.
func (s Slot) IsHusky() bool { return filepath.Base(s.Dir) == "_" }

// Script is the file in a slot that people edit. husky's own stubs are rewritten, and run the script one folder up.
func (s Slot) Script() string {
	if s.IsHusky() {
		return filepath.Join(filepath.Dir(s.Dir), string(s.Hook))
	}
	return s.Path()
}

// takesLine reports whether the script is one to which a line of sh can be added.
func (s Slot) takesLine() bool {
	script, _ := disk.Read(s.Script(), argv.MaxSize)
	return s.IsHusky() || bash.IsScript(argv.Word(script))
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
	if s.IsHusky() || regexp.MustCompile(`\A#!.* -\w*e`).Match(script) {
		options = "-ec"
	}
	want := map[argv.Word][]argv.Word{"ccx": {"hook", hook, "one"}, hook: {"one"}}
	sim := bash.NewSimulator(env)
	sim.Unseen = func(bash.Command) { calls = false }
	sim.Starts = func(cmd bash.Command) {
		if cmd.Program.Program().In("git git-lfs") && slices.Contains(cmd.Args, "pre-push") { // the one program that is known to read it
			cmd.Drain()
		}
	}
	sim.Models = func(program argv.Word) bash.Model {
		if want[program] == nil || program == hook && !argv.Word(script).Contains("shims/"+hook) {
			return nil
		}
		return func(cmd bash.Command) bash.Outcome {
			if !slices.Equal(cmd.Args[:min(len(cmd.Args), len(want[program]))], want[program]) {
				return bash.Outcome{}
			}
			fed := (cmd.Stdin.Read().Contains("ref") || !cmd.Stdin.Read().Known()) && cmd.Assigned(host.DirectPush) != "1"
			calls = cmd.Sure && !sim.MayHaveLeft() && (!s.Hook.GetsInput() || fed)
			return bash.Outcome{Status: flow.False}
		}
	}
	launch := bash.Launch{Dir: argv.Word(checkout), Stdin: argv.Fixed("ref\n")}
	outcome := sim.Exec(launch, "sh", options, "--", argv.Word(script), argv.Word(filepath.ToSlash(s.Script())), "one", "two")
	alwaysSucceeds := regexp.MustCompile(`(?m)^\s*trap .*\bexit 0\b.*\b(EXIT|0)\s*$`)
	trapsFailure := alwaysSucceeds.Match(script) && len(leadingLines(script)) == 0 // a line at the top exits before any trap is set
	return calls && outcome.Status != flow.True && !trapsFailure
}
