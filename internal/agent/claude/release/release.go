// Package release finds the Claude Code program on this machine, and tells which release it is.
package release

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/Masterminds/semver/v3"

	"ccx/internal/agent"
	"ccx/internal/sys/child"
	"ccx/internal/sys/host"
)

// Release is a version of the client.
type Release string

// The releases that matter to ccx.
const (
	ExecForm   Release = "2.1.139" // first to run a handler that has "args"
	OnFailure  Release = "2.1.295" // first to obey "onFailure"
	SkillEvent Release = "2.1.339" // first to know PreSkillShellCommand
	Measured   Release = "2.1.358" // the one whose settings rules ccx knows
)

// Program is the client that this machine has.
type Program = agent.Program

// NewerThan reports whether the release is known to be newer than a client.
func (r Release) NewerThan(p Program) bool {
	return p.Version != nil && p.Version.LessThan(semver.MustParse(string(r)))
}

// OlderThan reports whether the release is known to be older than a client.
func (r Release) OlderThan(p Program) bool {
	return p.Version != nil && p.Version.GreaterThan(semver.MustParse(string(r)))
}

// Is reports whether a client is known to be this release.
func (r Release) Is(p Program) bool { return p.Version != nil && !r.NewerThan(p) && !r.OlderThan(p) }

// Find looks for the client on PATH and where its installers put it, and asks for its version.
func Find(env host.Env) Program {
	home := env.UserHome()
	path, ok := env.LookPath("claude", filepath.Join(home, ".local", "bin"), filepath.Join(home, ".claude", "local"))
	if !ok {
		return Program{}
	}
	return At(path, env)
}

// At asks the client at path for its version.
func At(path string, env host.Env) Program {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "--version")
	// A version manager's launcher needs the user's environment, but nothing needs their credentials.
	secret := regexp.MustCompile(`(?i)^(ANTHROPIC|CLAUDE|AWS|GOOGLE|AZURE|\w*(KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL))`)
	cmd.Env = append(slices.DeleteFunc(slices.Clone(env), secret.MatchString), "DISABLE_AUTOUPDATER=1")
	var stdout bytes.Buffer
	cmd.Stdout, cmd.WaitDelay = &stdout, time.Second
	err := child.RunDetached(cmd)
	out := stdout.Bytes()
	if err != nil {
		return Program{Path: path, Err: fmt.Errorf("--version failed: %w", err)}
	}
	version, err := semver.NewVersion(string(regexp.MustCompile(`\d+\.\d+\.\d+`).Find(out)))
	if err != nil {
		return Program{Path: path, Err: fmt.Errorf("--version printed %.60q, which is no version", out)}
	}
	return Program{Path: path, Version: version}
}
