package adapter

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"ccx/internal/agent"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

// Target is what a client must start. It does not depend on which rules are on, so that it stays the same from install to install.
type Target struct {
	agent.Wiring
	Hooks []agent.Hook
	// CannotRun is the reply that refuses a call because ccx has failed.
	CannotRun string
}

// Wirer keeps ccx's entries in the content of a client's file.
type Wirer interface {
	// Wire and Unwire fill in a Rewrite, apart from Old.
	Wire(file agent.WiredFile, content []byte, t Target) (agent.Rewrite, error)
	Unwire(file agent.WiredFile, content []byte, t Target) (agent.Rewrite, error)
	// Drift lists the ways in which content is not as Wire would leave it. It fails for content that cannot be read at all.
	Drift(content []byte, t Target) ([]string, error)
	// Command is what the client would start for a hook, or nil.
	Command(content []byte, t Target, hook agent.Hook) text.Command
}

func (c Client) target(w agent.Wiring) Target {
	const why = "ccx cannot run, and it was installed with --fail-closed. Ask the user to run ccx install from a fresh copy."
	return Target{w, c.Hooks(), string(c.Encode(agent.Event{}, agent.Reply{Refusal: why}))}
}

// Roots implements agent.Configuration. Once some root is wired, the environment's counts only if it exists.
func (c Client) Roots(h host.Host, wired []string) ([]string, []report.RejectedRoot) {
	roots := slices.DeleteFunc(slices.Clone(wired), func(root string) bool { return !disk.IsDir(root) })
	own := disk.Respell(filepath.Clean(c.d.Root(h.Env)))
	if disk.IsAbs(own) && !slices.Contains(roots, own) && (len(roots) == 0 || disk.IsDir(own)) {
		roots = append(roots, own)
	}
	return roots, nil
}

func (c Client) file(root string) string { return filepath.Join(root, filepath.FromSlash(c.d.File)) }

// UserSettings implements agent.Configuration.
func (c Client) UserSettings(root string) string { return disk.Resolve(c.file(root)) }

// ProjectSettings implements agent.Configuration.
func (c Client) ProjectSettings(dir string) (paths []string) {
	for _, name := range c.d.ProjectFiles {
		paths = append(paths, filepath.Join(dir, filepath.FromSlash(name)))
	}
	return paths
}

// Wire implements agent.Configuration.
func (c Client) Wire(file agent.WiredFile, w agent.Wiring, _ host.Env) (r agent.Rewrite, err error) {
	if runtime.GOOS == "windows" {
		return r, hint.With(errors.New("ccx cannot wire "+c.d.Title+" on Windows yet"), "install without that --agent")
	}
	return c.rewrite(file, w, c.d.Wirer.Wire)
}

// Unwire implements agent.Configuration. A file that cannot be read is an error only if ccx has wired it.
func (c Client) Unwire(file agent.WiredFile, binary string) (agent.Rewrite, error) {
	r, err := c.rewrite(file, agent.Wiring{Binary: binary}, c.d.Wirer.Unwire)
	if err != nil && !file.Recorded {
		return agent.Rewrite{}, nil
	}
	return r, err
}

func (c Client) rewrite(
	file agent.WiredFile, w agent.Wiring, change func(agent.WiredFile, []byte, Target) (agent.Rewrite, error),
) (r agent.Rewrite, err error) {
	old, err := View{}.Read(file.Path)
	if err != nil {
		return r, err
	}
	if r, err = change(file, old, c.target(w)); err != nil {
		err = fmt.Errorf("%s, %w", file.Path, err)
	}
	r.Old = old
	return r, err
}
