package manifests

import (
	"maps"
	"slices"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/store/guards"
	"ccx/internal/store/home"
)

// Clients lists the clients that are wired, the default one first.
func (m Manifest) Clients() []agent.Client {
	return slices.DeleteFunc(slices.Clone(clients.All), func(client agent.Client) bool { return !m.Wires(client) })
}

// OptionalClients lists the wired clients other than the default one.
func (m Manifest) OptionalClients() []agent.Client { return m.Clients()[1:] }

// Wires reports whether a client is wired.
func (m Manifest) Wires(client agent.Client) bool {
	return clients.IsDefault(client) || len(m.SettingsOf(client)) > 0
}

// SettingsOf lists the files that have ccx's entries for a client.
func (m Manifest) SettingsOf(client agent.Client) []Settings {
	if clients.IsDefault(client) {
		return m.Settings
	}
	return m.Agents[client.Name()]
}

// SetSettings replaces that list. It does not change a copy of the manifest.
func (m *Manifest) SetSettings(client agent.Client, files []Settings) {
	if clients.IsDefault(client) {
		m.Settings = files
		return
	}
	agents := map[agent.Name][]Settings{}
	maps.Copy(agents, m.Agents)
	if agents[client.Name()] = files; len(files) == 0 {
		delete(agents, client.Name())
	}
	m.Agents = agents
}

// RootsOf lists a client's config roots that were wired.
func (m Manifest) RootsOf(client agent.Client) []string { return rootsOf(m.SettingsOf(client)) }

func rootsOf(files []Settings) (roots []string) {
	for _, file := range files {
		roots = append(roots, file.Roots...)
	}
	return roots
}

// WiringOf is what the enabled rules need of one client, to start the ccx of a home.
func (m Manifest) WiringOf(client agent.Client, dir home.Dir) agent.Wiring {
	wiring := m.Wiring(dir.Binary())
	wiring.Roots, wiring.Guards, wiring.Primaries = m.RootsOf(client), dir.Guards(), m.guards().Repositories.Primaries()
	return wiring
}

// recoverSettings pieces the list of wired files together from what the hooks read.
func (m *Manifest) recoverSettings(live guards.Guards) {
	for _, client := range clients.All {
		for _, root := range clients.WiredRoots(client, live) {
			m.SetSettings(client, append(m.SettingsOf(client), Settings{Path: client.UserSettings(root), Roots: []string{root}}))
		}
	}
}
