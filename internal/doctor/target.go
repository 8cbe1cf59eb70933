package doctor

import (
	"slices"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/sys/report"
	"ccx/manifests"
)

// target is one client that is wired.
type target struct {
	client       agent.Client
	installation agent.Installation
	settings     []string // the file of each config root, once
}

func (d *doctor) findTargets(m manifests.Manifest, defaultProgram func() agent.Program) {
	for _, client := range m.Clients() {
		t := target{client: client, installation: agent.Installation{Host: d.host, Wiring: m.WiringOf(client, d.home)}}
		roots := t.installation.Wiring.Roots
		t.installation.Program = func() agent.Program { return client.Program("", d.host.Env) }
		if clients.IsDefault(client) {
			roots, t.installation.Program, t.installation.ManagedDir = d.verified.Scanned.ConfigRoots, defaultProgram, d.ManagedDir
		}
		for _, root := range roots {
			if path := client.UserSettings(root); !slices.Contains(t.settings, path) {
				t.settings = append(t.settings, path)
			}
		}
		d.targets = append(d.targets, t)
	}
}

// tag is what the rows about the client have for their Agent.
func (t target) tag() string {
	if clients.IsDefault(t.client) {
		return ""
	}
	return string(t.client.Name())
}

// label says which client a row is about, unless that is the default one.
func (t target) label(r report.Check) report.Check {
	if r.Agent = t.tag(); r.Agent != "" {
		r.Subject += " in " + t.client.Title()
	}
	return r
}

// isSilent reports whether verify has found that an optional client starts ccx nowhere, and fills in a row with that.
func (d *doctor) isSilent(t target, r report.Check) (report.Check, bool) {
	i := slices.IndexFunc(d.verified.Checks, func(c report.Check) bool {
		isEverywhere := slices.Contains([]report.ID{report.CheckSettings, report.CheckUnwired, report.CheckApproval}, c.ID)
		return c.Agent != "" && c.Agent == t.tag() && c.Fails() && isEverywhere
	})
	if i < 0 {
		return r, false
	}
	return t.label(r).Advises(report.Off, "not fired: the client would not start ccx", d.verified.Checks[i].Advice), true
}
