package main

import (
	"fmt"
	"maps"
	"slices"

	"ccx/githooks"
	"ccx/internal/gate"
	"ccx/internal/hint"
	"ccx/internal/home"
	"ccx/internal/host"
	"ccx/internal/rules"
	"ccx/internal/text"
	"ccx/shims"
)

// runHook serves one event for the client or for git.
func runHook(h host.Host, args []string) int {
	name := ""
	if len(args) > 0 {
		name = args[0]
	}
	// With no home to be found, no guard is on.
	dir, err := home.Find(h)
	switch {
	case shims.Events[name] == "" && !slices.Contains(rules.GitHooks, rules.GitHook(name)):
		app{h}.complain(hint.With(fmt.Errorf("unknown hook %q", name),
			"git and Claude Code call this command, with one of: "+text.List(slices.Sorted(maps.Keys(shims.Events)))+", "+text.List(rules.GitHooks)))
		return exitUsage
	case shims.Events[name] == "":
		return githooks.Serve(h, dir, rules.GitHook(name), args[1:])
	case err == nil:
		_, _ = h.Stdout.Write(gate.Answer(h, dir, shims.Events[name]))
	}
	return 0
}
