package rules

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/e2e/testenv"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/store/guards"
	"ccx/internal/store/home"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
)

// scene is testenv.Project, governed, with the default rules on. The session "peer" is live in the worktree busy.
type scene struct {
	testenv.Sandbox
	Setting
}

func newScene(t *testing.T, script string) scene {
	t.Helper()
	s := testenv.New(t)
	s.Sh(t, testenv.Project+"mkdir -p ccx/marks other; git -C proj worktree add -q ../busy\n"+script)
	if err := s.Register("peer", s.Path("busy")); err != nil {
		t.Fatal(err)
	}
	dir := home.Dir(s.Path("ccx"))
	return scene{s, Setting{Host: host.Host{Env: s.Env, Now: time.Now}, Home: dir, Logs: dir, Guards: guards.Guards{
		Rules:        Table.Where(func(r Rule) bool { return r.Default != OptIn }).IDs(),
		Repositories: repo.Clones{{CommonDir: s.Path("proj/.git"), Primary: s.Path("proj")}},
		ConfigRoots:  []string{s.Path("home/.claude")},
	}}}
}

func (s scene) session(cwd string, event agent.Event) Session {
	event.Session, event.Cwd = "me", s.Path(cwd)
	session := NewSession(s.Setting, clients.Default, event)
	session.Drift = func(repo.Checkout) []report.Check { return nil }
	return session
}

// judge returns the first verdict on a call, or the zero one.
func (s scene) judge(cwd string, call agent.Call) Verdict {
	_, verdicts := s.session(cwd, agent.Event{Moment: agent.BeforeCall, Call: call}).Judge()
	return append(verdicts, Verdict{})[0]
}

// The calls name tools that no client has, since no rule may go by a tool's name.
func run(script string) agent.Call {
	return agent.Call{Tool: "run", Origin: agent.Shell, Script: agent.Script{Text: script}}
}

func patch(edits ...agent.Edit) agent.Call {
	return agent.Call{Tool: "patch", Origin: agent.FileTool, Edits: edits}
}

func write(path, content string) agent.Edit { return agent.Edit{Path: path, Content: &content} }

func outcome(v Verdict) string {
	return strings.TrimSpace(fmt.Sprint(cmp.Or(v.Decision, receipts.Allowed), " ", v.Rule))
}

func TestVerdictsOnCalls(t *testing.T) {
	t.Parallel()
	s := newScene(t, "echo theirs >busy/app.go")
	elsewhere := run("git reset --hard")
	elsewhere.Dir = "../proj"
	defer s.Watch(t)() // a rule changes nothing
	for _, c := range []struct {
		name, cwd string
		call      agent.Call
		want      string
	}{
		{"an edit in the primary", "proj", patch(write("new.go", "x")), "deny primary-write"},
		{"an edit of an ignored file", "proj", patch(write("build/out", "x")), "allow"},
		{"an edit in a worktree", "wt", patch(write("new.go", "x")), "allow"},
		{"a patch whose second file is in the primary", "wt", patch(write("a", "x"), write("../proj/b", "x")), "deny primary-write"},
		{"a patch that deletes in the primary", "wt", patch(agent.Edit{Path: "../proj/app.go", Deletes: true}), "deny primary-write"},
		{"an edit with no path", "wt", patch(agent.Edit{}), "unchecked"},
		{"a redirection into the primary", "wt", run("echo x >../proj/new.go"), "deny shell-write"},
		{"a call with a folder of its own", "wt", elsewhere, "deny primary-discard"},
		{"a switch in the primary", "proj", run("git switch feature"), "deny primary-head"},
		{"a switch in a worktree", "wt", run("git switch feature"), "allow"},
		{"a commit in the primary", "proj", run("git commit -m x"), "deny primary-commit"},
		{"a commit without hooks", "wt", run("git commit -n -m x"), "deny hook-bypass"},
		{"a reset in a peer's worktree", "busy", run("git reset --hard"), "deny worktree-hijack"},
		{"removing a peer's worktree", "wt", run("rm -rf ../busy"), "deny worktree-remove"},
		{"removing an idle worktree", "proj", run("git worktree remove ../wt"), "allow"},
		{"an edit over a peer's change", "wt", patch(write("app.go", "mine\n")), "deny collision"},
		{"a place that is only known later", "wt", run(`git -C "$(where)" reset --hard`), "unchecked primary-discard"},
		{"the graver rule comes first", "proj", run("git switch feature; ccx uninstall"), "deny self-protect"},
		{"settings that turn hooks off", "wt", patch(write(".claude/settings.json", `{"disableAllHooks":true}`)), "deny self-protect"},
		{"other settings", "wt", patch(write(".claude/settings.json", `{"model":"opus"}`)), "allow"},
		{"a subagent that shares the primary", "proj", agent.Call{Origin: agent.Subagent, Dispatch: agent.Dispatch{Shares: true}}, "deny dispatch"},
		{"an isolated subagent", "proj", agent.Call{Origin: agent.Subagent}, "allow"},
		{"an opt-in rule", "wt", run("git add -A"), "allow"},
		{"an ungoverned folder", "other", run("git reset --hard; echo x >y"), "allow"},
	} {
		if got := s.judge(c.cwd, c.call); outcome(got) != c.want {
			t.Errorf("%s: got %s (%s), want %s", c.name, outcome(got), got.Why, c.want)
		}
	}
}

