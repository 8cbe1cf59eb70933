package cli

import (
	"fmt"
	"maps"
	"slices"

	"ccx/githooks"
	"ccx/internal/agent/clients"
	"ccx/internal/gate"
	"ccx/internal/git"
	"ccx/internal/rules"
	"ccx/internal/store/home"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
	"ccx/shims"
)

// hook serves one event for the client or for git.
func (a app) hook(args []string) int {
	name := ""
	if len(args) > 0 {
		name = args[0]
	}
	dir, err := home.Find(a.Host) // with no home to be found, no guard is on
	if client, hook, found := clients.Serving(name); found {
		if err == nil {
			_, _ = a.Stdout.Write(gate.Serve(a.Host, dir, client, hook))
		}
		return 0
	}
	if slices.Contains(rules.GitHooks, git.Hook(name)) {
		return githooks.Serve(a.Host, dir, git.Hook(name), args[1:])
	}
	known := text.List(slices.Sorted(maps.Keys(shims.Events))) + ", " + text.List(rules.GitHooks)
	a.complain(hint.With(fmt.Errorf("unknown hook %q", name), "git and Claude Code call this command, with one of: "+known))
	return exitUsage
}
