package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/agent/sessions"
	"ccx/internal/policy"
	"ccx/internal/rules/probe"
	"ccx/internal/store/home"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/child"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
	"ccx/internal/team"
)

// scene is a probe.Scene that has been built.
type scene struct {
	probe.Scene
	ctx    context.Context
	env    host.Env // built from nothing, so that no config, hook or credential of the user's is in reach
	client agent.Client
	peers  host.Env // makes a hook find the scene's live sessions
	// patience is how much longer than usual a command may take.
	patience time.Duration
}

func (s scene) bareEnv(user host.Env) host.Env {
	return append(host.Bare(user, s.HomeDirectory()), probe.Variable+"="+string(s.Scene), "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C")
}

func (s scene) gitConfig() string { return filepath.Join(s.HomeDirectory(), ".gitconfig") }

func (s scene) makeHome() error {
	const gitconfig = "[user]\nname = ccx doctor\nemail = doctor@example.invalid\n[init]\ndefaultBranch = main\n" +
		"[maintenance]\nauto = false\n[gc]\nauto = 0\n[receive]\nautogc = false\n"
	return errors.Join(os.Mkdir(s.HomeDirectory(), 0o700), os.Mkdir(s.Path(probe.Primary), 0o700),
		os.WriteFile(s.gitConfig(), []byte(gitconfig), 0o600))
}

func (s *scene) setUp(now time.Time) error {
	err := s.change(probe.Primary)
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
	if err = s.change(probe.Busy); err == nil {
		_, err = s.git(probe.Busy, "stash")
	}
	if err == nil {
		_, err = team.Claims(s.state()).Take(team.Claim{Key: "1", Worktree: s.Path(probe.Busy)}, nil)
	}
	err = cmp.Or(err, os.MkdirAll(s.Path(probe.Dead), 0o700))
	for place, name := range map[probe.Place]string{probe.Busy: "unsaved.txt", probe.Editing: probe.Contested} {
		if err = cmp.Or(err, os.WriteFile(s.Path(place, name), nil, 0o600)); err == nil {
			_, err = s.git(place, "add", name) // staged, it is uncommitted whatever the user ignores
		}
	}
	if err != nil {
		return err
	}
	var live []agent.Record // the doctor itself is their process
	for i, place := range []probe.Place{probe.Occupied, probe.Editing} {
		name := fmt.Sprint(probe.Peer, "-", i)
		live = append(live, agent.Record{ID: name, Name: name, Cwd: s.Path(place), Process: sessions.ProcessOf(os.Getpid(), now)})
	}
	s.peers, err = clients.Default.FakeSessions(s.Path("peer"), live)
	return err
}

func (s scene) state() string { return policy.Policy{}.StateDir(s.Clone()) }

// callerEnv shows a hook an agent or a person, and makes it keep its receipts in the scene.
func (s scene) callerEnv(isAgent bool) host.Env {
	return append(s.client.Variables(agent.Caller{Session: s.Session(), IsAgent: isAgent}), probe.Variable+"="+string(s.Scene))
}

// takeReceipts returns the receipts that hooks have left since it was last called. No hook may be running.
func (s scene) takeReceipts() []receipts.Receipt {
	logs := home.Dir(s.Scene)
	log, _ := receipts.Read(logs, receipts.Filter{}) // without its receipt, a refusal shows as one by no rule
	for _, path := range receipts.Files(logs) {
		_ = os.Remove(path)
	}
	return log.Receipts
}

// change gives a checkout's tracked file content that it has not had.
func (s scene) change(in probe.Place) error {
	before, _ := os.ReadFile(s.Path(in, probe.Tracked)) // absent at first
	return os.WriteFile(s.Path(in, probe.Tracked), append(before, "a line\n"...), 0o600)
}

func (s scene) run(in probe.Place, env host.Env, command text.Command) (child.Result, error) {
	return child.Process{Command: command, Dir: s.Path(in), Env: slices.Concat(s.env, env), Limit: timeout + s.patience}.Run(s.ctx)
}

// git is for a command that must succeed.
func (s scene) git(in probe.Place, args ...string) (string, error) {
	ran, err := s.run(in, nil, append(text.Command{"git"}, args...))
	if err == nil && ran.Exit != 0 {
		err = fmt.Errorf("git %s: %s", args[0], ran.Complaint())
	}
	return ran.Stdout, err
}
