package githooks

import (
	"fmt"
	"log/slog"
	"slices"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/rules"
	"ccx/internal/rules/enforce"
	"ccx/internal/rules/probe"
	"ccx/internal/store/exceptions"
	"ccx/internal/store/guards"
	"ccx/internal/store/home"
	"ccx/internal/store/marks"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
)

// run is one run of a git hook.
type run struct {
	enforce.Enforcer
	hook     git.Hook
	caller   agent.Caller
	checkout repo.Checkout
	// onlyProject leaves out ccx's own rules.
	onlyProject bool
	// refusal is the id under which a refusal has been recorded.
	refusal exceptions.RefusalID
}

// check applies the rules of one git hook and reports whether git may go on. It
// fails closed: a check that cannot decide refuses, and names a way out.
func check(h host.Host, dir home.Dir, hook git.Hook, args []string, input string) bool {
	r, scene := run{hook: hook, caller: clients.Caller(h.Env), checkout: currentCheckout(h)}, probe.In(h.Env)
	r.Enforcer = enforce.Enforcer{Host: h, Logs: scene.Logs(dir, r.caller.Session, h.Env), Receipt: receipts.Receipt{
		Tool: "git", GitHook: hook, Cwd: h.Dir, Target: r.checkout.Root, Session: r.caller.Session,
	}}
	slog.Debug("git hook", "name", hook, "checkout", r.checkout.Root, "agent", r.caller.IsAgent)
	if disk.Exists(dir.Guards()) {
		marks.Fired(r.Logs, string(hook)).Set(h.Now())
	}
	// --no-verify does not skip this hook, so ccx's own rules must never stop a person or a rebase there, even if ccx is broken.
	if hook == git.PrepareCommitMsg {
		marks.ClearChecked(r.checkout.GitDir)
		r.onlyProject = !r.caller.IsAgent || git.InHook(h).MidOperation(r.checkout.GitDir)
	}
	state, on, err := guards.Load(dir)
	switch {
	case err != nil && !r.onlyProject && (hook.Skippable() || len(rules.Table.At(hook)) > 0):
		return r.undecided("", err)
	case !on:
		return true
	}
	g, governed := rules.NewGitRun(rules.NewSetting(h, dir, state, r.caller.Session), r.checkout, hook, args, input)
	if !governed {
		r.tellUngoverned(dir)
		return true
	}
	return r.apply(g)
}

// tellUngoverned warns once for each commit or push, unless other repositories are meant to share the hook.
func (r run) tellUngoverned(dir home.Dir) {
	const notice = "ccx: the %s checks did not run: this repository is not governed. If it was moved or copied, run: "
	if r.Host.Env.Get(sharedVariable) == "" && (r.hook == git.CommitMsg || r.hook == git.PrePush) {
		r.Host.Show(text.Run(fmt.Sprintf(notice, r.hook), text.Program(dir.Binary())+" install"))
	}
}

func (r run) apply(g rules.GitRun) bool {
	if r.hook == git.PostCheckout {
		g.Strayed = recordSwitch(g)
	}
	var verdicts []rules.Verdict
	if !r.onlyProject {
		verdicts = g.Judge()
	}
	failures, err := runProjectHooks(g, verdicts)
	if err != nil && r.hook.CanRefuse() {
		return r.undecided("", err)
	} else if err != nil {
		r.Host.Show(hint.Format(fmt.Errorf("the project's %s hooks could not run: %w", r.hook, err))...)
	}
	verdicts, r.refusal = withAllowance(g, append(verdicts, failures...))
	own := len(verdicts) - len(failures)
	for _, verdict := range verdicts[:own] {
		if !r.applyVerdict(verdict) {
			return false
		}
	}
	if !r.applyFailures(verdicts[own:]) {
		return false
	}
	switch r.hook {
	case git.CommitMsg:
		marks.SetChecked(r.checkout.GitDir)
		useEarlyAllowance(g)
	case git.PrePush:
		g.Clearances().Use(exceptions.Pass{Ends: git.PrePush, GitDir: g.Checkout.GitDir})
	case git.PostCommit:
		g.Clearances().Use(exceptions.Pass{Ends: git.PostCommit, GitDir: g.Checkout.GitDir})
		r.recordSkippedChecks(g, rules.Enabled(g.Guards).Needing(r.hook))
	}
	return true
}

