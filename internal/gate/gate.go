// Package gate answers the client's PreToolUse hook. It fails open, and tells
// the model when it does.
package gate

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"ccx/internal/client"
	"ccx/internal/config"
	"ccx/internal/disk"
	"ccx/internal/effects"
	"ccx/internal/git"
	"ccx/internal/guards"
	"ccx/internal/hint"
	"ccx/internal/home"
	"ccx/internal/host"
	"ccx/internal/receipts"
	"ccx/internal/repo"
	"ccx/internal/rules"
	"ccx/internal/text"
	"ccx/internal/worktree"
)

// Answer reads one payload from stdin and returns what the hook prints: nothing, or one JSON object.
func Answer(h host.Host, dir home.Dir) (answer []byte) {
	g := gate{host: h, home: dir}
	defer func() {
		if r := recover(); r != nil {
			answer = g.unchecked(fmt.Errorf("ccx hit a bug: %v", r))
		}
	}()
	call, unreadable := client.ReadCall(h.Stdin)
	state, on, err := guards.Load(dir)
	if !on && err == nil {
		return nil
	}
	if !filepath.IsAbs(call.Cwd) {
		call.Cwd = h.Abs(call.Cwd)
	}
	g.call, g.guards = call, state
	if err := cmp.Or(err, unreadable); err != nil {
		return g.unchecked(err)
	}
	if cmp.Or(call.Event, client.PreToolUse) != client.PreToolUse {
		return nil
	}
	return g.judge()
}

type gate struct {
	host   host.Host
	home   home.Dir
	guards guards.Guards
	call   client.Call
	doubt  error
}

func (g *gate) judge() []byte {
	analysis := effects.Of(g.call, g.host.Env, g.guards.IsPrimary)
	for _, effect := range analysis.Effects {
		action := g.describe(effect)
		if refusal := rules.Judge(action, g.guards.Rules); refusal != nil {
			g.record(receipts.Denied, refusal.Rule, effect.Path)
			return client.Deny(g.advise(refusal, action).String())
		}
	}
	if analysis.Doubt != "" && len(g.guards.Repositories) > 0 {
		g.doubt = errors.New(analysis.Doubt)
	}
	if g.doubt != nil {
		return g.unchecked(g.doubt)
	}
	return nil
}

func (g *gate) describe(effect effects.Effect) rules.Action {
	clone, _ := g.guards.Governing(effect.Checkout)
	return rules.Action{
		Effect: effect, Home: g.home, Clone: clone, InPrimary: g.guards.IsPrimary(effect.Checkout),
		Policy: sync.OnceValue(func() config.Config {
			policy, _ := config.Load(clone, g.host.Env) // a broken policy leaves the defaults in force
			return policy
		}),
		Ignored: func() bool {
			_, ignored, err := git.In(effect.Checkout.Root, g.host.Env).Query("check-ignore", "--quiet", "--", effect.Path)
			g.doubt = cmp.Or(g.doubt, err)
			return ignored || err != nil
		},
		DeadWorktree: func() bool { return clone.InDeadWorktree(effect.Path) },
		PolicyFile:   func() string { return disk.Resolve(filepath.Join(clone.Name(), config.FileName)) },
		OwnWorktree: func() string {
			if own, _ := repo.Find(disk.Resolve(g.call.Cwd)); own.Linked() && own.CommonDir == clone.CommonDir {
				return own.Root
			}
			return ""
		},
	}
}

func (g *gate) advise(refusal *rules.Refusal, action rules.Action) *rules.Refusal {
	if !refusal.Worktree {
		return refusal
	}
	if suggestion, ok := worktree.Suggest(action.Clone, action.Policy().WorktreeLayout, g.call.Cwd, g.call.Session, g.host.Env); ok {
		refusal.Commands = []string{suggestion.Command}
	} else {
		refusal.Next = worktree.NeedsFirstCommit
	}
	return refusal
}

func (g *gate) unchecked(cause error) []byte {
	g.record(receipts.Unchecked, "", "")
	notice := "ccx let this call through, but it was not checked: " + cause.Error()
	if next := hint.Of(cause); next != "" {
		notice += " (" + next + ")"
	}
	return client.Notice(text.Line(notice) + ". Make sure that it does not change a primary checkout.")
}

func (g *gate) record(decision receipts.Decision, rule rules.ID, target string) {
	receipts.Write(g.home, g.host, receipts.Receipt{
		Decision: decision, Rule: rule, Target: target,
		Tool: g.call.Tool, Cwd: g.call.Cwd, Session: g.call.Session, Subagent: g.call.Subagent,
	})
}
