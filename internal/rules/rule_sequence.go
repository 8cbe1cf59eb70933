package rules

import (
	"fmt"
	"path"
	"slices"
	"sync"

	"ccx/internal/rules/probe"
	"ccx/internal/sys/text"
	"ccx/internal/team"
	"ccx/internal/team/sequence"
)

// Sequence keeps numbered files from sharing a number.
const Sequence ID = "sequence"

func checkSequence(g GitRun) (*Verdict, error) {
	pol, err := g.policy()
	if !pol.MayHaveSequences() || g.midOperation() {
		return nil, nil
	}
	var all []sequence.Sequence
	if err == nil {
		all, err = sequence.All(pol)
	}
	if err != nil {
		return nil, err
	}
	change := sequence.Change{
		Git: g.Git, Parent: g.Git.Commit("HEAD"), Trunks: sync.OnceValue(g.Repo().TrunkRefs),
		Owner: func(kind string, n team.Number) string {
			switch a, found, err := team.LedgerOf(pol.StateDir(g.Clone), kind).Get(n); {
			case err != nil:
				return "has a corrupt record: " + err.Error()
			case !found:
				return "was never allocated"
			case !a.HeldBy(g.Checkout.Root, g.Git.Branch()):
				return "is allocated to " + a.Worktree
			}
			return ""
		},
	}
	var faults []sequence.Fault
	for _, s := range all {
		found, err := s.Check(change)
		if err != nil {
			return nil, err
		}
		faults = append(faults, found...)
	}
	return g.refuseNumbers(faults), nil
}

func (g GitRun) refuseNumbers(faults []sequence.Fault) *Verdict {
	if len(faults) == 0 {
		return nil
	}
	refusal := &Verdict{
		Why:  "the commit would misuse a sequence's numbers:",
		Next: "Give each number exactly one row in the index, stage that, and commit again.",
	}
	for _, f := range faults {
		refusal.Details = append(refusal.Details, fmt.Sprintf("%s: %s", f.File, f.Detail))
	}
	if i := slices.IndexFunc(faults, sequence.Fault.NeedsNumber); i >= 0 {
		refusal.Next = "Rename the file to a number of your own, give that a row if there is an index, and commit again. This prints one:"
		title := path.Base(faults[i].File)
		refusal.Commands = []text.Command{{g.Home.Binary(), "alloc", faults[i].Kind, "--title", title, "--repo", g.Checkout.Root}}
	}
	return refusal
}

func sequenceProbes() probes {
	adding := func(file string) probe.Act {
		return probe.Git(probe.Worktree, "commit", "-m", "Decide", file).Adding(file)
	}
	return probes{adding("decisions/2-unallocated.md").Unlike(adding("decisions/1-allocated.md"))}
}
