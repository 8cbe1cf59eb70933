package manifests

import (
	"fmt"
	"time"

	"ccx/internal/agent"
	"ccx/internal/rules"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
)

// Wishes are the options that a person gives to an install. Whatever they leave out stays as it is.
type Wishes struct {
	Repos          []string   `json:"repos,omitempty"` // resolved, as ConfigDirs are
	ConfigDirs     []string   `json:"configDirs,omitempty"`
	Disable        []rules.ID `json:"disable,omitempty"`
	Enable         []rules.ID `json:"enable,omitempty"`
	Reason         string     `json:"reason,omitempty"`
	FailClosed     *bool      `json:"failClosed,omitempty"`
	AllowDowngrade bool       `json:"-"`
	// AddLines lets ccx add its line to the hook scripts of Repos or, if that is empty, of every governed repository.
	AddLines bool `json:"addLines,omitempty"`
	// Agents are further clients to wire.
	Agents []agent.Name `json:"agents,omitempty"`
	// Local are the choices that are made for one repository only.
	Local []LocalWish `json:"local,omitempty"`
}

// LocalWish turns a rule off in one repository, or undoes that.
type LocalWish struct {
	Repo string   `json:"repo"` // a resolved path in it
	Rule rules.ID `json:"rule"`
	Kind Kind     `json:"event"` // Disable or Enable
}

// The values of a journal's Verb.
const (
	VerbInstall   = "install"
	VerbUninstall = "uninstall"
)

// Journal is written before a run's first change and deleted after its last, so one that is there marks a run that did not end.
type Journal struct {
	Schema  int       `json:"schema"`
	Verb    string    `json:"verb"` // VerbInstall or VerbUninstall
	Started time.Time `json:"started"`
	Wishes  Wishes    `json:"wishes,omitzero"`
	Release string    `json:"release,omitempty"` // the one repository that an uninstall is to let go
	// Unwire has the clients that an uninstall is to let go, if it is not to remove everything.
	Unwire []agent.Name `json:"unwire,omitempty"`
	// Previous is the manifest from before the run, of which some may still be in place.
	Previous    Manifest `json:"previous,omitzero"`
	CreatedDirs []string `json:"createdDirs,omitempty"`
	// Folders are those that it writes in, where a temporary file may be left.
	Folders []string `json:"folders,omitempty"`
}

// LoadJournal returns the journal of a run that did not end. One that cannot be read still says that much.
func LoadJournal(dir home.Dir) (j Journal, found bool, err error) {
	j, err = jsonfile.Read[Journal](dir.Journal())
	switch {
	case disk.Absent(err):
		return Journal{}, false, nil
	case j.Schema > schema:
		return Journal{}, true, fmt.Errorf("%s has format %d, %w", dir.Journal(), j.Schema, ErrNewer)
	case err != nil || j.Verb != VerbUninstall:
		j.Verb = VerbInstall
	}
	return j, true, nil
}

// Bytes is the journal as it is stored.
func (j Journal) Bytes() []byte {
	j.Schema = schema
	return jsonfile.Marshal(j, "  ")
}
