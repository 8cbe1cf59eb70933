// Package enforce acts on the rules' verdicts, for the gate and for the git hooks alike:
// it makes the changes that a verdict needs, and leaves its receipt.
package enforce

import (
	"log/slog"

	"ccx/internal/rules"
	"ccx/internal/store/home"
	"ccx/internal/store/marks"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
)

// Enforcer serves one run of a hook.
type Enforcer struct {
	Host host.Host
	Logs home.Dir
	// Receipt has what all the run's receipts share.
	Receipt receipts.Receipt
}

// Apply acts on a verdict. It returns what is to be said, if anything.
func (e Enforcer) Apply(v rules.Verdict) (said rules.Verdict, speaks bool) {
	for _, step := range v.Steps {
		if !e.take(step, &v) {
			slog.Debug("the verdict no longer stands", "rule", v.Rule)
			return v, false
		}
	}
	slog.Debug("verdict", "rule", v.Rule, "decision", v.Decision, "target", v.Target, "reason", v.Reason)
	if v.Decision == receipts.Allowed {
		return v, false
	}
	receipt := e.Receipt
	receipt.Identity, receipt.Decision, receipt.Rule, receipt.Reason = e.Identity(), v.Decision, v.Rule, v.Reason
	receipt.Effect, receipt.Undecided = v.Effect, v.Undecided
	if v.Target != "" {
		receipt.Target = v.Target
	}
	receipts.Write(e.Logs, e.Host.Now(), receipt)
	return v, !v.Silent
}

// Identity is the running ccx's, with which a verdict is signed.
func (e Enforcer) Identity() host.Identity { return marks.Identity(e.Host, e.Logs) }

// take makes one change, and reports whether the verdict still stands. How a change went may alter what the verdict says.
func (e Enforcer) take(step rules.Step, v *rules.Verdict) bool {
	switch step := step.(type) {
	case rules.SetMark:
		step.Mark.Set(e.Host.Now())
	case rules.WinMark:
		return step.Mark.Set(e.Host.Now())
	case rules.DropStalePasses:
		marks.DropStalePasses(e.Logs, step.CommonDir, e.Host.Now())
	case rules.PostNote:
		if err := step.Notes.Post(step.To, step.Note); err != nil {
			slog.Debug("a note was not posted", "error", err)
		}
	case rules.ExcludeNest:
		step.Repo.Say = func(lines ...text.Message) { slog.Debug(text.Messages(lines).String()) }
		step.Repo.ExcludeNest(step.Root)
	case rules.DropNote:
		step.Envelope.Take()
	case rules.TakeNote:
		return step.Envelope.Take()
	case rules.SetNoteAside:
		return step.Envelope.SetAside()
	case rules.TakeSnapshot:
		if err := step.Store.Take(step.Call, step.Clone, step.Background); err != nil {
			*v = rules.Unwatched(step.Clone, err)
		}
	case rules.WatchInBackground:
		step.Snapshot.ToBackground()
	case rules.DropSnapshot:
		return step.Snapshot.Drop()
	case rules.KeepChange:
		if !step.Snapshot.Drop() {
			return false
		}
		if err := step.Change.Keep(step.Operation); err != nil {
			*v = rules.NotKept(*v, e.Logs, err)
		}
	case rules.RestorePrimary:
		then := step.Then(step.Repo.Repair(step.Cwd))
		if then == nil {
			return false
		}
		then.Rule, then.Target = v.Rule, v.Target
		*v = *then
	}
	return true
}
