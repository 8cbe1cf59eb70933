package githooks

import (
	"fmt"
	"path/filepath"
	"slices"

	"ccx/internal/argv"
	"ccx/internal/disk"
	"ccx/internal/flow"
	"ccx/internal/host"
	"ccx/internal/overlay"
	"ccx/internal/rules"
	"ccx/internal/shell"
	"ccx/internal/text"
)

// Line is what a person adds to a hook that ccx may not write, to start the ccx at binary.
// It does nothing on a machine without that ccx, and leaves the whole input for the rest of the hook.
func Line(hook rules.GitHook, binary string, env host.Env) string {
	ccx := text.Shell(filepath.ToSlash(binary))
	if rel, ok := disk.Within(disk.Resolve(env.UserHome()), binary); ok && env.UserHome() != "" {
		ccx = `"$HOME"/` + text.Shell(filepath.ToSlash(rel)) // a tracked hook is for other people too
	}
	call := fmt.Sprintf(`%s=1 %s hook %s "$@"`, sharedVariable, ccx, hook)
	if hook == rules.PrePush {
		call = `refs=$(mktemp); cat >"$refs"; exec <"$refs" 9<"$refs"; rm "$refs"; ` + call + " <&9"
	}
	return fmt.Sprintf("if [ -x %s ]; then %s || exit 1; fi", ccx, call)
}

// Script is the file in a slot that people edit. husky's own stubs are rewritten, and run the script one folder up.
func (s Slot) Script() string {
	if filepath.Base(s.Dir) == "_" {
		return filepath.Join(filepath.Dir(s.Dir), string(s.Hook))
	}
	return s.Path()
}

// CallsCcx reports whether git would run the slot, and its script would come to start ccx's hook with git's arguments.
func (s Slot) CallsCcx(checkout string, env host.Env) (calls bool) {
	script, err := disk.Read(s.Script(), argv.MaxSize)
	if err != nil || !Executable(s.Path()) {
		return false
	}
	hook, budget := argv.Word(s.Hook), &flow.Budget{}
	want := map[argv.Word][]argv.Word{"ccx": {"hook", hook, "one", "two"}, hook: {"one", "two"}}
	tracer := shell.Tracer{Disk: overlay.New(budget), Budget: budget, Env: env, Models: func(program argv.Word) shell.Model {
		if want[program] == nil || program == hook && !argv.Word(script).Contains("shims/"+hook) {
			return nil
		}
		return func(cmd shell.Command) shell.Outcome {
			calls = calls || len(cmd.Args) >= len(want[program])-1 && slices.Equal(cmd.Args, want[program][:min(len(cmd.Args), len(want[program]))])
			return shell.Outcome{}
		}
	}}
	tracer.Exec(shell.Launch{Dir: argv.Word(checkout)}, "sh", "-c", "--", argv.Word(script), argv.Word(s.Script()), "one", "two")
	return calls
}
