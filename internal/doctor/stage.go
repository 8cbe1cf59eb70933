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
	"strings"
	"sync"
	"time"

	"ccx/internal/child"
	"ccx/internal/config"
	"ccx/internal/coord"
	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/hint"
	"ccx/internal/host"
	"ccx/internal/probe"
	"ccx/internal/report"
	"ccx/internal/sessions"
	"ccx/internal/text"
)

const (
	stagePrefix = "ccx-doctor-"
	patience    = 10 * time.Second // for one hook or git command
)

// stage is the one throwaway folder, made on first use, that holds all the scenes.
type stage struct {
	ctx  context.Context
	host host.Host

	once   sync.Once
	dir    string
	env    host.Env // the user's
	unlock func()
	err    error
}

// set is a scene that has been built.
type set struct {
	probe.Scene
	ctx context.Context
	env host.Env // built from nothing, so that no config, hook or credential of the user's is in reach
}

func (s *stage) open() {
	temp := s.host.Abs(s.host.Env.TempDir())
	sweep(temp)
	// The git on PATH may be a launcher that needs the user's HOME. Git's own folder has the real one.
	s.env = s.host.Env
	if dir, err := git.In(temp, s.env).Output("--exec-path"); err == nil {
		s.env = append(slices.Clip(s.env), "PATH="+filepath.FromSlash(dir)+string(filepath.ListSeparator)+s.env.Get("PATH"))
	}
	if s.dir, s.err = os.MkdirTemp(temp, stagePrefix); s.err == nil {
		s.unlock, s.err = disk.Lock(filepath.Join(s.dir, "lock"), nil)
	}
}

// sweep removes the stages of doctors that were killed: those with a scene in them, whose lock nobody holds.
func sweep(temp string) {
	entries, _ := os.ReadDir(temp) // making the new one will say why not
	for _, entry := range entries {
		dir := filepath.Join(temp, entry.Name())
		if lock := filepath.Join(dir, "lock"); strings.HasPrefix(entry.Name(), stagePrefix) && entry.IsDir() &&
			disk.Exists(filepath.Join(dir, "scenes")) && disk.Exists(lock) && !disk.Held(lock) {
			_ = os.RemoveAll(dir) // another user's stays
		}
	}
}

// strike removes the stage, and returns a row if it cannot.
func (s *stage) strike() []report.Check {
	if s.unlock != nil {
		s.unlock()
	}
	var err error
	for try := 0; try < 20 && disk.Exists(s.dir); try++ {
		if err = os.RemoveAll(s.dir); err != nil {
			time.Sleep(50 * time.Millisecond) // a program that was just killed may still have been writing
		}
	}
	if err != nil {
		return []report.Check{report.Row(report.Effective, report.CheckThrowaway, s.dir).Warns("it could not be removed: "+err.Error(), "delete it")}
	}
	return nil
}

// build makes a fresh scene with all of probe's places.
func (s *stage) build() (set, error) {
	s.once.Do(s.open)
	scenes := filepath.Join(s.dir, "scenes")
	var dir string
	err := s.err
	if err == nil {
		err = os.MkdirAll(scenes, 0o700)
	}
	if err == nil {
		dir, err = os.MkdirTemp(scenes, "")
	}
	built := set{Scene: probe.Scene(dir), ctx: s.ctx}
	if err == nil {
		built.env = built.bareEnv(s.env)
		err = built.furnish(s.host.Now())
	}
	if err != nil {
		return set{}, unbuilt(err)
	}
	return built, nil
}

func unbuilt(err error) error {
	return hint.With(fmt.Errorf("cannot make a throwaway repository: %w", err),
		"see that git works, and that TMPDIR names a folder in which you can write and run scripts")
}

func (s set) home() string { return s.Path("home") }

func (s set) bareEnv(user host.Env) host.Env {
	env := host.Env{probe.Variable + "=" + string(s.Scene), "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C"}
	for _, name := range []string{"HOME", "USERPROFILE", "TMPDIR", "TMP", "TEMP"} {
		env = append(env, name+"="+s.home())
	}
	// What it takes to start a program at all.
	for _, name := range []string{"PATH", "GIT_EXEC_PATH", "DEVELOPER_DIR", "PATHEXT", "SystemRoot", "ComSpec", "CLAUDE_CODE_GIT_BASH_PATH"} {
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
