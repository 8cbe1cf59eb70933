package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"

	"ccx/internal/agent/clients"
	"ccx/internal/cli/usage"
	"ccx/internal/doctor"
	"ccx/internal/store/home"
	"ccx/internal/sys/text"
)

func (a app) doctorCommand() *cli.Command {
	return &cli.Command{
		Name:  "doctor",
		Usage: "fire every guard on purpose, to prove that it refuses",
		Description: "Runs verify, then puts an attack and a harmless twin to each rule, in throwaway repositories. " +
			"Nothing of yours changes. Exits as verify does.",
		UsageText: "ccx doctor --client",
		Flags: []cli.Flag{
			usage.List("repo", "check only the repository at `PATH`, which must be governed"),
			usage.Switch("skip-attacks", "fire no rule's probes; this never exits 0"),
			usage.Switch("client", "drive each real client too, with no account or network"),
			usage.List("client-path", "as --client, with the claude at `PATH`"),
			verboseFlag(),
			jsonFlag(),
		},
		Action: a.doctor,
	}
}

func (a app) doctor(c *cli.Context) (err error) {
	o := doctor.Options{SkipAttacks: c.Bool("skip-attacks"), ManagedDir: clients.Default.ManagedDir(a.Env), Progress: a.progress}
	if o.Repo, err = a.path(c, "repo"); err != nil {
		return err
	}
	if o.ClientPath, err = a.path(c, "client-path"); err != nil {
		return err
	}
	o.Client = c.Bool("client") || o.ClientPath != ""
	if o.ClientPath != "" {
		o.ClientPath = a.Program(c.StringSlice("client-path")[0])
	}
	dir, err := home.Find(a.Host)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	r := doctor.Examine(ctx, a.Host, dir, o)
	a.progress("")
	if ctx.Err() != nil {
		a.complain(errors.New("interrupted, so nothing is proven; the throwaway repositories are removed"))
		return exitCode(exitInterrupted)
	}
	return a.showReport(c, r)
}

// progress keeps one line up to date on a terminal. "" clears it.
func (a app) progress(doing string) {
	if width := a.Screen(a.Stderr).Width; width > 0 {
		fmt.Fprint(a.Stderr, "\r\x1b[K"+text.Clip(text.Line(doing), max(width-2, 10)))
	}
}