// withAllowance lets a refused command through if a person has allowed it, and otherwise records it for ccx allow.
func withAllowance(g rules.GitRun, verdicts []rules.Verdict) ([]rules.Verdict, exceptions.RefusalID) {
	if !slices.ContainsFunc(verdicts, rules.Verdict.Refuses) || g.IsProbe() {
		return verdicts, ""
	}
	now, digest := g.Host.Now(), g.Digest()
	if allowance, found := exceptions.AllowanceFor(g.Home, digest, now); found {
		// A commit has yet to pass commit-msg. If it does, or skips that, it moves HEAD, and no later one has its digest.
		isEarly := g.Hook.In(git.PreCommit, git.PreMergeCommit, git.PrepareCommitMsg)
		if allowed, covered := g.Allowing(verdicts, allowance); covered && (isEarly || allowance.Use(g.Home)) {
			return allowed, ""
		}
	}
	refusal := exceptions.Refusal{Time: now, Within: g.Clearances().Allowed()}
	refusal.Call = exceptions.Call{Digest: digest, Tool: "git " + string(g.Hook), Cwd: g.Checkout.Root, Session: g.Caller.Session}
	for _, v := range verdicts {
		if v.Refuses() {
			refusal.Objections, refusal.Final = append(refusal.Objections, v.Objection()), refusal.Final || v.Final()
		}
	}
	refusal.Record(g.Home)
	return verdicts, digest.ID()
}

// applyVerdict acts on one verdict, and reports whether git may go on.
func (r run) applyVerdict(verdict rules.Verdict) bool {
	if verdict.Caveat != "" {
		r.Host.Tell(fmt.Sprintf("ccx: [%s] %s", verdict.Rule, verdict.Caveat))
	}
	if verdict.Refuses() && verdict.Failure != nil {
		return r.undecided(verdict.Rule, verdict.Failure)
	}
	said, speaks := r.Apply(verdict)
	if speaks {
		r.Host.Show(said.Allowable(r.refusal, r.caller.IsAgent).Lines(r.Identity(), text.Sh)...)
	}
	return !said.Refuses()
}

func (r run) undecided(rule rules.ID, err error) bool {
	r.Apply(rules.Verdict{Rule: rule, Decision: receipts.Denied, Undecided: true})
	check := string(r.hook)
	if rule != "" {
		check = "[" + string(rule) + "]"
	}
	r.Host.Show(hint.Format(fmt.Errorf("refused, because the %s check could not run: %w", check, err))...)
	if !r.caller.IsAgent && r.hook.Skippable() {
		r.Host.Tell("hint: to go ahead unchecked this once, add --no-verify")
	}
	r.Host.Tell(fmt.Sprintf("(%s)", r.Identity()))
	return false
}

// recordSkippedChecks leaves a receipt for a commit that did not come by way of commit-msg. A rebase only repeats earlier ones.
func (r run) recordSkippedChecks(g rules.GitRun, watchers rules.Set) {
	if marks.ClearChecked(r.checkout.GitDir) || len(watchers) == 0 || g.Git.Operation(r.checkout.GitDir) == git.Rebase {
		return
	}
	reason := fmt.Sprintf("the commit %.12s skipped commit-msg", g.Git.Commit("HEAD"))
	r.Apply(rules.Verdict{Rule: watchers[0].ID, Decision: receipts.Unchecked, Reason: reason})
}

// recordSwitch notes who has switched the primary, and returns where it belongs if an agent has taken it from there.
func recordSwitch(g rules.GitRun) *rules.Stray {
	const ofBranch = "1" // as opposed to a checkout of files
	if !g.InPrimary || len(g.Args) < 3 || g.Args[2] != ofBranch {
		return nil
	}
	r := g.Repo()
	// A switch that the gate let through on purpose is as good as a person's: nothing complains of it, or undoes it.
	// So is one between a session's calls, which a person has typed into the client.
	if g.Clearances().Use(exceptions.Pass{Ends: git.PostCheckout, GitDir: g.Checkout.GitDir}) || g.Registry().IsBetweenCalls(g.Host.Now()) {
		r.Host.Env = r.Host.Env.Without(g.Caller.Variables...)
	}
	if at, expected, astray := r.NoteSwitch(g.Args[0], g.Args[1]); astray {
		return &rules.Stray{At: at, Expected: expected}
	}
	return nil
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
