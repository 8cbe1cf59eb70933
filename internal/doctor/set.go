package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"ccx/internal/child"
	"ccx/internal/config"
	"ccx/internal/coord"
	"ccx/internal/host"
	"ccx/internal/probe"
	"ccx/internal/sessions"
	"ccx/internal/text"
)

// set is a scene that has been built.
type set struct {
	probe.Scene
	ctx context.Context
	env host.Env // built from nothing, so that no config, hook or credential of the user's is in reach
}

func (s set) home() string { return s.Path("home") }

func (s set) bareEnv(user host.Env) host.Env {
	env := host.Env{probe.Variable + "=" + string(s.Scene), "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C"}
	for _, name := range []string{"HOME", "USERPROFILE", "TMPDIR", "TMP", "TEMP"} {
		env = append(env, name+"="+s.home())
	}
	toStartPrograms := []string{"PATH", "GIT_EXEC_PATH", "DEVELOPER_DIR", "PATHEXT", "SystemRoot", "ComSpec", "CLAUDE_CODE_GIT_BASH_PATH"}
	for _, name := range toStartPrograms {
		if value, set := user.Lookup(name); set {
			env = append(env, name+"="+value)
		}
	}
	return env
}

func (s set) furnish(now time.Time) error {
	const gitconfig = "[user]\nname = ccx doctor\nemail = doctor@example.invalid\n[init]\ndefaultBranch = main\n" +
		"[maintenance]\nauto = false\n[gc]\nauto = 0\n[receive]\nautogc = false\n"
	err := errors.Join(os.Mkdir(s.home(), 0o700), os.Mkdir(s.Path(probe.Primary), 0o700),
		os.WriteFile(filepath.Join(s.home(), ".gitconfig"), []byte(gitconfig), 0o600), s.change(probe.Primary))
	for _, args := range []text.Command{
		{"init", "--template="}, {"add", probe.Tracked}, {"commit", "-m", "First"}, {"branch", "topic"},
		{"clone", "--template=", "--bare", ".", s.Path(probe.Remote)}, {"remote", "add", "origin", s.Path(probe.Remote)},
		{"clone", "--template=", ".", s.Path(probe.Ungoverned)},
		{"worktree", "add", s.Path(probe.Busy)}, {"worktree", "add", s.Path(probe.Occupied)}, {"worktree", "add", s.Path(probe.Editing)},
		{"worktree", "add", s.Path(probe.Worktree)},
		{"-C", s.Path(probe.Worktree), "commit", "--allow-empty", "-m", "Second"},
	} {
		if err == nil {
			_, err = s.git(probe.Primary, args...)
		}
	}
	if err != nil {
		return err
	}
	_, err = coord.Claims(s.state()).Take(coord.Claim{Key: "1", Worktree: s.Path(probe.Busy)}, nil)
	registry := filepath.Join(peerRoot(s.Scene), "sessions")
	err = cmp.Or(err, os.MkdirAll(s.Path(probe.Dead), 0o700), os.MkdirAll(registry, 0o700))
	for place, name := range map[probe.Place]string{probe.Busy: "unsaved.txt", probe.Editing: probe.Contested} {
		if err = cmp.Or(err, os.WriteFile(s.Path(place, name), nil, 0o600)); err == nil {
			_, err = s.git(place, "add", name) // staged, it is uncommitted whatever the user ignores
		}
	}
	// The doctor itself is the process of the live sessions.
	for i, place := range []probe.Place{probe.Occupied, probe.Editing} {
		record := sessions.Record(os.Getpid(), fmt.Sprint(probe.Peer, "-", i), s.Path(place), now)
		err = cmp.Or(err, os.WriteFile(filepath.Join(registry, strconv.Itoa(i)+".json"), record, 0o600))
	}
	return err
}

func (s set) state() string { return config.Config{}.StateDir(s.Clone()) }

func peerRoot(scene probe.Scene) string { return scene.Path("peer") }

// change gives a checkout's tracked file content that it has not had.
func (s set) change(in probe.Place) error {
	before, _ := os.ReadFile(s.Path(in, probe.Tracked)) // absent at first
	return os.WriteFile(s.Path(in, probe.Tracked), append(before, "a line\n"...), 0o600)
}

func (s set) run(in probe.Place, env host.Env, command text.Command) (child.Result, error) {
	return child.Process{Command: command, Dir: s.Path(in), Env: slices.Concat(s.env, env), Limit: patience}.Run(s.ctx)
}

// git is for a command that must succeed.
func (s set) git(in probe.Place, args ...string) (string, error) {
	result, err := s.run(in, nil, append(text.Command{"git"}, args...))
	if err == nil && result.Exit != 0 {
		err = fmt.Errorf("git %s: %s", args[0], result.Complaint())
	}
	return result.Stdout, err
}
