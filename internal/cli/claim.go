package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"ccx/internal/cli/usage"
	"ccx/internal/git/repo"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
	"ccx/internal/team"
)

func (a app) claimCommand() *cli.Command {
	return &cli.Command{
		Name:        "claim",
		Usage:       "say which worktree is working on what",
		Description: "A commit whose subject names #N is refused while another worktree holds the claim on N.",
		UsageText:   "ccx claim take 42 --note 'login times out'",
		Subcommands: []*cli.Command{
			a.inRepo(validPolicyAndCheckout, a.takeClaim, cli.Command{
				Name: "take", ArgsUsage: string(claimKind),
				Usage:       "claim KEY for this worktree, or update your note",
				Description: "KEY is an issue's number, or any name for a piece of work. A claim lasts until it is released.",
				UsageText:   "ccx claim take 42 --note 'login times out'",
				Flags:       []cli.Flag{usage.Value("note", "`TEXT` that others see")},
			}),
			a.inRepo(validPolicyAndCheckout, a.releaseClaim, cli.Command{
				Name: "release", ArgsUsage: string(claimKind), Usage: "give up a claim", UsageText: "ccx claim release 42",
				Flags: []cli.Flag{usage.Switch("force", "release another worktree's claim, or a corrupt one")},
			}),
			a.inRepo(validPolicyAndCheckout, a.listClaims, cli.Command{
				Name: "list", Usage: "show this repository's claims", UsageText: "ccx claim list --json",
			}),
		},
	}
}

type shownClaim struct {
	team.Claim
	HolderExists bool `json:"holderExists"`
}

func (a app) takeClaim(c *cli.Context, w openRepo) error {
	claim, err := w.Claims().Take(team.Claim{
		Key: c.Args().First(), Note: c.String("note"), Branch: w.Branch(w.here),
		Worktree: w.here.Root, Claimed: a.Now().UTC().Format(time.RFC3339),
	}, w.Policy.WorkKinds())
	if err == nil && !w.here.Linked() && a.caller().IsAgent {
		a.warn("this claim is the primary's, so it will refuse your commits in a worktree; release it here and take it there")
	}
	switch {
	case err != nil:
		return a.adviseOnClaim(err)
	case c.Bool("json"):
		printJSON(a, shownClaim{claim, true})
	default:
		a.say("Claimed %s for %s.", claim.Key, w.here.Root)
	}
	return nil
}

func (a app) releaseClaim(c *cli.Context, w openRepo) error {
	key := c.Args().First()
	if c.Bool("force") && a.caller().IsAgent {
		if claim, held, _ := w.Claims().Get(team.Fold(key)); held && !claim.HeldBy(w.here.Root) { // Release reports an error
			if err := stillWanted(w, claim); err != nil {
				return err
			}
		}
	}
	released, err := w.Claims().Release(key, w.here.Root, c.Bool("force"))
	switch {
	case err != nil:
		return a.adviseOnClaim(err)
	case c.Bool("json"):
		printJSON(a, struct {
			versioned
			Key      string `json:"key"`
			Released bool   `json:"released"`
		}{v1, key, released})
	case released:
		a.say("Released %s.", key)
	default:
		a.say("Nobody holds %s.", key)
	}
	return nil
}

// stillWanted keeps an agent from taking a claim away from a worktree that another session is in.
func stillWanted(w openRepo, claim team.Claim) error {
	holder, _ := repo.At(claim.Worktree)
	holder.Root = claim.Worktree
	present := w.Registry.Read().In(holder)
	if !claim.HolderExists() || len(present) == 0 {
		return nil
	}
	ask := text.Command{w.Home.Binary(), "send", claim.Worktree, "Please release the claim " + claim.Key + " if you are done with it."}
	return hint.Run(fmt.Errorf("%q is claimed by %s, which is in use by %s", claim.Key, claim.Holder(), present[0]),
		"only a person may take it away; pick other work, or ask that session: ", ask.String())
}

func (a app) listClaims(c *cli.Context, w openRepo) error {
	list, faults := w.Claims().List()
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
			versioned
			Claims  []shownClaim `json:"claims"`
			Corrupt []string     `json:"corrupt"`
		}{v1, shown, corrupt})
	case len(shown) == 0:
		a.say("No claims.")
	default:
		a.printClaims(shown)
	}
	return nil
}

func (a app) printClaims(claims []shownClaim) {
	rows := [][]string{{"KEY", "WORKTREE", "BRANCH", "CLAIMED", "NOTE"}}
	for _, c := range claims {
		if !c.HolderExists {
			c.Worktree += " (gone)"
		}
		if at, err := time.Parse(time.RFC3339, c.Claimed); err == nil {
			c.Claimed = at.In(a.Now().Location()).Format(time.DateTime)
		}
		rows = append(rows, []string{c.Key, c.Worktree, c.Branch, c.Claimed, c.Note})
	}
	a.table(rows)
}

func (a app) adviseOnClaim(err error) error {
	force := a.Command() + " claim release --force "
	if held, ok := errors.AsType[*team.HeldError](err); ok {
		return hint.Run(err, "pick other work; if that work is abandoned, run: ", force+text.Shell(string(held.Key)))
	}
	if corrupt, ok := errors.AsType[*team.CorruptError](err); ok {
		return hint.Run(err, "drop it with: ", force+text.Shell(string(corrupt.Key)))
	}
	return err
}
