package githooks

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/flow"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
)

// With husky or pre-commit, git runs a stub of that tool's, which is meant to go on to the file that starts ccx.

// StubGap says why the slot's stub may not get that far, for a person or for an agent. It is zero if it surely does, or there is none.
func (s Slot) StubGap(checkout string, env host.Env) Gap {
	manager, target, reinstall := preCommit, s.Live(), text.Run("", "pre-commit install --hook-type "+string(s.Hook))
	if s.IsHusky() {
		manager, target, reinstall = Husky, s.Script(), text.Run("run ", "npx husky").Suffix(" in "+checkout)
	}
	if target == s.Path() {
		return Gap{}
	}
	asAgent := slices.Concat(env, clients.Default.Variables(agent.Caller{IsAgent: true, Session: "some-session"}))
	reaches := s.stubReaches(target, checkout, env).And(func() flow.Truth { return s.stubReaches(target, checkout, asAgent) })
	if reaches == flow.True {
		return Gap{}
	}
	if where := huskyOff(env); manager == Husky && where != "" {
		return NewGap("HUSKY=0 turns husky off", text.Prose("take HUSKY=0 out of "+where))
	}
	if init := huskyInit(env); manager == Husky && disk.Exists(init) {
		reinstall = reinstall.Prefix("see that " + init + " neither exits nor sets HUSKY=0, and ")
	}
	stub := string(manager) + "'s stub " + s.Path()
	if reaches == flow.False {
		return NewGap(stub+" does not run "+target+" as it should", reinstall)
	}
	gap := NewGap("ccx cannot tell whether "+stub+" runs "+target, reinstall)
	gap.Unproven = true
	return gap
}

// stubReaches follows the stub, to see whether it gives git's arguments and input to a file, and fails if that does.
func (s Slot) stubReaches(target, checkout string, env host.Env) flow.Truth {
	stub, _ := disk.Read(s.Path(), argv.MaxSize) // one that cannot be read reaches nothing
	if !bash.IsScript(argv.Word(stub)) {
		return flow.Maybe
	}
	const standIn = "ccx-target"
	reached, unreached := flow.False, flow.False
	sim := bash.NewSimulator(env)
	sim.WholeEnv = true
	sim.Disk.Write(sim.Disk.Resolve(argv.Word(checkout), argv.Word(target)), argv.Fixed(standIn+` "$@"`))
	// What the user's start-up file loads in turn, such as a version manager, is followed only if it speaks of husky.
	startUp := []string{disk.Resolve(huskyInit(env)), disk.Resolve(filepath.Join(env.ShellHome(), ".huskyrc"))}
	sim.Opens = func(path, script argv.Word) bool {
		return disk.Contains(s.Dir, string(path)) || slices.Contains(startUp, string(path)) || script.Contains("HUSKY")
	}
	sim.Starts = func(bash.Command) { unreached = flow.Maybe }
	sim.Models = func(program argv.Word) bash.Model {
		switch {
		case program == "pre-commit" || program.HasPrefix("python"):
			return func(cmd bash.Command) bash.Outcome { return runLegacyHook(sim, cmd) }
		case program != standIn:
			return nil
		}
		return func(cmd bash.Command) bash.Outcome {
			fed := slices.Equal(cmd.Args, []argv.Word{"one", "two"}) && (!s.Hook.GetsInput() || cmd.Stdin.Read() == "ref\n")
			if reached = flow.Is(fed); fed && (!cmd.Sure || sim.MayHaveLeft()) {
				reached = flow.Maybe
			}
			return bash.Outcome{Status: flow.False}
		}
	}
	launch := bash.Launch{Dir: argv.Word(checkout), Stdin: argv.Fixed("ref\n")}
	switch outcome := sim.Exec(launch, "bash", "-c", "--", argv.Word(stub), argv.Word(filepath.ToSlash(s.Path())), "one", "two"); {
	case sim.Budget.Err() != nil:
		return flow.Maybe
	case reached == flow.False:
		return unreached
	case outcome.Status == flow.True:
		return flow.False
	}
	return reached
}

// runLegacyHook does what pre-commit does first: it runs the hook that it has moved aside.
func runLegacyHook(sim *bash.Simulator, cmd bash.Command) bash.Outcome {
	start := slices.Index(cmd.Args, "hook-impl")
	if start < 0 {
		return bash.Outcome{}
	}
	args := argv.Spec("config= hook-type= hook-dir=").Parse(cmd.Args[start+1:])
	legacy := cmp.Or(args.Value("hook-dir"), ".") + "/" + args.Value("hook-type") + ".legacy"
	return sim.Exec(cmd.Launch(), append([]argv.Word{legacy}, args.Operands...)...)
}

func huskyInit(env host.Env) string { return filepath.Join(env.ConfigHome(), "husky", "init.sh") }

// huskyOff says where HUSKY=0 is plainly set, or returns "".
func huskyOff(env host.Env) string {
	switch script, _ := disk.Read(huskyInit(env), argv.MaxSize); {
	case env.Get("HUSKY") == "0":
		return "the environment"
	case regexp.MustCompile(`(?m)^[^#\n]*\bHUSKY=["']?0`).Match(script):
		return huskyInit(env)
	}
	return ""
}
