package cli

import (
	"errors"
	"time"

	"github.com/urfave/cli/v2"

	"ccx/install"
	"ccx/internal/agent"
	"ccx/internal/cli/usage"
	"ccx/internal/store/exceptions"
	"ccx/internal/store/home"
	"ccx/internal/sys/text"
)

func (a app) allowCommand() *cli.Command {
	return &cli.Command{
		Name: "allow", ArgsUsage: "[REFUSAL]",
		Usage: "let a refused call through, once",
		Description: "Shows a refusal by the gate or by a git hook: the one whose id you give, or else the last. " +
			"If the same session makes exactly that call " +
			"in the same folder within ten minutes, it goes through. " +
			"Only a person may run this, and self-protect cannot be allowed.",
		UsageText: "ccx allow --reason 'hotfix in the primary'",
		Flags: []cli.Flag{
			usage.Value("reason", "`TEXT` to record in the trace"),
			usage.Switch("dry-run", "show the refusal and allow nothing"),
			jsonFlag(),
		},
		Action: a.allow,
	}
}

func (a app) allow(c *cli.Context) error {
	why, err := reason(c)
	if err != nil {
		return err
	}
	id := exceptions.RefusalID(c.Args().First())
	if c.NArg() > 0 && id == "" { // most likely an unset variable
		return usage.Misuse(c, errors.New("the refusal's id is empty"))
	}
	dir, err := home.Find(a.Host)
	if err != nil {
		return err
	}
	a.warnIfHooksDiffer(dir, "keeps no record of its refusals")
	refusal, err := install.Allow(a.Host, dir, id, why, c.Bool("dry-run"))
	if len(refusal.Objections) == 0 {
		return err
	}
	var until time.Time
	if err == nil && !c.Bool("dry-run") {
		until = a.Now().Add(exceptions.AllowanceLasts)
	}
	if c.Bool("json") {
		printJSON(a, struct {
			versioned
			ID      exceptions.RefusalID `json:"id"`
			Allowed bool                 `json:"allowed"`
			Until   time.Time            `json:"until,omitzero"`
			Refusal exceptions.Refusal   `json:"refusal"`
		}{v1, refusal.Digest.ID(), !until.IsZero(), until.UTC(), refusal})
		return err
	}
	who := "at a terminal"
	if refusal.Session != "" {
		who = "in session " + agent.ShortID(refusal.Session, 8)
	}
	a.say("Refused %s, %s: %s in %s", text.Ago(a.Now().Sub(refusal.Time)), who, refusal.Tool, refusal.Cwd)
	for _, objection := range refusal.Objections {
		a.say("- [%s] %s", objection.Rule, objection.Why)
	}
	switch {
	case err != nil:
	case until.IsZero():
		a.say("This was a dry run: nothing was allowed.")
	default:
		a.say("Allowed once. Have exactly the same call made again before %s.", until.Format(time.TimeOnly))
	}
	return err
}
