package gate

import (
	"cmp"
	"slices"

	"ccx/internal/agent"
	"ccx/internal/analysis/effects"
	"ccx/internal/git/repo"
	"ccx/internal/rules"
	"ccx/internal/store/exceptions"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/text"
)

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
	Tool     agent.Tool        `json:"tool"`
	Cwd      string            `json:"cwd"`
	Effects  []ExplainedEffect `json:"effects"`
	Decision receipts.Decision `json:"decision"`
	Rule     rules.ID          `json:"rule,omitempty"`
	Message  text.Messages     `json:"message,omitempty"` // what the model would be told, or a note on an allowed call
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

// Explain judges a call as the hook would, and changes nothing. on says whether any guard is installed.
func Explain(setting rules.Setting, on bool, client agent.Client, event agent.Event) Explanation {
	x := Explanation{Schema: 1, Tool: event.Call.Tool, Cwd: event.Cwd, Effects: []ExplainedEffect{}, Decision: receipts.Allowed}
	withoutUsing := func(exceptions.Allowance) bool { return true }
	if result := judgeWithAllowance(rules.NewSession(setting, client, event), withoutUsing); !on {
		x.Message = text.Paragraph("ccx is not installed, so no rule is on.")
	} else if len(result.verdicts) > 0 {
		asked := slices.IndexFunc(result.verdicts, func(v rules.Verdict) bool { return v.Decision == receipts.Asked })
		verdict := result.verdicts[max(asked, 0)].Allowable(digest(event).ID(), true)
		x.Message = verdict.Lines(setting.Host.Identity(), event.Call.Script.Dialect)
		if verdict.Decision != receipts.Noticed && !verdict.Silent {
			x.Decision, x.Rule = verdict.Decision, verdict.Rule
		}
	}
	clones := setting.Guards.Repositories
	// The hook leaves out the effects that no rule could object to.
	all := within(timeLimit, func() judgement {
		thorough := effects.Setting{Env: setting.Host.Env, Clones: clones, ProjectHooks: setting.Guards.ProjectHooks, Thorough: true}
		return judgement{effects: effects.Of(event.Call, event.Cwd, thorough).Effects}
	})
	for _, e := range all.effects {
		if e.Kind == effects.Stash && e.Stash.Action == effects.StashSave { // the same command is listed as a discard
			continue
		}
		checkout, place := cmp.Or(e.Checkout.Root, e.Checkout.GitDir), placeOf(e, clones)
		x.Effects = append(x.Effects, ExplainedEffect{e.Kind, e.By, e.Options, e.Shown(), checkout, place})
		clone, _ := clones.Governing(e.Checkout)
		if pause, paused := setting.Pauses.Covering(clone); paused && x.Message == nil {
			x.Message = text.Paragraph("The guards are paused until " + pause.Ends(setting.Host.Now()) + ".")
		}
		runsGitHooks := e.Verb == "push" || e.Kind == effects.Commit
		if runsGitHooks && (place == Primary || place == Worktree) && x.Message == nil {
			x.Message = text.Paragraph("The rules at git's own hooks are judged only when git runs.")
		}
	}
	return x
}

func placeOf(e effects.Effect, clones repo.Clones) Place {
	switch _, governed := clones.Governing(e.Checkout); {
	case e.Path == "" && !e.Global:
		return Unknown
	case clones.IsPrimary(e.Checkout):
		return Primary
	case governed:
		return Worktree
	case e.Checkout.Root != "" || e.Checkout.GitDir != "":
		return Ungoverned
	}
	return Outside
}
