package rules

import (
	"testing"
	"time"

	"ccx/internal/agent"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/store/exceptions"
	"ccx/internal/sys/text"
)

func TestStanding(t *testing.T) {
	t.Parallel()
	clone := repo.Clone{CommonDir: "/a"}
	for _, c := range []struct {
		rule              ID
		inPolicy          policy.Mode
		disabled          bool
		offHere, isPaused bool
		want              Standing
	}{
		{rule: Push, want: Standing{policy.Deny, ByInstall}},
		{rule: Push, inPolicy: policy.Warn, want: Standing{policy.Warn, ByPolicy}},
		{rule: Push, inPolicy: policy.Deny, disabled: true, want: Standing{policy.Off, ByInstall}},
		{rule: Push, inPolicy: policy.Deny, offHere: true, want: Standing{policy.Off, ByChoice}},
		{rule: Push, inPolicy: policy.Ask, isPaused: true, want: Standing{policy.Off, ByPause}},
		{rule: SelfProtect, inPolicy: policy.Off, offHere: true, isPaused: true, want: Standing{policy.Deny, ByInstall}},
		{rule: Leak, want: Standing{policy.Off, ByInstall}},
		{rule: Leak, inPolicy: policy.Deny, want: Standing{policy.Deny, ByPolicy}},
		{rule: Leak, inPolicy: policy.Deny, offHere: true, want: Standing{policy.Off, ByChoice}},
		{rule: Relocate, inPolicy: policy.Deny, want: Standing{policy.Off, ByInstall}}, // no hook is wired for it
		{rule: Banner, inPolicy: policy.Off, want: Standing{policy.Off, ByPolicy}},
		{rule: Banner, inPolicy: policy.Ask, want: Standing{policy.Deny, ByInstall}},
		{rule: Announce, isPaused: true, want: Standing{policy.Deny, ByInstall}},
		{rule: Selfheal, isPaused: true, want: Standing{policy.Off, ByPause}},
	} {
		var s Setting
		var pol policy.Policy
		s.Guards.Rules = Table.Where(func(r Rule) bool { return r.Default != OptIn && (r.ID != c.rule || !c.disabled) }).IDs()
		if c.offHere {
			s.Guards.OffIn = map[string][]ID{clone.CommonDir: {c.rule}}
		}
		if c.isPaused {
			s.Pauses = exceptions.Pauses{{Repository: clone, Expiry: exceptions.Expiry{Until: time.Now()}}}
		}
		if c.inPolicy != "" {
			pol.Rules = map[ID]policy.Mode{c.rule: c.inPolicy}
		}
		if rule, _ := Find(c.rule); s.StandingOf(rule, clone, pol) != c.want {
			t.Errorf("%+v: got %+v", c, s.StandingOf(rule, clone, pol))
		}
	}
}

func TestModesAtTheGate(t *testing.T) {
	t.Parallel()
	s := newScene(t, `echo '{"rules": {"shell-write": "ask", "primary-commit": "warn", "primary-discard": "off", "hook-bypass": "off"}}' >proj/ccx.config.json`)
	for _, c := range []struct {
		script  string
		nobody  bool // is there to ask
		allowed []ID
		want    string
		passes  int
	}{
		{script: "touch a b", want: "ask shell-write"},
		{script: "touch a", nobody: true, want: "deny shell-write"},
		{script: "touch a; git switch feature", want: "deny primary-head"},
		{script: "git commit -m a; touch a; git commit -m b", want: "warn primary-commit, ask shell-write", passes: 2},
		{script: "git stash", want: "escape primary-discard"},
		{script: `git -C "$(cat where)" stash`, want: "unchecked worktree-hijack"},
		{script: "git config --global core.hooksPath x", want: "deny hook-bypass"},
		{script: "git switch feature", allowed: []ID{PrimaryHead}, want: "escape primary-head", passes: 1},
		{script: "ccx resume", allowed: []ID{SelfProtect}, want: "deny self-protect"},
	} {
		session := s.session("proj", agent.Event{Moment: agent.BeforeCall, Call: run(c.script), CanAsk: !c.nobody})
		session.Allowed = c.allowed
		_, verdicts := session.Judge()
		var got []string
		passes := 0
		for _, v := range verdicts {
			got, passes = append(got, outcome(v)), passes+len(v.Passes)
		}
		if text.List(got) != c.want || passes != c.passes {
			t.Errorf("%s: got %q with %d passes, want %q with %d", c.script, got, passes, c.want, c.passes)
		}
	}
}
