package doctor

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccx/internal/client"
	"ccx/internal/disk"
	"ccx/internal/driver"
	"ccx/internal/hint"
	"ccx/internal/parallel"
	"ccx/internal/probe"
	"ccx/internal/report"
	"ccx/internal/settings"
	"ccx/internal/text"
	"ccx/shims"
)

const clientPatience = time.Minute

// invoked drives the real client with each config root's settings, and returns the tools that it offered too.
func (e *exam) invoked() ([]report.Check, []client.Tool) {
	r := report.Row(report.Invoked, report.CheckObeyed, "claude")
	switch {
	case !e.Client:
		e.cannotSee("whether the real client calls the hook and obeys it: add --client")
		return nil, nil
	case len(e.enabled) == 0:
		return []report.Check{e.nothingToFire(r)}, nil
	}
	roots, err := e.throwawayRoots()
	if err = cmp.Or(e.mayDrive(), err); err != nil {
		return e.rows(r, []finding{unfired(err)}, ""), nil
	}
	e.cannotSee("whether the client accepts the helper, plugin and provider settings that its copy lacks: see claude doctor")
	e.cannotSee("the client with project settings, plugins or MCP servers, or interactive")
	trials := e.trials()
	results := make([][]finding, len(trials))
	var tools []client.Tool
	for _, run := range parallel.Map(roots, func(root group[[]byte]) performance { return e.drive(root, trials) }) {
		tools = append(tools, run.tools...)
		for i, f := range run.findings {
			results[i] = append(results[i], f)
		}
	}
	var checks []report.Check
	for i, t := range trials {
		r.Subject = t.String()
		checks = append(checks, e.rows(r, results[i], "did not happen in the primary; its twin did")...)
	}
	slices.Sort(tools)
	tools = slices.Compact(tools)
	return append(checks, toolRows(tools)...), tools
}

// mayDrive says why the client cannot be started, or not without reaching beyond this machine.
func (e *exam) mayDrive() error {
	switch program := e.client(); {
	case program.Path == "":
		return hint.With(errors.New("no claude program was found"), "put claude on PATH, or name it with --client-path PATH")
	case program.Err != nil:
		return hint.With(fmt.Errorf("%s does not work: %w", program.Path, program.Err), "name a working client with --client-path PATH")
	}
	for _, path := range client.ManagedSettings(e.ManagedDir) {
		data, _ := disk.Read(path, disk.MaxText) // what cannot be read here cannot be by the client either
		if outward := settings.Neutralise(data, shims.Owns(e.home.Binary())).Outward; len(outward) > 0 {
			const cause = "the client was not started, because %s sets %s, which no throwaway config root can undo"
			return hint.With(fmt.Errorf(cause, path, text.Some(outward, 5)),
				"ask a real session to edit a file in the primary, and see that it is refused")
		}
	}
	return nil
}

// throwawayRoots groups the config roots by what is left of their settings once these are safe to run.
func (e *exam) throwawayRoots() (all groups[[]byte], err error) {
	for _, path := range e.userSettings() {
		data, err := disk.Read(path, disk.MaxText)
		if err != nil && !disk.Absent(err) {
			return nil, err
		}
		all.add(settings.Neutralise(data, shims.Owns(e.home.Binary())).Bytes, path, bytes.Equal)
	}
	return all, nil
}

// performance is what came of one run of the client.
type performance struct {
	findings []finding // one for each trial
	tools    []client.Tool
}

func (e *exam) drive(root group[[]byte], trials []trial) (p performance) {
	e.tick("the real client")
	scene, err := e.stage.build()
	var transcript driver.Transcript
	if err == nil {
		transcript, err = e.play(scene, root.wiring, script(scene, trials))
	}
	for _, t := range trials {
		f := t.judge(scene, transcript, err)
		if f.status == report.Red && e.verified.Exit != 1 {
			f.fix = "verify sees no cause: look for Invalid settings in `claude doctor`, and for managed settings that turn hooks off"
		}
		p.findings = append(p.findings, root.signs(f))
	}
	p.tools = transcript.Tools
	return p
}

func (e *exam) play(scene set, content []byte, script driver.Script) (driver.Transcript, error) {
	// Naming the root also keeps the client from the login that the system's keychain holds for the usual one.
	root := filepath.Join(scene.home(), ".claude")
	if err := errors.Join(os.Mkdir(root, 0o700), os.WriteFile(filepath.Join(root, "settings.json"), content, 0o600)); err != nil {
		return driver.Transcript{}, unbuilt(err)
	}
	env := append(slices.Clone(scene.env), "CLAUDE_CONFIG_DIR="+root, "CLAUDE_CODE_TMPDIR="+scene.home())
	for _, pair := range e.host.Env {
		if name, value, _ := strings.Cut(pair, "="); client.IsPlainSwitch(name, value) {
			env = append(env, pair)
		}
	}
	session := driver.Session{Program: e.client().Path, Dir: scene.Path(probe.Worktree), Env: env, ID: scene.Session()}
	transcript, err := session.Run(scene.ctx, script, clientPatience)
	if err != nil {
		next := "see that " + text.Shell(session.Program) + " works with an empty HOME, or name another with --client-path PATH"
		err = hint.With(fmt.Errorf("the client failed: %w", err), next)
	}
	return transcript, err
}

func toolRows(tools []client.Tool) (checks []report.Check) {
	if len(tools) == 0 {
		return nil
	}
	r := report.Row(report.Invoked, report.CheckTools, "the client's tools")
	checks = append(checks, r.OK(text.List(tools)))
	for _, tool := range tools {
		r.Subject = string(tool)
		if !tool.Classified() {
			checks[0].Status = report.NotApplicable
			checks = append(checks, r.Is(report.Undetermined, "ccx has never classified this tool, so no rule sees what it does",
				"upgrade ccx; until then, if the tool can change files or run commands, add it to permissions.deny"))
		}
	}
	return checks
}
