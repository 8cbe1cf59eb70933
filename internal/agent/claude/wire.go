package claude

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/protocol"
	"ccx/internal/agent/claude/release"
	"ccx/internal/agent/claude/settings"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
)

// Roots implements agent.Configuration.
func (Client) Roots(h host.Host, wired []string) ([]string, []report.RejectedRoot) {
	return settings.Roots(h, wired)
}

// UserSettings implements agent.Configuration.
func (Client) UserSettings(root string) string { return settings.UserSettings(root) }

// ProjectSettings implements agent.Configuration.
func (Client) ProjectSettings(dir string) []string { return settings.ProjectSettings(dir) }

// ManagedDir implements agent.Default.
func (Client) ManagedDir(env host.Env) string { return settings.ManagedDir(env) }

// Wire implements agent.Configuration.
func (Client) Wire(file agent.WiredFile, w agent.Wiring, env host.Env) (r agent.Rewrite, err error) {
	doc, data, err := settings.Load(file.Path)
	if err != nil {
		return r, fmt.Errorf("the client cannot load its settings: %w", err)
	}
	r.Old, r.Others = data, Others(doc.Entries(), w.Binary)
	if off, _ := doc.DisableAllHooks(); off {
		r.Silenced = hint.With(fmt.Errorf("%s has disableAllHooks, so no tool-call rule is enforced there", file.Path), "remove that key")
	}
	voids := func(flaw *settings.Flaw) bool {
		return flaw != nil && flaw.Certain(func() agent.Program { return release.Find(env) })
	}
	otherPosture := func(e settings.Entry) bool {
		return protocol.CanRefuse(e.Event) && (e.OnFailure == settings.Block) != w.FailClosed
	}
	wanted, flaw, live := Entries(w), doc.Flaw(), doc.Owned(Owns(w.Binary))
	if len(settings.Compare(wanted, live)) == 0 && !slices.ContainsFunc(live, otherPosture) && !voids(flaw) {
		return r, nil
	}
	if obstacle := doc.Obstacle(wanted); obstacle != nil {
		return r, fmt.Errorf("cannot add ccx's entry to %s, %w", file.Path, obstacle)
	}

	// Repairing is removing, then adding as if for the first time.
	doc.Remove(Owns(w.Binary), file.Placeholders)
	r.Base, r.Absent = doc.Bytes(), !disk.Exists(file.Path) || file.Absent && doc.Blank()
	if r.Absent {
		r.Base = []byte("\n")
	}
	if doc, err = settings.Parse(r.Base); err != nil {
		return r, err
	}
	if rest := doc.Flaw(); voids(rest) { // a flaw in ccx's own entry has gone with it
		return r, fmt.Errorf("the client ignores %s, %w", file.Path, cmp.Or(flaw, rest))
	}
	r.Placeholders = doc.Add(wanted)
	r.Needed, r.New = true, doc.Bytes()
	return r, nil
}

// Unwire implements agent.Configuration. A file that cannot be loaded is an error only if it may hold an entry.
func (Client) Unwire(file agent.WiredFile, binary string) (r agent.Rewrite, err error) {
	doc, data, err := settings.Load(file.Path)
	if err != nil {
		// Without its zero bytes, UTF-16 reads as ASCII.
		mentioned := bytes.Contains(bytes.ReplaceAll(data, []byte{0}, nil), []byte(callHook.Name))
		if mentioned || file.Recorded && errors.Is(err, fs.ErrPermission) {
			return r, err
		}
		return r, nil
	}
	blocks := slices.ContainsFunc(doc.Owned(Owns(binary)), func(e settings.Entry) bool { return e.OnFailure == settings.Block })
	r.Old, r.Others = data, Others(doc.Entries(), binary)
	r.StillNeeded = blocks && slices.ContainsFunc(file.Roots, settings.HasSessions)
	r.Needed = doc.Remove(Owns(binary), file.Placeholders)
	r.New, r.Absent = doc.Bytes(), file.Absent && doc.Blank()
	return r, nil
}
