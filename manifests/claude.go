package manifests

import (
	"ccx/internal/agent"
	"ccx/internal/agent/claude"
	"ccx/internal/agent/claude/settings"
)

// entry is one of ccx's hooks in Claude Code's settings, as the manifest's format stores it.
type entry = settings.Entry

// client is the client that the manifest describes, with the entries that install wrote for it.
func (m Manifest) client() agent.Default { return claude.Client{Recorded: m.Entries} }

// RecordEntries sets Entries to those that start the ccx at binary.
func (m *Manifest) RecordEntries(binary string) { m.Entries = claude.Entries(m.Wiring(binary)) }
