package claude

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/driver"
	"ccx/internal/agent/claude/release"
	"ccx/internal/agent/claude/settings"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
)

// One wrong value makes the client ignore a whole settings file, and which values are wrong changes from version to version.
// ccx knows that for one version. Any other is asked, by starting it on a harmless copy of the file.

const askTimeout = 20 * time.Second

// loading returns a row if the installed client may not load a file, in which ccx knows of no certain flaw.
func (v verifier) loading(r report.Check, doc *settings.Doc) []report.Check {
	program, flaw := v.Program(), doc.Flaw()
	if flaw == nil && (program.Version == nil || release.Measured.Is(program) || doc.HasOnly(Owns(v.Wiring.Binary))) {
		return nil
	}
	const fix = "see what `claude doctor` lists under Invalid settings, and correct that"
	cause := "it accepts other values than client " + string(release.Measured)
	if flaw != nil {
		cause = fmt.Sprintf("client %s would, for %s", release.Measured, flaw.Error())
	}
	loads, err := v.ask(doc)
	switch {
	case loads || err != nil && v.hasLoaded(r.Subject):
		return nil
	case err == nil:
		return []report.Check{r.Is(report.Red, fmt.Sprintf("%s%s did so with a copy of it (%s)", ignored, program.Version, cause), fix)}
	}
	detail := fmt.Sprintf("cannot tell whether your client ignores this file (%s): %v", cause, err)
	return []report.Check{r.Is(report.Undetermined, detail, "start a session and verify again, or "+fix)}
}

// hasLoaded reports whether a session has reached ccx since the only settings file, and the client, last changed.
func (v verifier) hasLoaded(path string) bool {
	return len(v.Wiring.Roots) == 1 && v.LastFired(agent.Start).After(disk.Modified(path, disk.Resolve(v.Program().Path)))
}

// ask fails if the client's answer proves nothing.
func (v verifier) ask(doc *settings.Doc) (loads bool, err error) {
	if err := canStart(v.Installation); err != nil {
		return false, err
	}
	none := func(settings.Entry) bool { return false }
	switch {
	case v.runsHookFrom(settings.NeutraliseKeepingTypes(doc.Bytes())):
		return true, nil
	case !v.runsHookFrom(nil):
		return false, errors.New("it ran no hook in a trial, even from empty settings")
	case v.runsHookFrom(settings.Neutralise(doc.Bytes(), none).Bytes):
		return false, errors.New("it ignored a copy in which the helper, plugin, server and permission settings had only their types")
	}
	return false, nil
}

// runsHookFrom adds a hook to some settings, and starts the client on them in a throwaway home.
func (v verifier) runsHookFrom(content []byte) bool {
	probe := []settings.Entry{{Event: startHook.Event, Command: "echo 1 >fired"}}
	doc, err := settings.Parse(content)
	if err != nil || doc.Obstacle(probe) != nil {
		return false
	}
	doc.Add(probe)
	dir, err := os.MkdirTemp(v.Host.Env.TempDir(), "ccx-client-")
	if err != nil {
		return false
	}
	defer func() { _ = disk.RemoveAll(dir) }()
	root, work := filepath.Join(dir, ".claude"), filepath.Join(dir, "work")
	if errors.Join(os.Mkdir(root, 0o700), os.Mkdir(work, 0o700), os.WriteFile(settings.UserSettings(root), doc.Bytes(), 0o600)) != nil {
		return false
	}
	env := append(host.Bare(v.Host.Env, dir), "CLAUDE_CONFIG_DIR="+root, "CLAUDE_CODE_TMPDIR="+dir)
	session := driver.Session{Program: v.Program().Path, Dir: work, Env: env, Subcommand: []string{"--init-only"}}
	_, _ = session.Run(context.Background(), nil, askTimeout) // only the hook's file counts
	return disk.Exists(filepath.Join(work, "fired"))
}
