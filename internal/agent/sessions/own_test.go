package sessions

import (
	"fmt"
	"os"
	"testing"
	"time"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/e2e/testenv"
	"ccx/internal/git/repo"
	"ccx/internal/store/home"
	"ccx/internal/store/marks"
	"ccx/internal/sys/disk"
)

func TestASessionThatItsClientDoesNotRecordIsSeenByItsHooks(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	s.Sh(t, testenv.Project)
	dir := home.Dir(s.Root)
	note := func(id string, pid int, event agent.Event) {
		Registry{Env: s.With(fmt.Sprint("CLAUDE_PID=", pid)).Env, Home: dir, Self: id}.Note(clients.Default, event, time.Now())
	}
	in := func(root string) []Session {
		checkout, _ := repo.Find(s.Path(root))
		return Registry{Env: s.Env, Home: dir, Self: "asking"}.Read().In(checkout)
	}
	note("ended", noProcess, agent.Event{Cwd: s.Path("wt")})
	note("teammate", os.Getpid(), agent.Event{Cwd: s.Path("proj")})
	note("teammate", os.Getpid(), agent.Event{Cwd: s.Path("wt")})
	note("teammate", os.Getpid(), agent.Event{Cwd: s.Path("proj"), Subagent: "helper"})
	if found := in("wt"); len(found) != 1 || found[0].ID != "teammate" || found[0].State != Live || len(in("proj")) > 0 {
		t.Errorf("got %v in the worktree, and %v in the primary", found, in("proj"))
	}
	if left := marks.AllSessions(dir); len(left) != 1 {
		t.Errorf("the ended session's record is still there: %v", left)
	}
	if err := s.Register("after /clear", s.Path("wt")); err != nil {
		t.Fatal(err)
	}
	if found := in("wt"); len(found) != 1 || found[0].ID != "after /clear" {
		t.Errorf("the client's own record of the process does not count alone: %v", found)
	}
}

func TestASessionIsBetweenCallsOnlyWhileNoneMayRun(t *testing.T) {
	t.Parallel()
	shell := func(moment agent.Moment, id string) agent.Event {
		return agent.Event{Moment: moment, Call: agent.Call{ID: id, Origin: agent.Shell}}
	}
	begin, end, prompt := shell(agent.BeforeCall, "a"), shell(agent.AfterCall, "a"), agent.Event{Moment: agent.Prompt}
	toBackground, bySubagent := end, begin
	toBackground.Call.Background, bySubagent.Subagent = true, "helper"
	for name, c := range map[string]struct {
		events []agent.Event
		later  time.Duration
		want   bool
	}{
		"never seen":             {nil, 0, false},
		"running":                {[]agent.Event{begin}, 0, false},
		"ended":                  {[]agent.Event{begin, end}, 0, true},
		"one of two ended":       {[]agent.Event{begin, shell(agent.BeforeCall, "b"), end}, 0, false},
		"turned down":            {[]agent.Event{begin, prompt}, 0, true},
		"a subagent's":           {[]agent.Event{bySubagent, prompt}, 0, false},
		"in the background":      {[]agent.Event{begin, toBackground, prompt}, 0, false},
		"in the background long": {[]agent.Event{begin, toBackground}, time.Hour, true},
	} {
		r, now := Registry{Home: home.Dir(t.TempDir()), Self: "s"}, time.Now()
		for _, event := range c.events {
			r.NoteCall(event, false, now)
		}
		if got := r.IsBetweenCalls(now.Add(c.later)); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAStaleRecordIsReadAgainOnceItChanges(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	s.With(fmt.Sprint("DEAD=", noProcess)).Sh(t, `mkdir -p home/.claude/sessions; cd home/.claude/sessions
		for n in $(seq 150); do echo "{\"pid\": $DEAD, \"cwd\": \"$WORK\"}" >$n.json; done`)
	for _, record := range disk.List(s.Path("home/.claude/sessions"), "*") {
		if err := os.Chtimes(record, time.Time{}, time.Now().AddDate(-1, 0, 0)); err != nil {
			t.Fatal(err)
		}
	}
	r := Registry{Env: s.Env, Home: home.Dir(s.Root)}
	if !r.Read().Empty() || !marks.Ended(r.Home).IsSet() || !r.Read().Empty() {
		t.Fatal("the stale records count, or are not listed")
	}
	s.Sh(t, "echo '{' >home/.claude/sessions/7.json")
	if damaged := r.Read().Damaged(); len(damaged) != 1 {
		t.Errorf("got %v", damaged)
	}
}
