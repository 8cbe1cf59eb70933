package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"ccx/internal/cli/usage"
	"ccx/internal/git"
	"ccx/internal/policy"
	"ccx/internal/policy/starter"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
)

func (a app) initCommand() *cli.Command {
	return a.inRepo(uncheckedPolicy, a.initPolicy, cli.Command{
		Name:  "init",
		Usage: "write a first " + policy.FileName + " that fits the project",
		Description: "Looks at the branches, lock files and test setup, and sets only the keys that they give a reason for. " +
			"It runs none of the project's commands, and never replaces a policy.",
		UsageText: "ccx init --dry-run",
		Flags:     []cli.Flag{usage.Switch("dry-run", "show the policy and write nothing")},
	})
}

type initResult struct {
	versioned
	Path   string `json:"path"`
	DryRun bool   `json:"dryRun"`
	starter.Proposal
}

func (a app) initPolicy(c *cli.Context, w openRepo) (err error) {
	// A bare clone's policy is the one on its trunk, so the file starts in a worktree.
	root := cmp.Or(w.Primary, w.here.Root)
	if root == "" {
		return errNoCheckout
	}
	result := initResult{versioned: v1, Path: filepath.Join(root, policy.FileName), DryRun: c.Bool("dry-run")}
	if inside := a.caller().Inside; inside != "" && !result.DryRun {
		return hint.With(fmt.Errorf("init does not run inside %s, because an agent must not write the policy that it works under", inside),
			"run the same command yourself in a plain terminal; --dry-run works here")
	}
	if disk.Exists(result.Path) || w.Policy.Source != "" || w.policyErr != nil {
		return hint.Run(errors.New("there is a policy already: "+cmp.Or(w.Policy.Source, result.Path)),
			"edit it by hand, and then validate it with: ", a.Command()+" check")
	}
	if result.Proposal, err = starter.Propose(git.In(root, a.Env).NoTimeout(), root, len(w.TrunkRefs()) > 0); err != nil {
		return hint.Default(err, "get git to work there, then try again")
	}
	if !result.DryRun {
		if err := disk.Create(result.Path, result.Policy.Bytes(), 0o644); err != nil {
			return hint.With(fmt.Errorf("cannot write %s: %w", result.Path, cmp.Or(errors.Unwrap(err), err)),
				"nothing was changed; remove the cause, then try again")
		}
	}
	if c.Bool("json") {
		printJSON(a, result)
	} else {
		a.printInit(result, w)
	}
	return nil
}

func (a app) printInit(result initResult, w openRepo) {
	if result.DryRun {
		a.say("Would write %s:", result.Path)
		a.print(string(result.Policy.Bytes()))
	} else {
		a.say("Wrote %s.", result.Path)
	}
	for _, choice := range result.Choices {
		a.sayAll(text.Run("  "+choice.Key+": ", choice.Value).Suffix(" (from " + choice.Evidence + ")"))
		a.say("    %s.", choice.Meaning)
	}
	if len(result.Choices) == 0 {
		a.say("It sets no key: nothing in the project calls for more than the defaults.")
	}
	if result.DryRun {
		a.say("This was a dry run: nothing was changed.")
		return
	}
	next := "Next, read the file and commit it"
	if w.Primary == "" {
		next += " to the trunk, where it takes effect"
	}
	if _, governed := w.guards.Repositories.Governing(w.Main()); governed {
		a.say("%s.", next)
		return
	}
	command := a.Command() + " install"
	if !disk.Contains(w.here.Root, a.Abs(".")) {
		command += " --repo " + text.Shell(w.Name())
	}
	a.sayRun(next+". Then turn the guards on: ", command)
}
