package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
	"ccx/manifests"
)

// settingsFiles lists the files of all of a client's config roots, each once, with what the old manifest knows of them.
func (p *planner) settingsFiles(client agent.Client, extraRoots []string) []manifests.Settings {
	roots, _ := client.Roots(p.host, p.old.RootsOf(client))
	known := p.old.SettingsOf(client)
	var files []manifests.Settings
	for _, root := range append(roots, extraRoots...) {
		path := client.UserSettings(root)
		i := slices.IndexFunc(files, settingsAt(path))
		if i < 0 {
			i = len(files)
			files = append(files, manifests.Settings{Path: path})
			if j := slices.IndexFunc(known, settingsAt(path)); j >= 0 {
				files[i].Before = known[j].Before
			}
		}
		if !slices.Contains(files[i].Roots, root) {
			files[i].Roots = append(files[i].Roots, root)
		}
	}
	// In an order that does not depend on the environment, so that a second run changes nothing.
	slices.SortFunc(files, func(a, b manifests.Settings) int { return cmp.Compare(a.Path, b.Path) })
	for _, file := range files {
		slices.Sort(file.Roots)
	}
	return files
}

// wireAll plans ccx's entries into every config root of the default client.
func (p *planner) wireAll(extraRoots []string) error {
	p.Manifest.Settings = p.settingsFiles(clients.Default, extraRoots)
	if len(p.Manifest.Settings) == 0 {
		return hint.With(errors.New("cannot tell where Claude Code's settings are"), "set HOME, or pass --config-dir DIR")
	}
	p.Manifest.LeftOut = p.old.LeftOut
	if program := clients.Default.Program("", p.host.Env); program.Version != nil {
		p.Manifest.LeftOut = clients.Default.UnknownEvents(program)
		if len(p.Manifest.LeftOut) > 0 && !slices.Equal(p.Manifest.LeftOut, p.old.LeftOut) {
			p.note("Client %s does not know the event %s, so that is not wired. Install again once you have updated it.",
				program.Version, text.List(p.Manifest.LeftOut))
		}
	}
	p.Manifest.RecordEntries(p.home.Binary())
	for _, root := range extraRoots {
		if !disk.Exists(root) {
			p.warn("%s did not exist, and is made a config root", root)
		}
	}
	faults := p.wireClient(clients.Default)
	if len(faults) == len(p.Manifest.Settings) && !p.installed() {
		return faults[0] // a first install that can guard no session is not worth starting
	}
	p.Skipped = append(p.Skipped, faults...)
	return nil
}

// wireClient plans ccx's entries into the files that the new manifest lists for a client, and out of those that it has dropped.
func (p *planner) wireClient(client agent.Client) (faults []error) {
	files := p.Manifest.SettingsOf(client)
	for i := range files {
		if err := p.wire(client, &files[i]); err != nil {
			faults = append(faults, err)
		}
	}
	for _, old := range slices.Concat(p.old.SettingsOf(client), p.pending.Previous.SettingsOf(client)) {
		if !slices.ContainsFunc(files, settingsAt(old.Path)) && !p.plans(update, old.Path) && !p.plans(remove, old.Path) {
			p.unwire(client, old)
		}
	}
	return faults
}

// unwireClient plans to take ccx's entries out of every file of a client's, and reports whether none will be left.
func (p *planner) unwireClient(client agent.Client) (clean bool) {
	files := slices.Concat(p.old.SettingsOf(client), p.pending.Previous.SettingsOf(client), p.settingsFiles(client, nil))
	clean = true
	for i, file := range files {
		if !slices.ContainsFunc(files[:i], settingsAt(file.Path)) {
			clean = p.unwire(client, file) && clean
		}
	}
	return clean
}

// recorded is what the old manifest knows of a settings file.
func (p *planner) recorded(client agent.Client, file manifests.Settings) agent.WiredFile {
	return agent.WiredFile{
		Path: file.Path, Roots: file.Roots, Recorded: slices.ContainsFunc(p.old.SettingsOf(client), settingsAt(file.Path)),
		Absent: file.Before.Absent, Placeholders: file.Before.Placeholders,
	}
}

