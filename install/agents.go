package install

import (
	"fmt"
	"slices"

	"ccx/githooks"
	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
)

// chooseAgents records the files of the optional clients that were wired before, or are asked for now.
func (p *planner) chooseAgents(asked []agent.Name) error {
	for _, client := range clients.Optional {
		isKept := p.old.Wires(client) && !slices.Contains(p.pending.Unwire, client.Name())
		if !isKept && !slices.Contains(asked, client.Name()) {
			continue
		}
		files := p.settingsFiles(client, nil)
		if len(files) == 0 {
			return hint.With(fmt.Errorf("cannot tell where %s's settings are", client.Title()), "set HOME")
		}
		p.Manifest.SetSettings(client, files)
	}
	return nil
}

// wireAgents plans their entries. It fails if a client that is newly asked for cannot be wired at all.
func (p *planner) wireAgents() error {
	var added []agent.Client
	for _, client := range clients.Optional {
		faults := p.wireClient(client)
		if len(faults) > 0 && len(faults) == len(p.Manifest.SettingsOf(client)) && !p.old.Wires(client) {
			return faults[0]
		}
		p.Skipped = append(p.Skipped, faults...)
		if p.Manifest.Wires(client) && !p.old.Wires(client) {
			added = append(added, client)
			if client.StopsGitHooks() && !p.hasConfigHooks() {
				p.warn("%s turns git's hooks folder off, so with a git before %s only its tool calls are guarded",
					client.Title(), githooks.ConfigHooksSince)
			}
		}
	}
	if len(added) > 0 {
		p.note("Restart any session of %s that is running now, so that it loads ccx.", text.List(clients.Titles(added)))
	}
	return nil
}

// planAgents takes ccx out of some clients, and leaves the rest in force.
func (r Removal) planAgents(p *planner) error {
	if err := p.startPartialUninstall(); err != nil {
		return err
	}
	dropped := func(name agent.Name) bool { return slices.Contains(r.Agents, name) }
	p.intent.Wishes.Agents = slices.DeleteFunc(slices.Clone(p.pending.Wishes.Agents), dropped)
	p.intent.Unwire = union(p.pending.Unwire, r.Agents)
	p.unfinished = p.interrupted && !slices.Equal(p.pending.Unwire, r.Agents)
	p.Manifest = p.old
	for _, client := range clients.Optional {
		if dropped(client.Name()) && p.unwireClient(client) {
			p.Manifest.SetSettings(client, nil)
		}
	}
	if len(p.Manifest.Agents) == len(p.old.Agents) {
		return nil
	}
	p.prune(slices.DeleteFunc(slices.Clone(p.old.CreatedDirs), func(dir string) bool {
		return !slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Op == remove && disk.Contains(dir, s.Path) })
	}))
	p.Manifest.CreatedDirs = slices.DeleteFunc(slices.Clone(p.old.CreatedDirs), func(dir string) bool { return p.plans(removeDir, dir) })
	if err := p.updateGuards(); err != nil || !p.old.Whole() {
		return err
	}
	return p.record()
}
