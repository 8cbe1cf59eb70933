// Package manifests holds the record of what ccx installed, the trace of
// opt-outs, and the verifier that compares the record with the machine.
package manifests

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/Masterminds/semver/v3"

	"ccx/githooks"
	"ccx/internal/agent"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/rules"
	"ccx/internal/store/approved"
	"ccx/internal/store/exceptions"
	"ccx/internal/store/guards"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/jsonfile"
)

// schema is the version of the manifest's and the trace's format.
const schema = 1

// ErrNewer marks a manifest in a format that this release does not know.
var ErrNewer = errors.New("written by a newer ccx")

// Manifest is the state that install wants, and once written, the state that
// verify expects and uninstall takes away.
type Manifest struct {
	Schema       int                `json:"schema"`
	Version      string             `json:"version"` // empty when not known
	FailClosed   bool               `json:"failClosed"`
	Rules        rules.Set          `json:"rules"`
	Choices      map[rules.ID]Event `json:"choices,omitempty"` // the last enable or disable of each rule
	Files        []File             `json:"files"`
	Entries      []entry            `json:"entries"` // what each of Settings must hold
	Repositories []Repository       `json:"repositories"`
	Settings     []Settings         `json:"settings"`
	CreatedDirs  []string           `json:"createdDirs,omitempty"`
	// Agents is Settings for each further client that a person has chosen.
	Agents map[agent.Name][]Settings `json:"agents,omitempty"`
	// LeftOut has the events that are not wired, because the client did not know them.
	LeftOut []agent.EventName `json:"leftOut,omitempty"`
	// Lines are those that ccx has added to other people's hook scripts.
	Lines []githooks.AddedLine `json:"lines,omitempty"`
}

// Repository is a governed clone. Each of git's hooks starts ccx by a shim in Hooks, or from the clone's config.
type Repository struct {
	repo.Clone
	HooksDir    string     `json:"hooksDir,omitempty"`
	Hooks       []File     `json:"hooks"`
	ConfigHooks []git.Hook `json:"configHooks,omitempty"`
	// Off has the rules that a person has turned off here.
	Off map[rules.ID]Event `json:"off,omitempty"`
	// ProjectHooks has those of the project's own hooks that a person has approved.
	ProjectHooks approved.Hooks `json:"projectHooks,omitempty"`
}

// Settings is a user-scope settings file, which several config roots may link to.
type Settings struct {
	Path   string   `json:"path"`
	Roots  []string `json:"roots"`
	Before Before   `json:"before"`
}

// Before is a settings file as it was without ccx's entries.
type Before struct {
	Absent       bool               `json:"absent,omitempty"`
	SHA256       string             `json:"sha256,omitempty"`
	Mode         Mode               `json:"mode,omitempty"`
	Backup       string             `json:"backup,omitempty"`
	Placeholders agent.Placeholders `json:"placeholders,omitempty"`
}

// Load returns the best record that a home has, which is empty when nothing is
// installed. fault says what is wrong with manifest.json, if the record had to
// come from its copy or be pieced together from what the hooks read.
func Load(dir home.Dir) (m Manifest, fault error) {
	m, fault = read(dir.Manifest())
	// The copy is written first, so after an interruption it is the newer of the two.
	if spare, err := read(dir.ManifestCopy()); err == nil {
		if fault == nil && !bytes.Equal(m.Bytes(), spare.Bytes()) {
			fault = fmt.Errorf("%s has been edited, or an install was interrupted", dir.Manifest())
		}
		return spare, fault
	}
	if fault == nil {
		return m, nil
	}
	if disk.Absent(fault) && !disk.Exists(dir.Guards()) && !disk.Exists(dir.ManifestCopy()) {
		fault = nil
	}
	m = Manifest{Choices: map[rules.ID]Event{}}
	trace := readTrace(dir)
	for _, event := range trace {
		switch {
		case event.Rule != "" && event.Repository == "":
			m.Choices[event.Rule] = event
		case event.Kind == Uninstall && event.Repository == "":
			m.Choices, m.CreatedDirs = map[rules.ID]Event{}, event.CreatedDirs
		}
	}
	live, _, _ := guards.Load(dir)
	if _, err := semver.NewVersion(live.Version); err == nil {
		m.Version, m.FailClosed = live.Version, live.FailClosed
	}
	m.recoverSettings(live)
	for _, clone := range live.Repositories {
		record := Repository{Clone: clone, HooksDir: filepath.Join(clone.CommonDir, "hooks"), Off: map[rules.ID]Event{}}
		record.ProjectHooks = live.ProjectHooks[clone.CommonDir]
		for _, id := range live.OffIn[clone.CommonDir] {
			record.Off[id] = lastChoice(trace, id, clone)
		}
		m.Repositories = append(m.Repositories, record)
	}
	return m, fault
}

