package cli

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"ccx/install"
	"ccx/internal/agent/clients"
	"ccx/internal/cli/usage"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
)

func (a app) uninstallCommand() *cli.Command {
	return &cli.Command{
		Name:        "uninstall",
		Usage:       "turn every guard off and remove what install added",
		Description: "Works at once, for running sessions too, and with a damaged installation.",
		UsageText:   "ccx uninstall --repo ~/src/shop",
		Flags: []cli.Flag{
			usage.List("repo", "release only the repository at `PATH`"),
			usage.List("agent", "only take ccx out of `AGENT`"),
			usage.Switch("purge", "also delete the opt-out trace and the receipts"),
			usage.Switch("dry-run", "show the changes and make none"),
			jsonFlag(),
		},
		Action: a.uninstall,
	}
}

func (a app) uninstall(c *cli.Context) error {
	path, err := a.path(c, "repo")
	if err != nil {
		return err
	}
	removal := install.Removal{Repo: path, Purge: c.Bool("purge"), DryRun: c.Bool("dry-run")}
	if removal.Purge && path != "" {
		return usage.Misuse(c, errors.New("--purge deletes the logs of every repository, so it does not go with --repo"))
	}
	switch removal.Agents, err = agentsFlag(c); {
	case err != nil:
		return err
	case slices.Contains(removal.Agents, clients.Default.Name()):
		return usage.Misuse(c, errors.New(clients.Default.Title()+" is wired for as long as ccx is installed"))
	case len(removal.Agents) > 0 && (removal.Purge || path != ""):
		return usage.Misuse(c, errors.New("--agent goes with neither --repo nor --purge"))
	}
	dir, err := home.Find(a.Host)
	if err != nil {
		return err
	}
	plan, err := install.Uninstall(a.Host, dir, removal)
	if err != nil {
		return err
	}
	result := newInstallResult(plan, removal.DryRun)
	switch {
	case !a.show(c, result) || removal.DryRun:
	case len(removal.Agents) > 0 && result.Exit != 0:
		a.say("ccx could not be taken out of %s in full: see above.", text.List(removal.Agents))
	case len(removal.Agents) > 0:
		a.say("ccx is not wired in %s. Git's hooks still know an agent from a person.", text.List(removal.Agents))
	case path != "" && result.Exit != 0:
		a.say("%s could not be released in full: see above.", path)
	case path != "":
		a.say("%s is released. Still governed: %s.", path, text.Count(len(result.Repositories), "repository", "repositories"))
	case disk.Exists(dir.Guards()):
		a.say("The guards are STILL ON. They go off once %s is deleted.", dir.Guards())
	case result.Exit != 0:
		a.say("Every guard of the ccx home %s is off, but not everything could be removed: see above.", dir)
	case disk.Exists(dir.Trace()):
		a.say("Every guard is off and ccx is removed. Its logs stay in %s; uninstall --purge deletes them.", dir)
	default:
		a.say("Every guard is off and ccx is removed.")
	}
	return exitCode(result.Exit)
}
