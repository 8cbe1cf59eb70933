// Package home finds the ccx home and names the files in it.
package home

import (
	"errors"
	"path/filepath"
	"runtime"
	"slices"

	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
)

// Dir is the resolved path of a ccx home.
type Dir string

// Find returns the home that this process works on. The installed copy of ccx finds it
// from its own path, since editors start hooks with a bare environment.
func Find(h host.Host) (Dir, error) {
	own := Dir(filepath.Dir(filepath.Dir(h.Executable)))
	records := []string{own.Guards(), own.ManifestCopy(), own.Journal()}
	if disk.Same(own.Binary(), h.Executable) && slices.ContainsFunc(records, disk.Exists) {
		return own, nil
	}
	if dir := h.Env.Get("CCX_HOME"); dir != "" {
		return Dir(h.Abs(dir)), nil
	}
	bases := []string{h.Env.Get("XDG_DATA_HOME")}
	if runtime.GOOS == "windows" {
		bases = append(bases, h.Env.Get("LOCALAPPDATA"))
	}
	for _, base := range append(bases, filepath.Join(h.Env.UserHome(), ".local", "share")) {
		if filepath.IsAbs(base) {
			return Dir(disk.Resolve(filepath.Join(base, "ccx"))), nil
		}
	}
	return "", hint.With(errors.New("cannot tell where the ccx home is"), "set HOME or CCX_HOME")
}

// Binary is the installed copy of ccx, which every hook starts.
func (d Dir) Binary() string {
	if runtime.GOOS == "windows" {
		return d.join("bin", "ccx.exe")
	}
	return d.join("bin", "ccx")
}

// Leftovers lists the earlier copies that Windows would not delete, because they were running.
func (d Dir) Leftovers() []string { return disk.Leftovers(d.join("bin")) }

// Shim is the installed script for a git hook.
func (d Dir) Shim(hook string) string { return d.join("shims", hook) }

// ProjectHooks holds the approved copies of projects' scripts.
func (d Dir) ProjectHooks() string { return d.join("hooks") }

// Wanted exists while some project has a hook at an event at which the shims often do not start ccx. They have this path too.
func (d Dir) Wanted(hook string) string { return d.join("hooks", "on-"+hook) }

// Manifest is the record of what is installed.
func (d Dir) Manifest() string { return d.join("manifest.json") }

// ManifestCopy stands in for a manifest that is lost or corrupt.
func (d Dir) ManifestCopy() string { return d.join("backups", "manifest.bak") }

// Guards is the file that hooks read. Without it every guard is off.
func (d Dir) Guards() string { return d.join("guards.json") }

// SettingsBackups holds each settings file as it was without ccx, until uninstall.
func (d Dir) SettingsBackups() string { return d.join("backups", "settings") }

// EditedBackups holds edited files of ours that install replaced, until a purge.
func (d Dir) EditedBackups() string { return d.join("backups", "edited") }

// Trace is the log of opt-outs, downgrades and uninstalls.
func (d Dir) Trace() string { return d.join("logs", "trace.jsonl") }

// Receipts is the log of what the hooks decided.
func (d Dir) Receipts() string { return d.join("logs", "receipts.jsonl") }

// Tokens is the user's own list of words that must not be pushed. ccx never writes or removes it.
func (d Dir) Tokens() string { return d.join("private-tokens.txt") }

// Marks is the folder of what one run of a hook tells a later one.
func (d Dir) Marks() string { return d.join("marks") }

// Snapshots holds what primaries were before the calls that are being watched.
func (d Dir) Snapshots() string { return d.join("snapshots") }

// SnapshotFiles holds the content of their uncommitted files.
func (d Dir) SnapshotFiles() string { return d.join("snapshots", "files") }

// Journal exists from an install's or uninstall's first change to its last.
func (d Dir) Journal() string { return d.join("journal.json") }

// Lock exists while an install or uninstall runs.
func (d Dir) Lock() string { return d.join("install.lock") }

// Folders lists the home and every folder that ccx makes in it, parents first.
func (d Dir) Folders() []string {
	return []string{
		string(d), d.join("bin"), d.join("shims"), d.join("logs"), d.Marks(), d.Snapshots(), d.SnapshotFiles(),
		d.join("backups"), d.SettingsBackups(), d.EditedBackups(), d.ProjectHooks(),
	}
}

func (d Dir) join(parts ...string) string {
	return filepath.Join(string(d), filepath.Join(parts...))
}
