package gemini

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"

	"ccx/internal/agent/adapter"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
)

const projectSettings = ".gemini/" + settingsFile

// switches is the part of a settings file that decides whether hooks run.
type switches struct {
	HooksConfig struct {
		Enabled  *bool
		Disabled []string
	}
	Security struct{ FolderTrust struct{ Enabled *bool } }
}

func trustFile(root string, env host.Env) string {
	return cmp.Or(env.Get("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(root, "trustedFolders.json"))
}

func systemSettings(env host.Env) string {
	dir := "/etc/gemini-cli"
	if runtime.GOOS == "darwin" {
		dir = "/Library/Application Support/GeminiCli"
	}
	return cmp.Or(env.Get("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), filepath.Join(dir, settingsFile))
}

func checkUser(v adapter.View) []report.Check {
	return slices.Concat(checkSwitches(v, report.CheckSettings, v.File), checkSwitches(v, report.CheckSettings, systemSettings(v.Env)))
}

func checkSwitches(v adapter.View, id report.ID, path string) []report.Check {
	r, config := report.Row(report.Wired, id, path), adapter.ReadJSON[switches](v, path).HooksConfig
	isDisabled := func(e adapter.Entry) bool { return slices.Contains(config.Disabled, e.Command) }
	switch {
	case adapter.IsFalse(config.Enabled):
		return []report.Check{r.Is(report.Off, "hooksConfig.enabled is false, so Gemini runs no hook", "remove that key from "+path)}
	case len(config.Disabled) > 0 && slices.ContainsFunc(adapter.OwnEntries(v.Content(), v.Target), isDisabled):
		return []report.Check{r.Is(report.Off, "hooksConfig.disabled names a hook of ccx's", "take it out of that list in "+path)}
	}
	return nil
}

// checkProject does not ask that a linked worktree be trusted: Gemini asks about it when a session starts there, if one ever does.
func checkProject(v adapter.View, dir string) []report.Check {
	checks := checkSwitches(v, report.CheckOverride, filepath.Join(dir, filepath.FromSlash(projectSettings)))
	r := report.Row(report.Wired, report.CheckTrust, dir)
	switch trusted, decided := trustOf(v, dir); {
	case trusted:
	case decided:
		checks = append(checks, r.Is(report.Off, "Gemini does not trust "+dir+", so it runs no hook there",
			"start gemini there, and trust the folder under /permissions"))
	case slices.Contains(v.Primaries, dir):
		checks = append(checks, r.Is(report.Off, "Gemini runs no hook in "+dir+" until you trust that folder",
			"start gemini there, and trust the folder when it asks"))
	}
	return checks
}

// trustOf goes by the longest rule that covers a folder.
func trustOf(v adapter.View, dir string) (trusted, decided bool) {
	switch byVariable := v.Env.Get("GEMINI_CLI_TRUST_WORKSPACE"); {
	case byVariable == "false" || v.Env.Get("GEMINI_RESTRICTED_MODE") == "true":
		return false, true
	case byVariable == "true":
		return true, true
	}
	asks := func(path string) *bool { return adapter.ReadJSON[switches](v, path).Security.FolderTrust.Enabled }
	if adapter.IsFalse(cmp.Or(asks(systemSettings(v.Env)), asks(v.File))) {
		return true, true
	}
	longest := ""
	for path, level := range adapter.ReadJSON[map[string]string](v, trustFile(v.Root, v.Env)) {
		covers := path
		if level == "TRUST_PARENT" {
			covers = filepath.Dir(path)
		}
		if len(path) > len(longest) && disk.Contains(disk.Resolve(covers), dir) {
			longest, trusted = path, level == "TRUST_FOLDER" || level == "TRUST_PARENT"
		}
	}
	return trusted, longest != ""
}