// planSideEffects saves an edited file before a change replaces it, and passes on any warning.
func (p *planner) planSideEffects(path string, change agent.Rewrite) {
	if change.Edited {
		p.note("%s had been edited, and is saved as %s.", path, p.keep(p.home.EditedBackups(), path, change.Old))
	}
	if change.Warning != "" {
		p.warn("%s: %s", path, change.Warning)
	}
}

func (p *planner) wire(client agent.Client, file *manifests.Settings) error {
	change, err := client.Wire(p.recorded(client, *file), p.Manifest.WiringOf(client, p.home), p.host.Env)
	for _, other := range change.Others {
		p.warnOf(text.Run(file.Path+" also starts the ccx of another home; if one is enough, run: ", text.Program(other)+" uninstall"))
	}
	if change.Silenced != nil {
		p.Skipped = append(p.Skipped, change.Silenced)
	}
	if err != nil {
		return hint.Default(err, "ccx left the file alone; correct it, then run install again")
	}
	if !change.Needed {
		return nil
	}
	old, err := writable(file.Path, change.Old)
	if err != nil {
		return err
	}
	p.planSideEffects(file.Path, change)
	file.Before = manifests.Before{Absent: change.Absent, Placeholders: change.Placeholders}
	if !change.Absent {
		file.Before.SHA256, file.Before.Mode = disk.Sum(change.Base), manifests.Mode(old.mode)
		file.Before.Backup = p.keep(p.home.SettingsBackups(), file.Path, change.Base)
	}
	p.rewrite(file.Path, old, change.New)
	return nil
}

// unwire plans to take ccx's entries out of a file, and reports whether none will be left.
func (p *planner) unwire(client agent.Client, file manifests.Settings) bool {
	change, err := client.Unwire(p.recorded(client, file), p.home.Binary())
	if err != nil {
		next := "correct the file, then run uninstall again"
		if file.Before.Backup != "" {
			next += "; it is saved as it was before ccx in " + file.Before.Backup
		}
		p.skip(fmt.Errorf("cannot take ccx's entry out: %w", err), next)
		return false
	}
	for _, other := range change.Others {
		next := text.Run("to remove that too, run: ", text.Program(other)+" uninstall")
		p.skipWith(fmt.Errorf("%s also starts the ccx of another home, whose guards stay on", file.Path), next)
	}
	if !change.Needed {
		return true
	}
	old, err := writable(file.Path, change.Old)
	if err != nil {
		p.Skipped = append(p.Skipped, err)
		return false
	}
	p.planSideEffects(file.Path, change)
	p.reloading = p.reloading || change.StillNeeded
	if change.Absent {
		p.Steps = append(p.Steps, Step{Op: remove, Path: file.Path, kind: settingsFile, old: old, shared: true})
	} else {
		p.rewrite(file.Path, old, change.New)
	}
	return true
}

// writable returns the state of a settings file whose bytes were read as data, unless it is read-only.
func writable(path string, data []byte) (content, error) {
	old, err := readContent(path)
	if err == nil && old.exists && old.mode&0o200 == 0 {
		err = fmt.Errorf("left %s alone, because it is read-only", path)
	}
	if err = cmp.Or(err, disk.Writable(path)); err != nil {
		return old, hint.With(err, "make it writable, then run the same command again")
	}
	old.data = data // what the plan was made from, should the file have changed since
	return old, nil
}

func (p *planner) rewrite(path string, old content, data []byte) {
	if !bytes.Equal(old.data, data) {
		if disk.HasOtherNames(path) {
			p.warn("%s is hard-linked, and the link ends here, since the file is replaced in one step; a symlink would last", path)
		}
		p.write(settingsFile, path, old, data, cmp.Or(old.mode, 0o600))
	}
}
