package copilot

import (
	"fmt"
	"path/filepath"

	"ccx/internal/agent/adapter"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

const userSettings = "settings.json"

// Copilot reads Claude Code's project settings too.
var projectFiles = []string{
	".github/copilot/settings.json", ".github/copilot/settings.local.json", ".claude/settings.json", ".claude/settings.local.json",
}

// switches is the part of a file that decides whether hooks run.
type switches struct {
	DisableAllHooks bool     // which does nothing in the user's settings
	DisabledHooks   []string // by hashes that only Copilot can work out
}

func checkUser(v adapter.View) (checks []report.Check) {
	if len(adapter.OwnEntries(v.Content(), v.Target)) == 0 {
		return nil
	}
	r := report.Row(report.Wired, report.CheckSettings, v.File)
	if file, flaw := adapter.Strictly[switches](v.Content()); flaw != nil {
		checks = append(checks, r.Is(report.Red, "Copilot ignores this whole file: "+flaw.Error(), "correct the file"))
	} else if file.DisableAllHooks {
		checks = append(checks, r.Is(report.Off, "disableAllHooks turns off ccx's hooks in Copilot", "remove that key"))
	}
	r.Subject = filepath.Join(v.Root, userSettings)
	if disabled := adapter.ReadJSON[switches](v, r.Subject).DisabledHooks; len(disabled) > 0 {
		detail := fmt.Sprintf("disabledHooks lists %s, and ccx cannot tell whose", text.Count(len(disabled), "hook", "hooks"))
		const fix = "have a Copilot session make a tool call and verify again, or empty that list"
		checks = append(checks, r.Is(report.Undetermined, detail, fix))
	}
	return checks
}

func checkProject(v adapter.View, dir string) (checks []report.Check) {
	for _, name := range projectFiles {
		if path := filepath.Join(dir, filepath.FromSlash(name)); adapter.ReadJSON[switches](v, path).DisableAllHooks {
			checks = append(checks, report.Row(report.Wired, report.CheckOverride, path).
				Is(report.Off, "disableAllHooks turns off ccx's hooks in Copilot", "remove disableAllHooks from "+path))
		}
	}
	return checks
}
