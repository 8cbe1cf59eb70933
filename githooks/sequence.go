package githooks

import (
	"fmt"
	"path"
	"slices"
	"sync"

	"ccx/internal/coord"
	"ccx/internal/rules"
	"ccx/internal/sequence"
	"ccx/internal/text"
)

func checkSequence(e *event) (*rules.Refusal, error) {
	policy, err := e.policy()
	if !policy.MayHaveSequences() || e.midOperation() {
		return nil, nil
	}
	var all []sequence.Sequence
	if err == nil {
		all, err = sequence.All(policy)
	}
	if err != nil {
		return nil, err
	}
	change := sequence.Change{
		Git: e.git, Parent: e.git.Commit("HEAD"), Trunks: sync.OnceValue(e.repo().TrunkRefs),
		Owner: func(kind string, n coord.Number) string {
			switch a, found, err := coord.LedgerOf(policy.StateDir(e.clone), kind).Get(n); {
			case err != nil:
				return "has a corrupt record: " + err.Error()
			case !found:
				return "was never allocated"
			case !a.HeldBy(e.checkout.Root, e.git.Branch()):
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
	return e.refuseNumbers(faults), nil
}

func (e *event) refuseNumbers(faults []sequence.Fault) *rules.Refusal {
	if len(faults) == 0 {
		return nil
	}
	refusal := &rules.Refusal{Why: "the commit would misuse a sequence's numbers:", Next: "Give each number exactly one row in the index, stage that, and commit again."}
	for _, f := range faults {
		refusal.Details = append(refusal.Details, fmt.Sprintf("%s: %s", f.File, f.Detail))
	}
	if i := slices.IndexFunc(faults, sequence.Fault.NeedsNumber); i >= 0 {
		refusal.Next = "Rename the file to a number of your own, give that a row if there is an index, and commit again. This prints one:"
		refusal.Commands = []text.Command{{e.home.Binary(), "alloc", faults[i].Kind, "--title", path.Base(faults[i].File), "--repo", e.checkout.Root}}
	}
	return refusal
}
