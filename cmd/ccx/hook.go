package main

import (
	"fmt"
	"maps"
	"slices"

	"ccx/githooks"
	"ccx/internal/gate"
	"ccx/internal/hint"
	"ccx/internal/home"
	"ccx/internal/rules"
	"ccx/internal/text"
	"ccx/shims"
)

// hook serves one event for the client or for git.
func (a app) hook(args []string) int {
	name := ""
	if len(args) > 0 {
		name = args[0]
	}
	dir, err := home.Find(a.Host) // with no home to be found, no guard is on
	if event, forClient := shims.Events[name]; forClient {
		if err == nil {
			_, _ = a.Stdout.Write(gate.Answer(a.Host, dir, event))
		}
		return 0
	}
	if slices.Contains(rules.GitHooks, rules.GitHook(name)) {
		return githooks.Serve(a.Host, dir, rules.GitHook(name), args[1:])
	}
	known := text.List(slices.Sorted(maps.Keys(shims.Events))) + ", " + text.List(rules.GitHooks)
	a.complain(hint.With(fmt.Errorf("unknown hook %q", name), "git and Claude Code call this command, with one of: "+known))
	return exitUsage
}
