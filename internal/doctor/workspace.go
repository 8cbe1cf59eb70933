package doctor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"ccx/internal/agent"
	"ccx/internal/git"
	"ccx/internal/rules/probe"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

const (
	workspacePrefix = "ccx-doctor-"
	timeout         = 10 * time.Second // for one hook or git command
)

// workspace is the one throwaway folder, made on first use, that holds all the scenes.
type workspace struct {
	ctx  context.Context
	host host.Host

	once   sync.Once
	dir    string
	env    host.Env // the user's
	unlock func()
	err    error
}

func (s *workspace) open() {
	temp := s.host.Abs(s.host.Env.TempDir())
	sweep(temp)
	// The git on PATH may be a launcher that needs the user's HOME. Git's own folder has the real one.
	s.env = git.WithShell(s.host.Env)
	if dir, err := git.In(temp, s.env).Output("--exec-path"); err == nil {
		s.env = append(slices.Clip(s.env), "PATH="+filepath.FromSlash(dir)+string(filepath.ListSeparator)+s.env.Get("PATH"))
	}
	if s.dir, s.err = os.MkdirTemp(temp, workspacePrefix); s.err == nil {
		s.unlock, s.err = disk.Lock(filepath.Join(s.dir, "lock"), nil)
	}
}

// sweep removes the workspaces of doctors that were killed: those with a scene in them, whose lock nobody holds.
func sweep(temp string) {
	entries, _ := os.ReadDir(temp) // making the new one will say why not
	for _, entry := range entries {
		dir := filepath.Join(temp, entry.Name())
		if !strings.HasPrefix(entry.Name(), workspacePrefix) || !entry.IsDir() {
			continue
		}
		lock := filepath.Join(dir, "lock")
		if disk.Exists(filepath.Join(dir, "scenes")) && disk.Exists(lock) && !disk.Held(lock) {
			_ = os.RemoveAll(dir) // another user's stays
		}
	}
}

// cleanUp removes the workspace, and returns a row if it cannot.
func (s *workspace) cleanUp() []report.Check {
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
		r := report.Row(report.Effective, report.CheckThrowaway, s.dir)
		return []report.Check{r.Warns("it could not be removed: "+err.Error(), text.Prose("delete it"))}
	}
	return nil
}

// build makes a fresh scene with all of probe's places.
func (s *workspace) build(client agent.Client) (scene, error) {
	return s.buildWith(client, func(built *scene) error { return built.setUp(s.host.Now()) })
}

// buildWith makes a fresh scene that has only a home directory, and lets setUp fill it.
func (s *workspace) buildWith(client agent.Client, setUp func(*scene) error) (scene, error) {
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
	built := scene{Scene: probe.Scene(dir), ctx: s.ctx, client: client}
	if err == nil {
		built.env = built.bareEnv(s.env)
		err = built.makeHome()
	}
	if err == nil {
		err = setUp(&built)
	}
	if err != nil {
		return scene{}, unbuilt(err)
	}
	return built, nil
}

func unbuilt(err error) error {
	return hint.With(fmt.Errorf("cannot make a throwaway repository: %w", err),
		"see that git works, and that TMPDIR names a folder in which you can write and run scripts")
}