// lastChoice finds who turned a rule off in a clone, and why.
func lastChoice(trace []Event, id rules.ID, clone repo.Clone) Event {
	for _, event := range slices.Backward(trace) {
		if event.Kind == Disable && event.Rule == id && event.Repository == clone.Name() {
			return event
		}
	}
	return Event{Kind: Disable, Rule: id, Repository: clone.Name(), User: "someone"}
}

func read(path string) (Manifest, error) {
	// The format's number comes first: a newer format need not fit this one's types.
	header, err := jsonfile.Read[struct {
		Schema int `json:"schema"`
	}](path)
	if err != nil {
		return Manifest{}, err
	}
	if header.Schema > schema {
		return Manifest{}, fmt.Errorf("%s has format %d, %w", path, header.Schema, ErrNewer)
	}
	m, err := jsonfile.Read[Manifest](path)
	if err != nil {
		return Manifest{}, err
	}
	if _, err := semver.NewVersion(m.Version); err != nil || len(m.Rules) == 0 || len(m.Files) == 0 || len(m.Entries) == 0 {
		return Manifest{}, fmt.Errorf("%s lacks a version, rules, files or entries", path)
	}
	return m, nil
}

// Bytes is the manifest as it is stored.
func (m Manifest) Bytes() []byte {
	m.Schema = schema
	return jsonfile.Marshal(m, "  ")
}

// Whole reports whether the record is a manifest, rather than empty or pieced together.
func (m Manifest) Whole() bool { return len(m.Files) > 0 }

// Enabled lists the installed rules that are on.
func (m Manifest) Enabled() rules.Set {
	return m.Rules.Where(func(r rules.Rule) bool {
		choice, chosen := m.Choices[r.ID]
		return r.Default == rules.Always || chosen && choice.Kind == Enable || !chosen && r.Default == rules.On
	})
}

// EnabledIn is Enabled with a rule for each of a repository's own hooks.
func (m Manifest) EnabledIn(r Repository) rules.Set {
	return append(m.Enabled(), rules.OfProject(r.ProjectHooks)...)
}

// Wiring is what the enabled rules need of the client, to start the ccx at binary.
func (m Manifest) Wiring(binary string) agent.Wiring {
	wiring := m.Enabled().Wiring(binary, m.FailClosed)
	wiring.Roots, wiring.LeftOut = m.Roots(), m.LeftOut
	return wiring
}

// Guards is the content of the file that the hooks read.
func (m Manifest) Guards() []byte { return jsonfile.Marshal(m.guards(), "  ") }

func (m Manifest) guards() guards.Guards {
	g := guards.Guards{
		Schema: guards.Schema, Rules: m.Enabled().IDs(), Repositories: repo.Clones{},
		Version: m.Version, FailClosed: m.FailClosed, ConfigRoots: m.Roots(), OffIn: map[string][]rules.ID{},
		Agents: map[string][]string{}, ProjectHooks: map[string]approved.Hooks{},
	}
	for name, files := range m.Agents {
		g.Agents[string(name)] = rootsOf(files)
	}
	for _, r := range m.Repositories {
		g.Repositories = append(g.Repositories, r.Clone)
		if len(r.ProjectHooks) > 0 {
			g.ProjectHooks[r.CommonDir] = r.ProjectHooks
		}
		if len(r.Off) > 0 {
			g.OffIn[r.CommonDir] = slices.Sorted(maps.Keys(r.Off))
		}
	}
	return g
}

// Setting is what the hooks go by, if they are as the manifest says.
func (m Manifest) Setting(h host.Host, dir home.Dir) rules.Setting {
	return rules.Setting{Host: h, Home: dir, Logs: dir, Guards: m.guards(), Pauses: exceptions.Paused(dir, h.Now())}
}

// Roots lists the default client's config roots that were wired.
func (m Manifest) Roots() []string { return rootsOf(m.Settings) }

// Governing returns the position of the repository that a resolved path is in, or
// was in if it has vanished, or -1.
func (m Manifest) Governing(path string) int {
	named := func(r Repository) bool { return disk.Same(r.Name(), path) || disk.Same(r.CommonDir, path) }
	if i := slices.IndexFunc(m.Repositories, named); i >= 0 || !disk.Exists(path) {
		return i
	}
	checkout, _ := repo.Find(path)
	return slices.IndexFunc(m.Repositories, func(r Repository) bool { return disk.Same(r.CommonDir, checkout.CommonDir) })
}
