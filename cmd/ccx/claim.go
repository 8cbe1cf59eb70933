package main

import (
	"errors"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/urfave/cli/v2"

	"ccx/internal/coord"
	"ccx/internal/git"
	"ccx/internal/hint"
	"ccx/internal/text"
	"ccx/internal/worktree"
)

func (a app) claimCommand() *cli.Command {
	return &cli.Command{
		Name:        "claim",
		Usage:       "say which worktree is working on what",
		Description: "Example: ccx claim take 42 --note 'login times out'",
		Subcommands: []*cli.Command{
			a.inCheckout(&cli.Command{
				Name: "take", ArgsUsage: "KEY", Usage: "claim KEY for this worktree, or update your note",
				Flags: []cli.Flag{&cli.StringFlag{Name: "note", Usage: "`TEXT` that others see"}},
			}, a.takeClaim),
			a.inCheckout(&cli.Command{
				Name: "release", ArgsUsage: "KEY", Usage: "give up a claim",
				Flags: []cli.Flag{switchFlag("force", "release another worktree's claim, or a corrupt one")},
			}, a.releaseClaim),
			a.inCheckout(&cli.Command{Name: "list", Usage: "show this repository's claims"}, a.listClaims),
		},
	}
}

// workplace is the checkout you stand in, with its repository's claims.
type workplace struct {
	coord.Claims
	root    string
	primary bool
	kinds   []string
}

func (a app) inCheckout(command *cli.Command, action func(*cli.Context, workplace) error) *cli.Command {
	return a.inRepo(command, func(c *cli.Context, r worktree.Repo) error {
		checkout := a.checkout(c)
		if checkout.Root == "" {
			return errNoCheckout
		}
		return action(c, workplace{r.Claims(), checkout.Root, !checkout.Linked(), r.Policy.WorkKinds()})
	})
}

type shownClaim struct {
	coord.Claim
	HolderExists bool `json:"holderExists"`
}

func (a app) takeClaim(c *cli.Context, w workplace) error {
	claim, err := w.Take(coord.Claim{
		Key: c.Args().First(), Note: c.String("note"), Branch: git.In(w.root, a.Env).Branch(),
		Worktree: w.root, Claimed: a.Now().UTC().Format(time.RFC3339),
	}, w.kinds)
	if err == nil && w.primary && a.Env.IsAgent() {
		fmt.Fprintln(a.Stderr, "ccx: warning: this claim is the primary's, so it will refuse your commits in a worktree; release it here and take it there")
	}
	switch {
	case err != nil:
		return a.adviseOnClaim(err)
	case c.Bool("json"):
		printJSON(a, shownClaim{claim, true})
	default:
		a.say("Claimed %s for %s.", claim.Key, w.root)
	}
	return nil
}

func (a app) releaseClaim(c *cli.Context, w workplace) error {
	key := c.Args().First()
	released, err := w.Release(key, w.root, c.Bool("force"))
	switch {
	case err != nil:
		return a.adviseOnClaim(err)
	case c.Bool("json"):
		printJSON(a, struct {
			Schema   int    `json:"schema"`
			Key      string `json:"key"`
			Released bool   `json:"released"`
		}{1, key, released})
	case released:
		a.say("Released %s.", key)
	default:
		a.say("Nobody holds %s.", key)
	}
	return nil
}

func (a app) listClaims(c *cli.Context, w workplace) error {
	list, faults := w.List()
	shown, corrupt := []shownClaim{}, []string{}
	for _, claim := range list {
		shown = append(shown, shownClaim{claim, claim.HolderExists()})
	}
	for _, fault := range faults {
		corrupt = append(corrupt, fault.Error())
		a.complain(a.adviseOnClaim(fault))
	}
	switch {
	case c.Bool("json"):
		printJSON(a, struct {
			Schema  int          `json:"schema"`
			Claims  []shownClaim `json:"claims"`
			Corrupt []string     `json:"corrupt"`
		}{1, shown, corrupt})
	case len(shown) == 0:
		a.say("No claims.")
	default:
		return a.printClaims(shown)
	}
	return nil
}

func (a app) printClaims(claims []shownClaim) error {
	table := tabwriter.NewWriter(a.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "KEY\tWORKTREE\tBRANCH\tCLAIMED\tNOTE")
	for _, c := range claims {
		if !c.HolderExists {
			c.Worktree += " (gone)"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", text.Line(c.Key), text.Line(c.Worktree), text.Line(c.Branch), text.Line(c.Claimed), text.Line(c.Note))
	}
	return table.Flush()
}

func (a app) adviseOnClaim(err error) error {
	force := a.Command() + " claim release --force "
	if held, ok := errors.AsType[*coord.HeldError](err); ok {
		return hint.With(err, "pick other work; if that work is abandoned, run: "+force+text.Shell(string(held.Key)))
	}
	if corrupt, ok := errors.AsType[*coord.CorruptError](err); ok {
		return hint.With(err, "drop it with: "+force+text.Shell(string(corrupt.Key)))
	}
	return err
}
