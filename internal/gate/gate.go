// Package gate puts the effects of a tool call before the rules, and answers
// the client's hooks with the verdict. It fails open, and says so when it does.
package gate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"ccx/internal/client"
	"ccx/internal/effects"
	"ccx/internal/guards"
	"ccx/internal/home"
	"ccx/internal/host"
	"ccx/internal/repo"
	"ccx/internal/rules"
	"ccx/internal/sessions"
)

// timeLimit leaves a wide margin before the client would kill the hook, which it does in silence.
const timeLimit = 15 * time.Second

var (
	errBug  = errors.New("ccx hit a bug")
	errSlow = errors.New("judging it takes too long")
)

// Gate judges calls by one state of the guards.
type Gate struct {
	Env    host.Env
	Home   home.Dir
	Logs   home.Dir // has the marks and receipts: Home, but for the doctor's probes
	Guards guards.Guards
}

// Verdict is what becomes of a call. It passes in silence if it has no Refusal, Doubt or Notes.
type Verdict struct {
	Effects []effects.Effect
	Refusal *rules.Ruling
	Doubt   error  // why it was not checked
	Notes   []Note // for a call that goes ahead

	// Of the effect that was refused, or that could not be judged:
	Rule   rules.ID
	Target string
}

// Note is what a rule has to say of a file, short of refusing.
type Note struct {
	*rules.Ruling
	Target string
}

// Judge works out a call's effects and judges them.
func (g Gate) Judge(call client.Call) Verdict {
	return within(timeLimit, func() Verdict {
		t := &trial{Gate: g, call: call, roster: sync.OnceValue(g.registry(call).Read)}
		shared := func(c repo.Checkout) bool { return len(t.roster().In(c)) > 0 }
		analysis := effects.Of(call, effects.Setting{Env: g.Env, Clones: g.Guards.Repositories, Shared: shared})
		t.Effects = analysis.Effects
		// The graver rules see all the effects first, so that following one refusal does not lead to a worse one.
		if !t.refuses(rules.Always) && !t.refuses(rules.On) && !t.refuses(rules.OptIn) && len(g.Guards.Repositories) > 0 {
			t.Doubt = cmp.Or(t.Doubt, analysis.Doubt)
		}
		return t.Verdict
	})
}

// unlessBug returns a panic as an error. Go would exit 2, at which the client blocks a call or drops a prompt.
func unlessBug(work func()) (bug error) {
	defer func() {
		if r := recover(); r != nil {
			bug = fmt.Errorf("%w: %v", errBug, r)
		}
	}()
	work()
	return nil
}

// within turns a panic or a delay into a doubt.
func within(limit time.Duration, judge func() Verdict) Verdict {
	done := make(chan Verdict, 1)
	go func() {
		if bug := unlessBug(func() { done <- judge() }); bug != nil {
			done <- Verdict{Doubt: bug}
		}
	}()
	select {
	case verdict := <-done:
		return verdict
	case <-time.After(limit):
		return Verdict{Doubt: fmt.Errorf("%w: more than %v", errSlow, limit)}
	}
}

// trial is the judging of one call.
type trial struct {
	Gate
	Verdict
	memory
	call   client.Call
	roster func() sessions.Roster
}

// refuses finds the first effect that an enabled rule of one tier objects to.
func (t *trial) refuses(tier rules.Default) bool {
	if len(t.Effects) == 0 {
		return false
	}
	set := rules.Table.Where(func(r rules.Rule) bool {
		return r.Default == tier && (tier == rules.Always || slices.Contains(t.Guards.Rules, r.ID))
	})
	for i, effect := range t.Effects {
		for _, rule := range set.For(t.call.Tool, effect.Kind) {
			if effect.Path == "" && !effect.Global {
				t.unplaced(rule, effect)
				continue
			}
			f := facts{trial: t, Effect: effect, earlier: t.Effects[:i], rule: rule.ID}
			clones := t.Guards.Repositories
			f.clone, _ = clones.Governing(effect.Checkout)
			refusal := rule.Judge(rules.Action{
				Effect: effect, Facts: f, Home: t.Home, Clones: clones, Clone: f.clone, InPrimary: clones.IsPrimary(effect.Checkout),
			})
			if refusal != nil && refusal.Deed == rules.Noticed {
				t.note(Note{refusal, effect.Shown()})
			} else if refusal != nil {
				t.Refusal, t.Doubt, t.Rule, t.Target = f.advise(refusal), nil, rule.ID, effect.Shown()
				return true
			}
		}
	}
	return false
}

// unplaced notes an effect that a rule would judge if its place were known.
func (t *trial) unplaced(rule rules.Rule, effect effects.Effect) {
	if rule.MindsUnplaced() && len(t.Guards.Repositories) > 0 {
		t.doubt(rule.ID, "", fmt.Errorf("where %s acts is only known when the command runs", effect.By))
	}
}

// note keeps the first few, once each.
func (t *trial) note(note Note) {
	const most = 3
	if len(t.Notes) < most && !slices.ContainsFunc(t.Notes, func(n Note) bool { return n.Target == note.Target }) {
		t.Notes = append(t.Notes, note)
	}
}

// doubt keeps the first reason why something was not checked.
func (t *trial) doubt(rule rules.ID, target string, why error) {
	if t.Doubt == nil && why != nil {
		t.Doubt, t.Rule, t.Target = why, rule, target
	}
}
