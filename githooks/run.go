package githooks

import (
	"fmt"
	"io"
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

// checks holds the verdict of each rule that runs at a git hook.
var checks = map[rules.ID]func(*event) (*rules.Refusal, error){
	rules.Push:     checkPush,
	rules.Backstop: checkBackstop,
	rules.Claim:    checkClaim,
	rules.Sequence: checkSequence,
	rules.Leak:     checkLeak,
}

// event is one run of a git hook in a governed repository.
type event struct {
	host.Host
	home      home.Dir
	logs      home.Dir // where its receipts go
	hook      rules.GitHook
	args      []string
	input     string
	git       git.Runner
	checkout  repo.Checkout
	clone     repo.Clone
	inPrimary bool
	policy    func() (config.Config, error) // loaded on first use
}

// check applies the rules of one git hook and reports whether git may go on. It
// fails closed: a check that cannot decide refuses, and names a way out.
func check(h host.Host, dir home.Dir, hook rules.GitHook, args []string, input string) bool {
	scene := probe.In(h.Env)
	e := &event{Host: h, home: dir, logs: scene.Logs(dir, h.Env.Session()), hook: hook, args: args, input: input, git: git.InHook(h), checkout: currentCheckout(h)}
	if disk.Exists(dir.Guards()) {
		marks.Fired(e.logs, string(hook)).Set(h.Now())
	}
	// --no-verify is no way past this one, so nothing that is broken may stop a person or strand a rebase.
	if hook == rules.PrepareCommitMsg {
		if e.checked().Clear(); !h.Env.IsAgent() || e.midOperation() {
			return true
		}
	}
	state, on, err := guards.Load(dir)
	if err != nil && len(rules.Table.At(hook)) > 0 {
		return e.undecided("", err)
	}
	if !on {
		return true
	}
	state.Repositories = scene.Over(state.Repositories)
	var governed bool
	if e.clone, governed = state.Repositories.Governing(e.checkout); !governed {
		if h.Env.Get(sharedVariable) == "" && (hook == rules.CommitMsg || hook == rules.PrePush) {
			fmt.Fprintf(h.Stderr, "ccx: the %s checks did not run: this repository is not governed. If it was moved or copied, run: %s install\n",
				hook, text.Shell(dir.Binary()))
		}
		return true
	}
	e.inPrimary = state.Repositories.IsPrimary(e.checkout)
	e.policy = sync.OnceValues(func() (config.Config, error) { return config.Load(e.clone, e.Env) })
	return e.apply(state.Enabled())
}

func (e *event) apply(enabled rules.Set) bool {
	for _, rule := range enabled.At(e.hook) {
		refusal, err := checks[rule.ID](e)
		if err != nil {
			return e.undecided(rule.ID, err)
		}
		if refusal != nil {
			refusal.Rule = rule.ID
			fmt.Fprintln(e.Stderr, refusal.Text(e.record(receipts.Denied, rule.ID, ""), text.Sh))
			return false
		}
	}
	switch e.hook {
	case rules.CommitMsg:
		e.checked().Set(e.Now())
	case rules.PostCommit:
		e.afterCommit(enabled.Needing(e.hook))
	case rules.PostCheckout:
		e.afterCheckout(enabled.Needing(e.hook))
	}
	return true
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
	check := string(e.hook)
	if rule != "" {
		check = "[" + string(rule) + "]"
	}
	_, _ = io.WriteString(e.Stderr, hint.Format(fmt.Errorf("refused, because the %s check could not run: %w", check, err)))
	if !e.Env.IsAgent() {
		fmt.Fprintln(e.Stderr, "hint: to go ahead unchecked this once, add --no-verify")
	}
	fmt.Fprintf(e.Stderr, "(%s)\n", identity)
	return false
}

// repo is the clone, for advice and for the record of who switched it. A broken policy leaves the defaults.
func (e *event) repo() worktree.Repo {
	policy, _ := e.policy()
	return worktree.Repo{Clone: e.clone, Policy: policy, Host: e.Host, Home: e.home, Marks: e.logs}
}

// record writes a receipt, and returns the identity that it bears.
func (e *event) record(decision receipts.Decision, rule rules.ID, reason string) host.Identity {
	identity := marks.Identity(e.Host, e.logs)
	receipts.Write(e.logs, e.Now(), receipts.Receipt{
		Tool: "git", Reason: reason, Identity: identity,
		Decision: decision, Rule: rule, GitHook: e.hook, Cwd: e.Dir, Target: e.checkout.Root, Session: e.Env.Session(),
	})
	return identity
}
