package manifests

import (
	"fmt"
	"slices"

	"ccx/githooks"
	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/git"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

// agent checks the settings of a client other than the default one.
func (v *verifier) agent(client agent.Client) agent.Verifier {
	return client.Verifier(agent.Installation{
		Host: v.host, Wiring: v.m.WiringOf(client, v.home), Repair: v.repair, LastFired: v.lastFired(client),
	})
}

func about(client agent.Client, checks []report.Check) []report.Check {
	for i := range checks {
		checks[i].Agent = string(client.Name())
	}
	return checks
}

func (v *verifier) agents(wired []agent.Client) {
	for _, client := range wired {
		roots, _ := client.Roots(v.host, v.m.RootsOf(client))
		for _, root := range roots {
			v.scanned.AgentRoots = append(v.scanned.AgentRoots, root)
			v.add(about(client, v.agent(client).User(root))...)
		}
		if client.StopsGitHooks() {
			v.add(about(client, v.withoutHooksFolder(client))...)
		}
	}
}

// withoutHooksFolder checks that git's hooks reach ccx from git's config, for a client that turns the hooks folder off.
func (v *verifier) withoutHooksFolder(client agent.Client) (checks []report.Check) {
	for _, record := range v.m.Repositories {
		lost := v.m.EnabledIn(record).At(slices.DeleteFunc(slices.Clone(git.ClientHooks), func(hook git.Hook) bool {
			return slices.Contains(record.ConfigHooks, hook)
		})...)
		r := report.Row(report.Wired, report.CheckConfigHook, record.Name())
		detail := fmt.Sprintf("%s turns git's hooks folder off, so git does not check its commits and pushes (%s)",
			client.Title(), text.List(lost.IDs()))
		switch {
		case len(lost) == 0 || !record.Present():
		case v.hasConfigHooks():
			checks = append(checks, r.Advises(report.Off, detail, v.repair))
		default:
			checks = append(checks, r.Warns(detail, v.repair.Prefix("get git "+githooks.ConfigHooksSince+" or later, then run ")))
		}
	}
	return checks
}

// agentOverrides checks the project settings that the optional clients would load in a checkout.
func (v *verifier) agentOverrides(root string) (f findings) {
	for _, client := range v.m.OptionalClients() {
		for _, dir := range v.launchDirs(client, root) {
			checks, _ := v.agent(client).Project(dir)
			f.checks = append(f.checks, about(client, checks)...)
		}
	}
	return f
}

func (v *verifier) agentBlindSpots() (spots []string) {
	for _, client := range v.m.OptionalClients() {
		spots = append(spots, v.agent(client).BlindSpots()...)
	}
	for _, client := range slices.DeleteFunc(clients.Found(v.host), v.m.Wires) {
		const spot = "the tool calls of %s, which is not wired: see install --agent %s"
		spots = append(spots, fmt.Sprintf(spot, client.Title(), client.Name()))
	}
	return spots
}
