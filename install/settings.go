package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"ccx/internal/client"
	"ccx/internal/disk"
	"ccx/internal/hint"
	"ccx/internal/settings"
	"ccx/internal/text"
	"ccx/manifests"
	"ccx/shims"
)

// settingsFiles lists the files of all config roots, each once, with what the old manifest knows of them.
func (p *planner) settingsFiles(extraRoots []string) []manifests.Settings {
	roots, _ := client.Roots(p.host, p.old.Roots())
	var files []manifests.Settings
	for _, root := range append(roots, extraRoots...) {
		path := client.UserSettings(root)
		i := slices.IndexFunc(files, settingsAt(path))
		if i < 0 {
			i = len(files)
			files = append(files, manifests.Settings{Path: path})
			if j := slices.IndexFunc(p.old.Settings, settingsAt(path)); j >= 0 {
				files[i].Before = p.old.Settings[j].Before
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

// wireAll plans ccx's entries into every config root.
func (p *planner) wireAll(extraRoots []string) error {
	p.Manifest.Settings = p.settingsFiles(extraRoots)
	if len(p.Manifest.Settings) == 0 {
		return hint.With(errors.New("cannot tell where Claude Code's settings are"), "set HOME, or pass --config-dir DIR")
	}
	p.Manifest.Entries = shims.Entries(p.home.Binary(), p.Manifest.Enabled(), p.Manifest.FailClosed)
	for _, root := range extraRoots {
		if !disk.Exists(root) {
			p.warn("%s did not exist, and is made a config root", root)
		}
	}
	var faults []error
	for i := range p.Manifest.Settings {
		if err := p.wire(&p.Manifest.Settings[i]); err != nil {
			faults = append(faults, err)
		}
	}
	if len(faults) == len(p.Manifest.Settings) && !p.installed() {
		return faults[0] // a first install that can guard no session is not worth starting
	}
	p.Skipped = append(p.Skipped, faults...)
	for _, old := range slices.Concat(p.old.Settings, p.pending.Previous.Settings) {
		if !slices.ContainsFunc(p.Manifest.Settings, settingsAt(old.Path)) &&
			!p.plans(update, old.Path) && !p.plans(remove, old.Path) {
			p.unwire(old)
		}
	}
	return nil
}

func (p *planner) wire(file *manifests.Settings) error {
	const next = "ccx left the file alone; correct it, then run install again"
	doc, data, err := settings.Load(file.Path)
	if err != nil {
		return hint.With(fmt.Errorf("the client cannot load its settings: %w", err), next)
	}
	for _, other := range shims.Others(doc.Entries(), p.home.Binary()) {
		p.warn("%s also starts the ccx of another home; if one is enough, run: %s uninstall", file.Path, text.Shell(other))
	}
	if off, _ := doc.DisableAllHooks(); off {
		p.skip(fmt.Errorf("%s has disableAllHooks, so no tool-call rule is enforced there", file.Path), "remove that key")
	}
	flaw, live := doc.Flaw(), doc.Owned(shims.Owns(p.home.Binary()))
	otherPosture := func(e settings.Entry) bool {
		return e.Event.CanRefuse() && (e.OnFailure == settings.Block) != p.Manifest.FailClosed
	}
	if len(settings.Compare(p.Manifest.Entries, live)) == 0 && !slices.ContainsFunc(live, otherPosture) && !p.voids(flaw) {
		return nil
	}

	if obstacle := doc.Obstacle(p.Manifest.Entries); obstacle != nil {
		return hint.With(fmt.Errorf("cannot add ccx's entry to %s, %w", file.Path, obstacle), next)
	}

	// Repairing is removing, then adding as if for the first time.
	doc.Remove(shims.Owns(p.home.Binary()), file.Before.Placeholders)
	absent := !disk.Exists(file.Path) || file.Before.Absent && doc.Blank()
	base := doc.Bytes()
	if absent {
		base = []byte("\n")
	}
	if doc, err = settings.Parse(base); err != nil {
		return err
	}
	if rest := doc.Flaw(); p.voids(rest) { // a flaw in ccx's own entry has gone with it
		return hint.With(fmt.Errorf("the client ignores %s, %w", file.Path, cmp.Or(flaw, rest)), next)
	}
	old, err := writable(file.Path, data)
	if err != nil {
		return err
	}
	file.Before = manifests.Before{Absent: absent, Placeholders: doc.Add(p.Manifest.Entries)}
	if !absent {
		file.Before.SHA256, file.Before.Mode = disk.Sum(base), manifests.Mode(old.mode)
		file.Before.Backup = p.keep(p.home.SettingsBackups(), file.Path, base)
	}
	p.rewrite(file.Path, old, doc.Bytes())
	return nil
}

func (p *planner) voids(flaw *settings.Flaw) bool {
	return flaw != nil && flaw.Certain(func() client.Program { return client.Find(p.host.Env) })
}

// unwire plans to take ccx's entries out of a file, and reports whether none will be left.
func (p *planner) unwire(file manifests.Settings) bool {
	doc, data, err := settings.Load(file.Path)
	if err != nil {
		// Without its zero bytes, UTF-16 reads as ASCII.
		mentioned := bytes.Contains(bytes.ReplaceAll(data, []byte{0}, nil), []byte(shims.Gate))
		recorded := slices.ContainsFunc(p.old.Settings, settingsAt(file.Path))
		if !mentioned && (!recorded || !errors.Is(err, fs.ErrPermission)) {
			return true
		}
		next := "correct the file, then run uninstall again"
		if file.Before.Backup != "" {
			next += "; it is saved as it was before ccx in " + file.Before.Backup
		}
		p.skip(fmt.Errorf("cannot take ccx's entry out: %w", err), next)
		return false
	}
	for _, other := range shims.Others(doc.Entries(), p.home.Binary()) {
		next := "to remove that too, run: " + text.Shell(other) + " uninstall"
		p.skip(fmt.Errorf("%s also starts the ccx of another home, whose guards stay on", file.Path), next)
	}
	ours := shims.Owns(p.home.Binary())
	blocks := slices.ContainsFunc(doc.Owned(ours), func(e settings.Entry) bool { return e.OnFailure == settings.Block })
	if !doc.Remove(ours, file.Before.Placeholders) {
		return true
	}
	old, err := writable(file.Path, data)
	if err != nil {
		p.Skipped = append(p.Skipped, err)
		return false
	}
	p.reloading = p.reloading || blocks && slices.ContainsFunc(file.Roots, client.HasSessions)
	if file.Before.Absent && doc.Blank() {
		p.Steps = append(p.Steps, Step{Op: remove, Path: file.Path, What: "settings", old: old, shared: true})
	} else {
		p.rewrite(file.Path, old, doc.Bytes())
	}
	return true
}

// writable returns the state of a settings file whose bytes were read as data, unless it is read-only.
func writable(path string, data []byte) (content, error) {
	old, err := look(path)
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
		p.write("settings", path, old, data, cmp.Or(old.mode, 0o600))
	}
}
