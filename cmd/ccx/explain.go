package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"ccx/internal/client"
	"ccx/internal/disk"
	"ccx/internal/gate"
	"ccx/internal/guards"
	"ccx/internal/home"
	"ccx/internal/jsonfile"
	"ccx/internal/text"
	"ccx/internal/usage"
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
	call, err := a.explainedCall(c)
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
	explanation := gate.Gate{Env: a.Env, Home: dir, Logs: dir, Guards: state}.Explain(call, on, a.Identity())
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
		a.print(a.screen().Hang("    checkout: "+text.Line(where), 6) + "\n") // say would take it for a command
	}
	if explanation.Rule != "" {
		a.say("%s [%s]", explanation.Decision, explanation.Rule)
	} else {
		a.say("%s", explanation.Decision)
	}
	if explanation.Message != "" {
		a.print("\n" + a.screen().Fit(explanation.Message) + "\n")
	}
	return nil
}

func (a app) explainedCall(c *cli.Context) (call client.Call, err error) {
	cwd, err := a.path(c, "cwd")
	if err != nil {
		return call, err
	}
	a.Dir = cmp.Or(cwd, a.Dir)
	if !disk.IsDir(a.Dir) {
		return call, usage.Misuse(c, fmt.Errorf("%q is not a folder; name one with --cwd", a.Dir))
	}
	var tool client.Tool
	if name := c.String("tool"); c.IsSet("tool") {
		if tool = text.Nearest(name, client.Tools); !strings.EqualFold(name, string(tool)) {
			return call, usage.Misuse(c, text.Unknown("tool", name, client.Tools))
		}
	}
	input := c.Args().First()
	if input == "-" {
		data, err := io.ReadAll(io.LimitReader(a.Stdin, disk.MaxText))
		if err != nil {
			return call, err
		}
		data, _, _ = jsonfile.Decode(data) // what cannot be decoded is reported as empty
		input = strings.TrimRight(string(data), "\r\n")
	}
	if call, err = gate.CallFor(a.Host, tool, input); err != nil {
		return call, usage.Misuse(c, err)
	}
	return call, nil
}
