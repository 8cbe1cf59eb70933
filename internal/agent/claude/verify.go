package claude

import (
	"cmp"
	"fmt"
	"slices"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/protocol"
	"ccx/internal/agent/claude/release"
	"ccx/internal/agent/claude/settings"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

// verifier implements agent.FullVerifier.
type verifier struct {
	agent.Installation
	wanted []settings.Entry
}

// Verifier implements agent.Configuration.
func (c Client) Verifier(in agent.Installation) agent.Verifier { return c.FullVerifier(in) }

// FullVerifier implements agent.Default.
func (c Client) FullVerifier(in agent.Installation) agent.FullVerifier {
	return verifier{in, c.Recorded}
}

func (v verifier) BlindSpots() []string {
	spots := []string{
		"how a session is started: --bare, --settings, environment, remote policy",
		"untracked .claude folders below the root of a checkout",
	}
	if slices.Contains(v.Wiring.LeftOut, skillHook.Event) {
		spots = append(spots, fmt.Sprintf("the inline commands of skills: a client before %s tells no hook of them", release.SkillEvent))
	}
	return spots
}

const ignored = "the client ignores this whole file, ccx's entry included: "

func (v verifier) User(root string) []report.Check {
	path := settings.UserSettings(root)
	r := report.Row(report.Wired, report.CheckSettings, path)
	doc, _, err := settings.Load(path)
	if err != nil {
		return []report.Check{r.Advises(report.Red, ignored+err.Error(), v.Repair.Prefix("correct the file, then run "))}
	}
	var checks []report.Check
	if flaw := doc.Flaw(); flaw != nil && flaw.Counts(v.Program) {
		return []report.Check{r.Advises(report.Red, ignored+flaw.Error(),
			v.Repair.Prefix(fmt.Sprintf("correct line %d, then run ", flaw.Line)))}
	}
	if off, _ := doc.DisableAllHooks(); off {
		checks = append(checks, v.silenced(path, "disableAllHooks"))
	}
	if name, set := settings.SilencingVariable(doc.Env()); set {
		checks = append(checks, v.silenced(path, "env."+name))
	}
	if len(checks) == 0 {
		checks = v.loading(r, doc)
	}
	checks = append(checks, v.CheckEnv(path, doc.Env())...)
	live := doc.Owned(Owns(v.Wiring.Binary))
	for _, drift := range settings.Compare(v.wanted, live) {
		if len(live) == 0 && !slices.Contains(v.Wiring.Roots, root) {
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

func (v verifier) drifted(r report.Check, drift settings.Drift) report.Check {
	ids := v.RulesAt(drift.Event, drift.Tools)
	switch drift.Kind {
	case settings.Unwired:
		r.ID = report.CheckUnwired
		if drift.Event == protocol.PreSkillShellCommand {
			ids += " for the inline commands of skills"
		} else if drift.Event == protocol.PreToolUse && len(drift.Tools) < len(toolsOf(v.Wiring.Origins)) {
			ids += " for " + text.List(drift.Tools)
		}
		return r.Advises(report.Off, "UNWIRED "+ids+": "+drift.Why, v.Repair)
	case settings.Stray:
		r.ID = report.CheckStray
		what := "STRAY entry"
		if len(drift.Tools) > 0 {
			what = "STRAY " + text.List(drift.Tools)
		}
		return r.Advises(report.Red, what+", which no enabled rule handles: "+drift.Why, v.Repair)
	default:
		return r.Advises(report.Red, "ccx's "+string(drift.Event)+" entry "+drift.Why+" ("+ids+")", v.Repair)
	}
}

func (v verifier) silenced(path, key string) report.Check {
	return report.Row(report.Wired, report.CheckOverride, path).
		Is(report.Off, key+" turns off ccx's hook, and with it every tool-call rule", "remove "+key+" from "+path)
}

func (v verifier) Machine() (checks []report.Check, files []string) {
	if name, set := settings.SilencingVariable(v.Host.Env); set {
		checks = append(checks, report.Row(report.Wired, report.CheckOverride, "the environment").
			Advises(report.Off, name+" makes a client started from here skip ccx's hook", v.Host.Env.Unset(name)))
	}
	var managed []report.Check
	if v.ManagedDir != "" {
		managed, files = v.layers(settings.ManagedSettings(v.ManagedDir), true)
	}
	return append(append(checks, managed...), v.version()), files
}

func (v verifier) version() report.Check {
	program := v.Program()
	r := report.Row(report.Wired, report.CheckClient, cmp.Or(program.Path, "claude"))
	switch {
	case program.Path == "":
		return r.Is(report.NotApplicable, "not found, so its version is not checked", "")
	case program.Err != nil:
		fix := "get `" + text.Program(program.Path) + " --version` to work"
		return r.Is(report.Undetermined, "cannot tell the client's version: "+program.Err.Error(), fix)
	case release.ExecForm.NewerThan(program):
		const tooOld = "client %s is too old for exec form and silently skips ccx's hook; it takes %s"
		return r.Is(report.Red, fmt.Sprintf(tooOld, program.Version, release.ExecForm), "claude update")
	case release.OnFailure.NewerThan(program) && v.Wiring.FailClosed:
		detail := fmt.Sprintf("client %s ignores --fail-closed; it takes %s", program.Version, release.OnFailure)
		return r.Is(report.Red, detail, "claude update")
	}
	switch unknown := (Client{}).UnknownEvents(program); {
	case len(unknown) > len(v.Wiring.LeftOut):
		const stops = "client %s does not know the event %s in ccx's entries, and stops at a dialog on every start"
		return r.Advises(report.Red, fmt.Sprintf(stops, program.Version, text.List(unknown)), v.Repair)
	case len(unknown) < len(v.Wiring.LeftOut):
		const unwired = "UNWIRED the inline commands of skills: client %s knows the event %s, which the one at install did not"
		return r.Advises(report.Off, fmt.Sprintf(unwired, program.Version, text.List(v.Wiring.LeftOut)), v.Repair)
	}
	return r.OK(fmt.Sprintf("client %s runs exec-form hooks", program.Version))
}
