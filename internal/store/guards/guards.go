// Package guards is the one small file that every hook reads: which
// repositories are governed and which rules are on. Deleting it is the kill switch.
package guards

import (
	"fmt"

	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/store/approved"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
)

// Schema is the version of the file's format.
const Schema = 1

// Guards is the file's content. Install derives it from the manifest.
type Guards struct {
	Schema       int             `json:"schema"`
	Rules        []policy.RuleID `json:"rules"`
	Repositories repo.Clones     `json:"repositories"`
	Version      string          `json:"version"` // serves to rebuild a manifest that is lost
	FailClosed   bool            `json:"failClosed"`
	ConfigRoots  []string        `json:"configRoots"`
	// Agents has the config roots of each further client that is wired, by its name.
	Agents map[string][]string `json:"agents,omitempty"`
	// OffIn has the rules that a person has turned off in one repository, by its common dir.
	OffIn map[string][]policy.RuleID `json:"offIn,omitempty"`
	// ProjectHooks has the approved hooks of each repository, by its common dir.
	ProjectHooks map[string]approved.Hooks `json:"projectHooks,omitempty"`
}

// Load reads the file. on is false when there is none, and so no guard is on.
func Load(dir home.Dir) (g Guards, on bool, err error) {
	g, err = jsonfile.Read[Guards](dir.Guards())
	switch {
	case disk.Absent(err):
		return Guards{}, false, nil
	case err == nil && g.Schema > Schema:
		err = fmt.Errorf("%s has format %d, and this ccx reads up to %d", dir.Guards(), g.Schema, Schema)
	case err == nil && len(g.Rules) == 0:
		err = fmt.Errorf("%s lists no rules", dir.Guards())
	}
	if err != nil {
		return Guards{}, false, hint.Run(err, "a person can repair it with: ", text.Program(dir.Binary())+" install --refresh")
	}
	return g, true, nil
}
