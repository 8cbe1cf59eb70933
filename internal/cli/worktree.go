package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"ccx/internal/cli/usage"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
	"ccx/internal/worktree"
	"ccx/manifests"
)

const optionalWorktree = "[" + string(worktreeKind) + "]"

func (a app) worktreeCommand() *cli.Command {
	const example = `cd "$(ccx worktree new login-fix)"`
	return &cli.Command{
		Name:      "worktree",
		Usage:     "make, land and remove worktrees, and repair the primary",
		UsageText: example,
		Subcommands: append([]*cli.Command{
			a.inRepo(anyPolicy, a.newWorktree, cli.Command{
				Name: "new", ArgsUsage: "NAME", Usage: "make a worktree from the fresh trunk, and print its path", UsageText: example,
				Flags: []cli.Flag{usage.Value("base", "start the branch from `REF` instead of the trunk"), layoutFlag()},
			}),
			a.inRepo(validPolicy, a.setUpWorktree, cli.Command{
				Name: "setup", ArgsUsage: optionalWorktree, Usage: "make a worktree ready to use, however it was made",
				Description: "Checks out submodules, copies the files that .worktreeinclude lists, and runs setupHook. " +
					"It overwrites no file, so it can be repeated. WORKTREE defaults to the one that you are in.",
				UsageText: "ccx worktree setup",
			}),
			a.inRepo(validPolicy, a.landWorktree, cli.Command{
				Name: "land", ArgsUsage: optionalWorktree, Usage: "put a worktree's commits on the trunk",
				Description: "Rebases onto the trunk, runs land.check in the worktree, and fast-forwards the trunk. It does not push. " +
					"WORKTREE defaults to the one that you are in.",
				UsageText: "ccx worktree land login-fix --squash --remove",
				Flags: []cli.Flag{
					usage.Switch("squash", "land the commits as one"), usage.Switch("remove", "remove the worktree afterwards"),
				},
			}),
			a.inRepo(validPolicy, a.listWorktrees, cli.Command{
				Name: "list", Usage: "show each checkout, who is in it and whether it is merged",
				Description: "Exits 2 if it may have missed something.", UsageText: "ccx worktree list --json",
			}),
		}, a.removingCommands()...),
	}
}

func (a app) newWorktree(c *cli.Context, w openRepo) error {
	if err := w.applyLayout(c); err != nil {
		return err
	}
	if c.IsSet("base") && c.String("base") == "" {
		return usage.Misuse(c, errors.New("--base is empty"))
	}
	made, err := w.New(c.Args().First(), worktree.Base{Revision: c.String("base"), Dir: w.here.Root})
	if checkout, exists := repo.At(made.Path); exists && made.Path != "" {
		w.Registry.Made(checkout, a.Now())
	}
	a.warnOfDeadHooks(w, made.Path)
	printMade(a, c, made.Path, struct {
		versioned
		worktree.Made
	}{v1, made})
	return err
}

func layoutFlag() cli.Flag {
	return usage.Value("layout", "where it goes: `LAYOUT` is sibling or nested")
}

// applyLayout puts the layout that --layout names in place of the policy's.
func (w *openRepo) applyLayout(c *cli.Context) error {
	if !c.IsSet("layout") {
		return nil
	}
	layout := policy.Layout(c.String("layout"))
	if !slices.Contains(policy.Layouts, layout) {
		return usage.Misuse(c, text.Unknown("layout", string(layout), policy.Layouts))
	}
	w.Policy.WorktreeLayout = layout
	return nil
}

// target is the checkout that the argument names or, without one, the checkout that the command runs in.
func (w openRepo) target(c *cli.Context) (repo.Checkout, error) {
	if c.NArg() == 0 {
		return w.here, nil
	}
	return w.Find(c.Args().First())
}

func (a app) setUpWorktree(c *cli.Context, w openRepo) error {
	checkout, err := w.target(c)
	if err != nil {
		return err
	}
	ready, err := w.SetUp(checkout)
	a.warnOfDeadHooks(w, checkout.Root)
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		printJSON(a, struct {
			versioned
			worktree.Ready
		}{v1, ready})
	default:
		a.say("%s is set up. Its slot, the number that keeps its ports apart, is %d.", ready.Path, ready.Slot)
	}
	return nil
}

// warnOfDeadHooks says so if git would not run ccx's hooks in a worktree, as in a fresh one of a project that uses husky.
func (a app) warnOfDeadHooks(w openRepo, root string) {
	checkout, exists := repo.Find(root)
	if root == "" || !exists {
		return
	}
	failed := manifests.VerifyGitHooks(a.Host, w.Home, checkout)
	if len(failed) == 0 {
		return
	}
	// The causes are mostly alike, and the last hook, pre-push, matters most.
	last := failed[len(failed)-1]
	a.warn(fmt.Sprintf("git does not run ccx's hooks in %s. %s", root, last.Detail))
	a.Show(last.Advice.Prefix("hint: "))
	if len(failed) > 1 {
		a.Show(text.Run("hint: for the other hooks, see: ", text.Program(w.Home.Binary())+" verify"))
	}
}

func (a app) landWorktree(c *cli.Context, w openRepo) error {
	checkout, err := w.target(c)
	if err != nil {
		return err
	}
	options := worktree.LandOptions{Squash: c.Bool("squash"), Remove: c.Bool("remove")}
	landed, err := w.Land(checkout, options)
	switch {
	case landed.Path == "" && a.isSandboxed(err) && checkout == w.here && disk.Contains(w.Primary, checkout.Root):
		return a.landFromPrimary(err, w, options)
	case landed.Path == "":
	case c.Bool("json"):
		printJSON(a, struct {
			versioned
			worktree.Landed
		}{v1, landed})
	default:
		a.printLanded(w, landed)
	}
	return err
}

// printMade prints the path alone, for cd to take, even if a later step has failed.
func printMade[T any](a app, c *cli.Context, path string, result T) {
	if path != "" && c.Bool("json") {
		printJSON(a, result)
	} else if path != "" {
		a.print(path + "\n")
	}
}

func (a app) listWorktrees(c *cli.Context, w openRepo) error {
	listing, err := w.List()
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		printJSON(a, struct {
			versioned
			worktree.Listing
		}{v1, listing})
	default:
		a.printListing(listing)
	}
	return a.incomplete(c, listing.Gaps)
}
