package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/analysis/argv"
	"ccx/internal/cli/usage"
	"ccx/internal/gate"
	"ccx/internal/rules"
	"ccx/internal/store/approved"
	"ccx/internal/store/guards"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
)

func (a app) explainCommand() *cli.Command {
	return &cli.Command{
		Name:      "explain",
		Usage:     "show what a command or edit would do, and which rule decides",
		ArgsUsage: string(usage.Input),
		Description: "INPUT is a command in quotes, a file's path, a payload or parameters in JSON, or - to read any of them from stdin. " +
			"Runs nothing and writes no receipt.",
		UsageText: "ccx explain 'cd ../shop && git stash'",
		Flags: []cli.Flag{
			usage.List("cwd", "judge it as if the session were in `DIR`"),
			usage.Value("tool", "judge it as a call of `TOOL` (default: Write for a path, else Bash)"),
			jsonFlag(),
		},
		Action: a.explain,
	}
}

func (a app) explain(c *cli.Context) error {
	event, err := a.explainedEvent(c)
	if err != nil {
		return err
	}
	dir, err := home.Find(a.Host)
	if err != nil {
		return err
	}
	state, on, err := guards.Load(dir)
	if err != nil {
		return err
	}
	explanation := gate.Explain(rules.NewSetting(a.Host, dir, state, event.Session), on, clients.Default, event)
	if c.Bool("json") {
		printJSON(a, explanation)
		return nil
	}
	a.say("%s in %s", explanation.Tool, explanation.Cwd)
	if len(explanation.Effects) == 0 {
		a.say("  no effect that ccx can see")
	}
	for _, e := range explanation.Effects {
		a.say("  %s: %s %s", strings.Join(append([]string{e.By}, e.Options...), " "), e.Kind, e.Path)
		where := strings.TrimSpace(e.Checkout + " (" + string(e.Place) + ")")
		a.say("    checkout: %s", where)
	}
	if explanation.Rule != "" {
		a.say("%s [%s]", explanation.Decision, explanation.Rule)
	} else {
		a.say("%s", explanation.Decision)
	}
	if len(explanation.Message) > 0 {
		a.say("")
		a.sayAll(explanation.Message...)
	}
	return nil
}

func (a app) explainedEvent(c *cli.Context) (event agent.Event, err error) {
	cwd, err := a.path(c, "cwd")
	if err != nil {
		return event, err
	}
	a.Dir = cmp.Or(cwd, a.Dir)
	if !disk.IsDir(a.Dir) {
		return event, usage.Misuse(c, fmt.Errorf("%q is not a folder; name one with --cwd", a.Dir))
	}
	var tool agent.Tool
	if name := c.String("tool"); c.IsSet("tool") {
		if tool = text.Nearest(name, clients.Default.KnownTools()); !strings.EqualFold(name, string(tool)) {
			return event, usage.Misuse(c, text.Unknown("tool", name, clients.Default.KnownTools()))
		}
	}
	input := c.Args().First()
	if input == "-" {
		data, err := io.ReadAll(io.LimitReader(a.Stdin, disk.MaxText))
		if err != nil {
			return event, err
		}
		data, _, _ = jsonfile.Decode(data) // what cannot be decoded is reported as empty
		input = strings.TrimRight(string(data), "\r\n")
	}
	isGuarded := func(h approved.Hook) bool {
		return h.Match != "" && argv.Word(h.Match).Program() == argv.Word(input).Program()
	}
	if tool == "" && slices.ContainsFunc(a.approvedHooks(), isGuarded) { // one word would be taken for a path
		tool = clients.Default.Tools(agent.Shell)[0]
	}
	if event, err = gate.EventFor(a.Host, clients.Default, tool, input); err != nil {
		return event, usage.Misuse(c, err)
	}
	return event, nil
}