func TestVerdictsAtGitHooks(t *testing.T) {
	t.Parallel()
	s := newScene(t, "echo 'Fix issue #7' >claimed; echo Tidy >plain; cd wt; echo more >>app.go; git add app.go")
	head := s.Sh(t, "git -C proj rev-parse HEAD")
	update := func(ref, old string) string { return fmt.Sprintf("HEAD %s %s %s\n", head, ref, old) }
	asAgent, remote := []string{"CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=me"}, []string{"origin", "url"}
	defer s.Watch(t)()
	for _, c := range []struct {
		rule      ID
		hook      git.Hook
		cwd       string
		env, args []string
		input     string
		want      receipts.Decision
	}{
		{Backstop, git.CommitMsg, "proj", asAgent, nil, "", receipts.Denied},
		{Backstop, git.CommitMsg, "proj", nil, nil, "", receipts.Allowed},
		{Backstop, git.CommitMsg, "wt", asAgent, nil, "", receipts.Allowed},
		{Claim, git.CommitMsg, "wt", asAgent, []string{"../claimed"}, "", receipts.Denied},
		{Claim, git.CommitMsg, "wt", nil, []string{"../claimed"}, "", receipts.Allowed},
		{Claim, git.CommitMsg, "wt", asAgent, []string{"../plain"}, "", receipts.Allowed},
		{Push, git.PrePush, "wt", nil, remote, update("refs/heads/main", head), receipts.Denied},
		{Push, git.PrePush, "wt", nil, remote, update("refs/heads/main", "000"), receipts.Allowed},
		{Push, git.PrePush, "wt", nil, remote, update("refs/heads/task", head), receipts.Allowed},
		{Push, git.PrePush, "wt", []string{host.DirectPush + "=1"}, remote, update("refs/heads/main", head), receipts.Escaped},
		{Push, git.PrePush, "wt", append(asAgent, host.DirectPush+"=1"), remote, update("refs/heads/main", head), receipts.Denied},
	} {
		setting := s.Setting
		setting.Host.Env, setting.Host.Dir = s.With(c.env...).Env, s.Path(c.cwd)
		checkout, _ := repo.Find(setting.Host.Dir)
		g, _ := NewGitRun(setting, checkout, c.hook, c.args, c.input)
		rule, _ := Find(c.rule)
		verdict, err := rule.Check(g)
		if got := cmp.Or(verdict, &Verdict{Decision: receipts.Allowed}); err != nil || got.Decision != c.want {
			t.Errorf("%+v: got %+v, %v", c, got, err)
		}
	}
}

func TestAnnounceListsItsChangesAndMakesNone(t *testing.T) {
	t.Parallel()
	s := newScene(t, "")
	defer s.Watch(t)()
	rule, _ := Find(Announce)
	verdicts := rule.Speak(s.session("wt", agent.Event{Moment: agent.Start}))
	if len(verdicts) != 1 || len(verdicts[0].Steps) != 2 {
		t.Fatalf("want a mark and one note for the peer, got %+v", verdicts)
	}
	if post, ok := verdicts[0].Steps[1].(PostNote); !ok || post.Note.From != s.Path("wt") {
		t.Errorf("got %+v", verdicts[0].Steps[1])
	}
	if outside := rule.Speak(s.session("other", agent.Event{Moment: agent.Start})); outside != nil {
		t.Errorf("outside a governed repository: %+v", outside)
	}
}
