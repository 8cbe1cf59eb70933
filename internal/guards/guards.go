// Package guards is the one small file that every hook reads: which
// repositories are governed and which rules are on. Deleting it is the kill switch.
package guards

import (
	"fmt"
	"slices"

	"ccx/internal/disk"
	"ccx/internal/hint"
	"ccx/internal/home"
	"ccx/internal/repo"
	"ccx/internal/rules"
	"ccx/internal/text"
)

// Schema is the version of the file's format.
const Schema = 1

// Guards is the file's content. Install derives it from the manifest.
type Guards struct {
	Schema       int         `json:"schema"`
	Rules        []rules.ID  `json:"rules"`
	Repositories repo.Clones `json:"repositories"`
	Version      string      `json:"version"` // serves to rebuild a manifest that is lost
	FailClosed   bool        `json:"failClosed"`
	ConfigRoots  []string    `json:"configRoots"`
}

// Enabled lists the rows of this release's table that are on.
func (g Guards) Enabled() rules.Set {
	return rules.Table.Where(func(r rules.Rule) bool { return slices.Contains(g.Rules, r.ID) })
}

// Load reads the file. on is false when there is none, and so no guard is on.
func Load(dir home.Dir) (g Guards, on bool, err error) {
	g, err = read(dir.Guards())
	switch {
	case disk.Absent(err):
		return Guards{}, false, nil
	case err == nil && g.Schema > Schema:
		err = fmt.Errorf("%s has format %d, and this ccx reads up to %d", dir.Guards(), g.Schema, Schema)
	case err == nil && len(g.Rules) == 0:
		err = fmt.Errorf("%s lists no rules", dir.Guards())
	}
	if err != nil {
		return Guards{}, false, hint.With(err, "a person can repair it with: "+text.Shell(dir.Binary())+" install --refresh")
	}
	return g, true, nil
}
