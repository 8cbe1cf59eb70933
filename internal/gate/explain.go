package gate

import (
	"cmp"
	"slices"

	"ccx/internal/client"
	"ccx/internal/effects"
	"ccx/internal/host"
	"ccx/internal/receipts"
	"ccx/internal/rules"
)

// Allowed is the decision that leaves no receipt.
const Allowed receipts.Decision = "allow"

// Place is what a checkout is to the rules.
type Place string

// The places.
const (
	Primary    Place = "primary"
	Worktree   Place = "worktree"
	Ungoverned Place = "ungoverned"
	Outside    Place = "none"
	Unknown    Place = "unknown"
)

// Explanation is a verdict with its grounds.
type Explanation struct {
	Schema   int               `json:"schema"`
	Tool     client.Tool       `json:"tool"`
	Cwd      string            `json:"cwd"`
	Effects  []ExplainedEffect `json:"effects"`
	Decision receipts.Decision `json:"decision"`
	Rule     rules.ID          `json:"rule,omitempty"`
	Message  string            `json:"message,omitempty"` // what the model would be told, or a note on an allowed call
}

// ExplainedEffect is an effect for people.
type ExplainedEffect struct {
	Kind     effects.Kind `json:"kind"`
	By       string       `json:"by"`
	Options  []string     `json:"options,omitempty"`
	Path     string       `json:"path,omitempty"`
	Checkout string       `json:"checkout,omitempty"`
	Place    Place        `json:"place"`
}

// Explain judges a call as the hook would, and leaves no receipt. on says whether any guard is installed.
func (g Gate) Explain(call client.Call, on bool, by host.Identity) Explanation {
	x := Explanation{Schema: 1, Tool: call.Tool, Cwd: call.Cwd, Effects: []ExplainedEffect{}, Decision: Allowed}
	switch verdict := g.Judge(call); {
	case !on:
		x.Message = "ccx is not installed, so no rule is on."
	case verdict.Refusal != nil:
		x.Decision, x.Rule, x.Message = receipts.Denied, verdict.Rule, verdict.Refusal.Text(by, dialect(call.Tool))
	case verdict.Doubt != nil:
		x.Decision, x.Rule, x.Message = receipts.Unchecked, verdict.Rule, notice(verdict)
	case len(verdict.Notes) > 0:
		x.Message = verdict.Notes[0].Text(by, dialect(call.Tool))
	}
	// The hook leaves out the effects that no rule could mind.
	all := within(timeLimit, func() Verdict {
		return Verdict{Effects: effects.Of(call, effects.Setting{Env: g.Env, Clones: g.Guards.Repositories, Thorough: true}).Effects}
	})
	for _, e := range all.Effects {
		checkout := cmp.Or(e.Checkout.Root, e.Checkout.GitDir)
		x.Effects = append(x.Effects, ExplainedEffect{e.Kind, e.By, e.Options, e.Shown(), checkout, g.place(e)})
	}
	if x.Message == "" && slices.ContainsFunc(x.Effects, func(e ExplainedEffect) bool {
		return (e.By == "git push" || e.Kind == effects.Commit) && (e.Place == Primary || e.Place == Worktree)
	}) {
		x.Message = "The rules at git's own hooks are judged only when git runs."
	}
	return x
}

func (g Gate) place(e effects.Effect) Place {
	switch _, governed := g.Guards.Repositories.Governing(e.Checkout); {
	case e.Path == "" && !e.Global:
		return Unknown
	case g.Guards.Repositories.IsPrimary(e.Checkout):
		return Primary
	case governed:
		return Worktree
	case e.Checkout.Root != "" || e.Checkout.GitDir != "":
		return Ungoverned
	}
	return Outside
}
