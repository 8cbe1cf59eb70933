package gate

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/client"
	"ccx/internal/disk"
	"ccx/internal/effects"
	"ccx/internal/host"
	"ccx/internal/settings"
	"ccx/shims"
)

// scope is whose settings a file holds.
type scope int

const (
	user scope = iota // the only one that has ccx's entries
	project
	managed
)

const voids = "the client would then ignore the whole file, ccx's entries included: "

// Disarms judges a change to the client's settings by its result. What was wrong before is not the change's doing.
func (f facts) Disarms() (file, how string) {
	file, scope, ok := f.settingsFile()
	if !ok || f.Tree && !f.Takes() || f.Takes() && scope != user {
		return "", ""
	}
	result := f.Result.Read()
	switch {
	case result.Known() && len(result) <= argv.MaxSize:
	case scope == user && (result.Known() || !f.call.Tool.EditsFile()):
		return file, "ccx cannot tell beforehand whether its entries would survive"
	default:
		f.unsure(errors.New("what the settings would hold afterwards is only known when the call runs"))
		return "", ""
	}
	data, _ := disk.Read(file, argv.MaxSize) // what cannot be read holds nothing
	before := f.faults(data, scope)
	for _, fault := range f.faults([]byte(result), scope) {
		if !slices.Contains(before, fault) && (len(before) == 0 || !strings.HasPrefix(before[0], voids)) {
			return file, fault
		}
	}
	return "", ""
}

// settingsFile returns the settings that the effect reaches, if any.
func (f facts) settingsFile() (string, scope, bool) {
	for _, root := range f.Guards.ConfigRoots {
		named := filepath.Join(root, "settings.json")
		files := []string{named, f.resolve(named)}
		if files[1] != named { // taking away a link on the way loses the settings too
			files = append(files, filepath.Join(f.resolve(root), "settings.json"))
		}
		for _, file := range files {
			if disk.Same(f.Path, file) || f.Takes() && disk.Contains(f.Path, file) {
				return file, user, true
			}
		}
	}
	if !strings.HasSuffix(f.Path, ".json") {
		return "", 0, false
	}
	dir := filepath.Dir(filepath.Dir(f.Path))
	launchedThere := func(launch string) bool { return disk.IsAbs(launch) && disk.Same(f.resolve(launch), dir) }
	if slices.ContainsFunc(client.ProjectSettings(dir), func(file string) bool { return disk.Same(file, f.Path) }) {
		return f.Path, project, f.clone.CommonDir != "" || launchedThere(f.Env.Get("CLAUDE_PROJECT_DIR"))
	}
	return f.Path, managed, disk.Contains(f.resolve(client.ManagedDir(f.Env)), f.Path)
}

func (f facts) resolve(path string) string {
	return f.resolved.get(path, func() string { return disk.ResolveNear(f.Path, path) })
}

// faults lists the ways in which a settings file keeps ccx from working.
func (f facts) faults(data []byte, scope scope) (faults []string) {
	doc, err := settings.Parse(data)
	if err == nil {
		if flaw := doc.Flaw(); flaw != nil && flaw.Certain(func() client.Program { return client.Find(f.Env) }) {
			err = flaw
		}
	}
	if err != nil && scope == user {
		return []string{voids + err.Error()}
	} else if err != nil {
		return nil
	}
	wanted := shims.Entries(f.Home.Binary(), f.Guards.Enabled(), f.Guards.FailClosed)
	drifts := settings.Shadows(wanted, doc.Entries())
	if scope == user {
		drifts = settings.Compare(wanted, doc.Owned(shims.Owns(f.Home.Binary())))
	}
	for _, drift := range drifts {
		if drift.Kind == settings.Stray {
			continue
		}
		for _, tool := range drift.Tools {
			if drift.Event.CanRefuse() {
				faults = append(faults, "ccx's "+string(drift.Event)+" hook could then no longer stop "+string(tool))
			} else {
				faults = append(faults, "ccx's "+string(drift.Event)+" hook would then no longer run as it must")
			}
		}
	}
	if off, _ := doc.DisableAllHooks(); off {
		faults = append(faults, "disableAllHooks would turn ccx's hooks off")
	}
	if key, only := doc.ManagedHooksOnly(); only && scope == managed {
		faults = append(faults, key+" would turn ccx's hooks off")
	}
	if name, set := client.SilencingVariable(doc.Env()); set {
		faults = append(faults, "env."+name+" would turn ccx's hooks off")
	}
	for _, pair := range doc.Env() {
		name, value, _ := argv.Word(pair).Cut("=")
		if name.HasPrefix("GIT_CONFIG_") && slices.ContainsFunc(value.Split("'= "), isHookKey) || name == host.DirectPush && value == "1" {
			faults = append(faults, "env."+string(name)+" would get round ccx's git hooks")
		}
	}
	return faults
}

func isHookKey(key argv.Word) bool { return effects.HookKey(key) != "" }
