package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"ccx/internal/config"
	"ccx/internal/coord"
	"ccx/internal/hint"
	"ccx/internal/sequence"
	"ccx/internal/text"
	"ccx/internal/worktree"
)

func (a app) allocCommand() *cli.Command {
	return a.inRepo(&cli.Command{
		Name: "alloc", ArgsUsage: "KIND", Usage: "take the next number of a sequence for this worktree",
		Description: "Prints the padded number alone.\n\nExample: ccx alloc adr --title 'Use one queue'",
		Flags:       []cli.Flag{&cli.StringFlag{Name: "title", Usage: "`TEXT` that says what the number is for (required)"}},
	}, a.alloc)
}

func (a app) alloc(c *cli.Context, r worktree.Repo) error {
	here := a.checkout(c)
	switch {
	case strings.TrimSpace(c.String("title")) == "":
		return misuse(c, errors.New("missing --title TEXT"))
	case here.Root == "":
		return errNoCheckout
	}
	s, err := findSequence(r.Policy, c.Args().First())
	if err != nil {
		return err
	}
	floor, err := s.Floor(r.Clone, a.Env)
	if err != nil {
		return hint.With(fmt.Errorf("cannot see which numbers are taken: %w", err), "get git to read every branch, then try again")
	}
	allocation, err := coord.LedgerOf(r.Policy.StateDir(r.Clone), s.Kind).Next(floor, s.Pad, coord.Allocation{
		Title: c.String("title"), Branch: r.Branch(here), Worktree: here.Root, Claimed: a.Now().UTC().Format(time.RFC3339),
	}, func(fault error) { r.Say("warning: " + fault.Error()) })
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		printJSON(a, allocation)
	default:
		a.say("%s", allocation.Number)
	}
	if s.Pad > 0 && len(allocation.Number) > s.Pad {
		r.Say("warning: the number has outgrown pad; see that the sequence's patterns still match it")
	}
	if !here.Linked() && a.Env.IsAgent() {
		r.Say("warning: this number is the primary's, so it will refuse your commits in a worktree; take another there")
	}
	return nil
}

var errNoCheckout = hint.With(errors.New("this is a git dir, not a checkout"), "run this in the worktree that does the work")

func findSequence(policy config.Config, kind string) (sequence.Sequence, error) {
	all, err := sequence.All(policy)
	if err != nil {
		return sequence.Sequence{}, err
	}
	if i := slices.IndexFunc(all, func(s sequence.Sequence) bool { return strings.EqualFold(s.Kind, kind) }); i >= 0 {
		return all[i], nil
	}
	next := `a person can add one to "sequences" in the primary's ` + config.FileName
	if len(all) > 0 {
		next = "the sequences are: " + text.List(policy.SequenceKinds())
	}
	return sequence.Sequence{}, hint.With(fmt.Errorf("there is no sequence %.60q", kind), next)
}
