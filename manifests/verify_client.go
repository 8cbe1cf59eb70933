package manifests

import (
	"fmt"
	"slices"

	"ccx/internal/client"
	"ccx/internal/report"
	"ccx/internal/settings"
	"ccx/internal/text"
	"ccx/shims"
)

func (v *verifier) configRoots() {
	v.scanned.ConfigRoots, v.scanned.RejectedRoots = client.Roots(v.host, v.m.Roots())
	for _, root := range v.scanned.ConfigRoots {
		if path := client.UserSettings(root); !slices.Contains(v.scanned.SettingsFiles, path) {
			v.scanned.SettingsFiles = append(v.scanned.SettingsFiles, path)
			v.add(v.userSettings(root, path)...)
		}
	}
}

func (v *verifier) userSettings(root, path string) []report.Check {
	r := report.Row(report.Wired, report.CheckSettings, path)
	const ignored = "the client ignores this whole file, ccx's entry included: "
	doc, _, err := settings.Load(path)
	if err != nil {
		return []report.Check{r.Is(report.Red, ignored+err.Error(), "correct the file, then run "+v.repair)}
	}
	var checks []report.Check
	if flaw := doc.Flaw(); flaw != nil && flaw.Certain(v.client) {
		return []report.Check{r.Is(report.Red, ignored+flaw.Error(), fmt.Sprintf("correct line %d, then run %s", flaw.Line, v.repair))}
	} else if flaw != nil {
		checks = append(checks, r.Is(report.Undetermined,
			fmt.Sprintf("client %s would ignore this file (%s), but yours is newer", client.Measured, flaw.Error()),
			"see whether `claude doctor` lists it under Invalid settings"))
	}
	if off, _ := doc.DisableAllHooks(); off {
		checks = append(checks, v.silenced(path, "disableAllHooks"))
	}
	if name, set := client.SilencingVariable(doc.Env()); set {
		checks = append(checks, v.silenced(path, "env."+name))
	}
	checks = append(checks, v.gitEnvironment(path, doc)...)
	live := doc.Owned(shims.Owns(v.home.Binary()))
	for _, drift := range settings.Compare(v.m.Entries, live) {
		if len(live) == 0 && !slices.Contains(v.m.Roots(), root) {
			drift.Why = "this config root has appeared since install"
		}
		checks = append(checks, v.drifted(r, drift))
		if len(live) == 0 {
			break // one row says it for all the entries
		}
	}
	if len(checks) == 0 {
		return []report.Check{r.OK("every tool-call rule is reached")}
	}
	return checks
}

func (v *verifier) drifted(r report.Check, drift settings.Drift) report.Check {
	ids := text.List(v.m.Enabled().Judging(drift.Tools...).IDs())
	if starters := v.m.Enabled().On(drift.Event); len(starters) > 0 {
		ids = text.List(starters.IDs())
	}
	switch drift.Kind {
	case settings.Unwired:
		r.ID = report.CheckUnwired
		if drift.Event == client.PreSkillShellCommand {
			ids += " for the inline commands of skills"
		} else if drift.Event == client.PreToolUse && len(drift.Tools) < len(v.m.Enabled().Tools()) {
			ids += " for " + text.List(drift.Tools)
		}
		return r.Is(report.Off, "UNWIRED "+ids+": "+drift.Why, v.repair)
	case settings.Stray:
		r.ID = report.CheckStray
		what := "STRAY entry"
		if len(drift.Tools) > 0 {
			what = "STRAY " + text.List(drift.Tools)
		}
		return r.Is(report.Red, what+", which no enabled rule handles: "+drift.Why, v.repair)
	default:
		return r.Is(report.Red, "ccx's "+string(drift.Event)+" entry "+drift.Why+" ("+ids+")", v.repair)
	}
}

func (v *verifier) silenced(path, key string) report.Check {
	return report.Row(report.Wired, report.CheckOverride, path).
		Is(report.Off, key+" turns off ccx's hook, and with it every tool-call rule", "remove "+key+" from "+path)
}

// machine checks what silences the hooks of every config root at once.
func (v *verifier) machine() {
	if name, set := client.SilencingVariable(v.host.Env); set {
		v.add(report.Row(report.Wired, report.CheckOverride, "the environment").
			Is(report.Off, name+" makes a client started from here skip ccx's hook", "unset "+name))
	}
	if v.scope.ManagedDir == "" {
		return
	}
	managed := v.layers(client.ManagedSettings(v.scope.ManagedDir), true)
	v.add(managed.checks...)
	v.scanned.SettingsFiles = append(v.scanned.SettingsFiles, managed.settingsFiles...)
}

func (v *verifier) clientVersion() {
	program := v.client()
	r := report.Row(report.Wired, report.CheckClient, program.Path)
	switch {
	case program.Path == "":
		r.Subject = "claude"
		v.add(r.Is(report.NotApplicable, "not found, so its version is not checked", ""))
	case program.Err != nil:
		fix := "get `" + text.Shell(program.Path) + " --version` to work"
		v.add(r.Is(report.Undetermined, "cannot tell the client's version: "+program.Err.Error(), fix))
	case program.Before(client.ExecForm):
		v.add(r.Is(report.Red, fmt.Sprintf("client %s is too old for exec form and silently skips ccx's hook; it takes %s",
			program.Version, client.ExecForm), "claude update"))
	case program.Before(client.OnFailure) && v.m.FailClosed:
		detail := fmt.Sprintf("client %s ignores --fail-closed; it takes %s", program.Version, client.OnFailure)
		v.add(r.Is(report.Red, detail, "claude update"))
	default:
		v.add(r.OK(fmt.Sprintf("client %s runs exec-form hooks", program.Version)))
	}
}
