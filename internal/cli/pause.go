package cli

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"ccx/install"
	"ccx/internal/cli/usage"
	"ccx/internal/store/exceptions"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
)

func (a app) pauseCommand() *cli.Command {
	return &cli.Command{
		Name: "pause", ArgsUsage: string(durationKind),
		Usage: "suspend the guards for a while",
		Description: "DURATION is at most 24h. The guards come back by themselves, and nothing is forgotten meanwhile. " +
			"self-protect stays on. Only a person may run this.",
		UsageText: "ccx pause 30m --reason 'release day'",
		Flags: []cli.Flag{
			usage.List("repo", "pause only the repository at `PATH`"),
			usage.Value("reason", "`TEXT` to record in the trace"),
			jsonFlag(),
		},
		Action: a.pause,
	}
}

func (a app) pause(c *cli.Context) error {
	length, ok := text.ParseAge(c.Args().First())
	if !ok || length <= 0 || length > exceptions.LongestPause {
		cause := fmt.Errorf("%.100q is not a duration of up to 24h, such as 30m or 2h", c.Args().First())
		return usage.Misuse(c, hint.With(cause, "to turn a rule off for longer, use install --disable RULE"))
	}
	why, reasonErr := reason(c)
	path, pathErr := a.path(c, "repo")
	dir, err := home.Find(a.Host)
	if err = cmp.Or(reasonErr, pathErr, err); err != nil {
		return err
	}
	pause, err := install.Pause(a.Host, dir, path, length, why)
	if err != nil {
		return err
	}
	a.warnIfHooksDiffer(dir, "ignores a pause")
	if c.Bool("json") {
		printJSON(a, struct {
			versioned
			Pause exceptions.Pause `json:"pause"`
		}{v1, pause})
	} else {
		a.say("The guards are paused in %s until %s. Only self-protect stays on.", pause.Scope(), pause.Ends(a.Now()))
		a.sayRun("To end the pause sooner: ", a.Command()+" resume")
	}
	return nil
}

// warnIfHooksDiffer warns that the installed copy may be too old for what a command asks of it.
func (a app) warnIfHooksDiffer(dir home.Dir, consequence string) {
	if installed, err := disk.SumFile(dir.Binary()); err == nil && installed != a.Identity().Digest {
		cause := "the hooks run another build of ccx, and an older one " + consequence + "; to replace it, run: "
		a.warnOf(text.Run(cause, a.Command()+" install --refresh"))
	}
}

func (a app) resumeCommand() *cli.Command {
	return &cli.Command{
		Name:        "resume",
		Usage:       "end a pause",
		Description: "Ends every pause, or that of one repository. Only a person may run this.",
		UsageText:   "ccx resume",
		Flags:       []cli.Flag{usage.List("repo", "end only the pause of the repository at `PATH`"), jsonFlag()},
		Action:      a.resume,
	}
}

func (a app) resume(c *cli.Context) error {
	path, pathErr := a.path(c, "repo")
	dir, err := home.Find(a.Host)
	if err = cmp.Or(pathErr, err); err != nil {
		return err
	}
	ended, err := install.Resume(a.Host, dir, path)
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		printJSON(a, struct {
			versioned
			Ended []exceptions.Pause `json:"ended"`
		}{v1, jsonfile.OrEmpty(ended)})
		return nil
	case len(ended) == 0:
		a.say("Nothing to resume: the guards are not paused in %s.", cmp.Or(path, "any repository"))
	}
	for _, pause := range ended {
		a.say("The guards are on again in %s.", pause.Scope())
	}
	return nil
}
