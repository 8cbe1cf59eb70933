package githooks

import (
	"fmt"
	"sync"

	"ccx/internal/config"
	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/guards"
	"ccx/internal/hint"
	"ccx/internal/home"
	"ccx/internal/host"
	"ccx/internal/marks"
	"ccx/internal/probe"
	"ccx/internal/receipts"
	"ccx/internal/repo"
	"ccx/internal/rules"
	"ccx/internal/text"
	"ccx/internal/worktree"
)

// event is one run of a git hook. It answers the rules' questions, and acts on their verdicts.
type event struct {
	rules.GitRun
	host   host.Host
	input  string
	policy func() (config.Config, error) // loaded on first use
}

// check applies the rules of one git hook and reports whether git may go on. It
// fails closed: a check that cannot decide refuses, and names a way out.
func check(h host.Host, dir home.Dir, hook rules.GitHook, args []string, input string) bool {
	e := newEvent(h, dir, hook, args, input)
	if disk.Exists(dir.Guards()) {
		marks.Fired(e.Logs, string(hook)).Set(h.Now())
	}
	// --no-verify is no way past this one, so nothing that is broken may stop a person or strand a rebase.
	if hook == rules.PrepareCommitMsg {
		e.checked().Clear()
		if !h.Env.IsAgent() || e.MidOperation() {
			return true
		}
	}
	state, on, err := guards.Load(dir)
	switch {
	case err != nil && len(rules.Table.At(hook)) > 0:
		return e.undecided("", err)
	case !on:
		return true
	}
	if governed := e.locate(probe.In(h.Env).Over(state.Repositories)); !governed {
		e.tellUngoverned()
		return true
	}
	return e.apply(state.Enabled())
}

func newEvent(h host.Host, dir home.Dir, hook rules.GitHook, args []string, input string) *event {
	e := &event{host: h, input: input}
	e.GitRun = rules.GitRun{
		Facts: e, Hook: hook, Args: args, Env: h.Env, Now: h.Now(),
		Home: dir, Logs: probe.In(h.Env).Logs(dir, h.Env.Session()), Git: git.InHook(h), Checkout: currentCheckout(h),
	}
	e.policy = sync.OnceValues(func() (config.Config, error) { return config.Load(e.Clone, e.Env) })
	return e
}

// locate finds the event's checkout among the governed clones.
func (e *event) locate(clones repo.Clones) (governed bool) {
	e.Clone, governed = clones.Governing(e.Checkout)
	e.InPrimary = clones.IsPrimary(e.Checkout)
	return governed
}

// tellUngoverned speaks once for a commit or a push, unless the hook is one that other repositories are meant to run too.
func (e *event) tellUngoverned() {
	const notice = "ccx: the %s checks did not run: this repository is not governed. If it was moved or copied, run: %s install"
	if e.Env.Get(sharedVariable) == "" && (e.Hook == rules.CommitMsg || e.Hook == rules.PrePush) {
		e.host.Tell(fmt.Sprintf(notice, e.Hook, text.Shell(e.Home.Binary())))
	}
}

func (e *event) apply(enabled rules.Set) bool {
	for _, rule := range enabled.At(e.Hook) {
		if !e.obey(rule) {
			return false
		}
	}
	switch e.Hook {
	case rules.CommitMsg:
		e.checked().Set(e.Now)
	case rules.PostCommit:
		e.afterCommit(enabled.Needing(e.Hook))
	case rules.PostCheckout:
		e.afterCheckout(enabled.Needing(e.Hook))
	}
	return true
}

// obey acts on one rule's verdict, and reports whether git may go on.
func (e *event) obey(rule rules.Rule) bool {
	ruling, err := rule.Check(e.GitRun)
	if ruling != nil && ruling.Caveat != "" {
		e.host.Tell(fmt.Sprintf("ccx: [%s] %s", rule.ID, text.Line(ruling.Caveat)))
	}
	switch {
	case err != nil:
		return e.undecided(rule.ID, err)
	case ruling == nil || ruling.Deed == rules.Passed:
		return true
	case ruling.Deed == rules.Escaped:
		e.record(receipts.Escaped, rule.ID, "")
		e.host.Tell(fmt.Sprintf("ccx: WARNING [%s]: %s", rule.ID, text.Line(ruling.Why)))
		return true
	}
	e.host.Tell(ruling.Text(e.record(receipts.Denied, rule.ID, ""), text.Sh))
	return false
}

// currentCheckout is the one that git runs the hook for. GIT_DIR may name another than the folder's own.
func currentCheckout(h host.Host) repo.Checkout {
	checkout, _ := repo.Find(disk.Resolve(h.Dir))
	if gitDir := h.Env.Get("GIT_DIR"); gitDir != "" {
		if named, ok := repo.AtGitDir(h.Abs(gitDir)); ok && named.GitDir != checkout.GitDir {
			named.Root = disk.Resolve(h.Dir)
			return named
		}
	}
	return checkout
}

func (e *event) undecided(rule rules.ID, err error) bool {
	identity := e.record(receipts.Denied, rule, "")
	check := string(e.Hook)
	if rule != "" {
		check = "[" + string(rule) + "]"
	}
	e.host.Tell(hint.Format(fmt.Errorf("refused, because the %s check could not run: %w", check, err)))
	if !e.Env.IsAgent() {
		e.host.Tell("hint: to go ahead unchecked this once, add --no-verify")
	}
	e.host.Tell(fmt.Sprintf("(%s)", identity))
	return false
}

// Policy is one of rules.GitFacts.
func (e *event) Policy() (config.Config, error) { return e.policy() }

// Repo is one of rules.GitFacts.
func (e *event) Repo() worktree.Repo {
	policy, _ := e.policy()
	return worktree.Repo{Clone: e.Clone, Policy: policy, Host: e.host, Home: e.Home, Marks: e.Logs}
}

// record writes a receipt, and returns the identity that it bears.
func (e *event) record(decision receipts.Decision, rule rules.ID, reason string) host.Identity {
	identity := marks.Identity(e.host, e.Logs)
	receipts.Write(e.Logs, e.Now, receipts.Receipt{
		Tool: "git", Reason: reason, Identity: identity,
		Decision: decision, Rule: rule, GitHook: e.Hook, Cwd: e.host.Dir, Target: e.Checkout.Root, Session: e.Env.Session(),
	})
	return identity
}
