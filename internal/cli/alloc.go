package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"ccx/internal/cli/usage"
	"ccx/internal/policy"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
	"ccx/internal/team"
	"ccx/internal/team/sequence"
)

func (a app) allocCommand() *cli.Command {
	return a.inRepo(validPolicyAndCheckout, a.alloc, cli.Command{
		Name: "alloc", ArgsUsage: string(sequenceKind),
		Usage:       "take the next number of a sequence for this worktree",
		Description: "KIND is one of the policy's sequences. Prints the padded number alone.",
		UsageText:   "ccx alloc adr --title 'Use one queue'",
		Flags:       []cli.Flag{usage.Value("title", "`TEXT` that says what the number is for (required)")},
	})
}

func (a app) alloc(c *cli.Context, w openRepo) error {
	if strings.TrimSpace(c.String("title")) == "" {
		return usage.Misuse(c, errors.New("missing --title TEXT"))
	}
	s, err := findSequence(w.Policy, c.Args().First())
	if err != nil {
		return err
	}
	floor, err := s.Floor(w.Clone, a.Env)
	if err != nil {
		return hint.With(fmt.Errorf("cannot see which numbers are taken: %w", err), "get git to read every branch, then try again")
	}
	allocation, err := team.LedgerOf(w.Policy.StateDir(w.Clone), s.Kind).Next(floor, s.Pad, team.Allocation{
		Title: c.String("title"), Branch: w.Branch(w.here), Worktree: w.here.Root, Claimed: a.Now().UTC().Format(time.RFC3339),
	}, func(fault error) { a.warn(fault.Error()) })
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		printJSON(a, allocation)
	default:
		a.say("%s", allocation.Number)
	}
	if s.Pad > 0 && len(allocation.Number) > s.Pad {
		a.warn("the number has outgrown pad; see that the sequence's patterns still match it")
	}
	if !w.here.Linked() && a.caller().IsAgent {
		a.warn("this number is the primary's, so it will refuse your commits in a worktree; take another there")
	}
	return nil
}

func findSequence(pol policy.Policy, kind string) (sequence.Sequence, error) {
	all, err := sequence.All(pol)
	if err != nil {
		return sequence.Sequence{}, err
	}
	if i := slices.IndexFunc(all, func(s sequence.Sequence) bool { return strings.EqualFold(s.Kind, kind) }); i >= 0 {
		return all[i], nil
	}
	next := `a person can add one to "sequences" in the primary's ` + policy.FileName
	if len(all) > 0 {
		next = "the sequences are: " + text.List(pol.SequenceKinds())
	}
	return sequence.Sequence{}, hint.With(fmt.Errorf("there is no sequence %.60q", kind), next)
}
