package cli

import (
	"cmp"
	"slices"

	"github.com/urfave/cli/v2"

	"ccx/internal/agent/clients"
	"ccx/internal/cli/usage"
	"ccx/internal/git"
	"ccx/internal/policy"
	"ccx/internal/rules"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/text"
)

func (a app) completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", ArgsUsage: string(shellKind),
		Usage: "print the script that completes ccx in a shell",
		Description: "SHELL is one of " + text.List(usage.Shells) + ". The script's first comment says how to load it. " +
			"It completes commands, flags, rules, worktrees, claims and sequences.",
		UsageText: `eval "$(ccx completion bash)"`,
		Action: func(c *cli.Context) error {
			script, known := usage.Script(c.Args().First())
			if !known {
				return usage.Misuse(c, text.Unknown("shell", c.Args().First(), usage.Shells))
			}
			a.print(script)
			return nil
		},
	}
}

// The kinds of value that a shell can be offered.
const (
	shellKind    usage.Kind = "SHELL"
	ruleKind     usage.Kind = "RULE"
	eventKind    usage.Kind = "EVENT"
	hookKind     usage.Kind = "HOOK"
	durationKind usage.Kind = "DURATION"
	toolKind     usage.Kind = "TOOL"
	decisionKind usage.Kind = "DECISION"
	worktreeKind usage.Kind = "WORKTREE"
	layoutKind   usage.Kind = "LAYOUT"
	refKind      usage.Kind = "REF"
	claimKind    usage.Kind = "KEY"
	sequenceKind usage.Kind = "KIND"
)

// values offers nothing where it cannot look, since a shell has no place for an error.
func (a app) values(kind usage.Kind, flag func(string) string) (all []usage.Candidate) {
	switch kind {
	case shellKind:
		return candidates(usage.Shells)
	case agentKind:
		return candidates(clients.Names(clients.All))
	case layoutKind:
		return candidates(policy.Layouts)
	case durationKind:
		return candidates([]string{"10m", "30m", "1h", "4h"})
	case toolKind:
		return candidates(rules.Table.Tools())
	case eventKind:
		return candidates(git.ClientHooks)
	case hookKind:
		return candidates(a.approvedHooks().Names())
	case decisionKind:
		return candidates(receipts.Decisions)
	case ruleKind:
		for _, rule := range slices.Concat(rules.Table, rules.OfProject(a.approvedHooks())) {
			all = append(all, usage.Candidate{Word: string(rule.ID), About: rule.Does()})
		}
	case worktreeKind, refKind, claimKind, sequenceKind, heldKind:
		if w, err := a.open(a.Abs(cmp.Or(flag("repo"), "."))); err == nil {
			return w.values(kind)
		}
	}
	return all
}

func (w openRepo) values(kind usage.Kind) (all []usage.Candidate) {
	switch kind {
	case worktreeKind:
		for _, checkout := range w.Linked() {
			all = append(all, usage.Candidate{Word: w.NameOf(checkout), About: checkout.Root})
		}
	case refKind:
		return candidates(w.RefNames())
	case claimKind:
		claims, _ := w.Claims().List()
		for _, claim := range claims {
			all = append(all, usage.Candidate{Word: claim.Key, About: claim.Holder()})
		}
	case heldKind:
		entries, _ := w.Held().Entries()
		for _, e := range entries {
			all = append(all, usage.Candidate{Word: e.ID, About: string(e.Kind) + " " + string(e.Root)})
		}
	case sequenceKind:
		return candidates(w.Policy.SequenceKinds())
	}
	return all
}

func candidates[S ~string](words []S) (all []usage.Candidate) {
	for _, word := range words {
		all = append(all, usage.Candidate{Word: string(word)})
	}
	return all
}
