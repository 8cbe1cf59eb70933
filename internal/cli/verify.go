package cli

import (
	"github.com/urfave/cli/v2"

	"ccx/internal/agent/clients"
	"ccx/internal/cli/usage"
	"ccx/internal/store/home"
	"ccx/internal/sys/report"
	"ccx/manifests"
)

func (a app) verifyCommand() *cli.Command {
	return &cli.Command{
		Name:        "verify",
		Usage:       "prove that the guards are installed and wired",
		Description: "Changes nothing. Exits 1 if a guard is broken or off by accident, else 2 if a check could not be made, else 0.",
		UsageText:   "ccx verify --strict",
		Flags: []cli.Flag{
			usage.List("repo", "check only the repository at `PATH`, which must be governed"),
			usage.Switch("strict", "fail for a rule that is off by choice too"),
			verboseFlag(),
			jsonFlag(),
		},
		Action: a.verify,
	}
}

func (a app) verify(c *cli.Context) error {
	path, err := a.path(c, "repo")
	if err != nil {
		return err
	}
	dir, err := home.Find(a.Host)
	if err != nil {
		return err
	}
	r := manifests.Verify(a.Host, dir, manifests.Scope{Repo: path, Strict: c.Bool("strict"), ManagedDir: clients.Default.ManagedDir(a.Env)})
	return a.showReport(c, r)
}

func verboseFlag() cli.Flag { return usage.Switch("verbose", "show every check on a row of its own") }

func (a app) showReport(c *cli.Context, r report.Report) error {
	switch {
	case c.Bool("json"):
		printJSON(a, r)
	case c.Bool("verbose"):
		a.print(r.Verbose(a.screen()))
	default:
		a.print(r.Text(a.screen()))
	}
	return exitCode(r.Exit)
}
