package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ccx/internal/client"
	"ccx/internal/disk"
	"ccx/internal/gate"
	"ccx/internal/guards"
	"ccx/internal/home"
	"ccx/internal/jsonfile"
	"ccx/internal/rules"
	"ccx/internal/text"
)

func (a app) explainCommand() *cli.Command {
	return &cli.Command{
		Name:      "explain",
		Usage:     "show what a command or an edit would do, and which rule decides it",
		ArgsUsage: "INPUT",
		Description: "INPUT is a command in quotes, a file's path, the tool's parameters as JSON, or -\n" +
			"to read any of them from stdin. Runs nothing and writes no receipt.\n\nExample: ccx explain 'cd ../app && git stash'",
		Flags: []cli.Flag{
			listFlag("cwd", "judge it as if the session were in `DIR`"),
			&cli.StringFlag{Name: "tool", Usage: "judge it as a call of the tool `NAME` (default: Write for a path, else Bash)"},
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
	explanation := gate.Gate{Env: a.Env, Home: dir, Guards: state}.Explain(call, on, a.Identity())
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
		a.say("    checkout: %s", strings.TrimSpace(e.Checkout+" ("+string(e.Place)+")"))
	}
	if explanation.Rule != "" {
		a.say("%s [%s]", explanation.Decision, explanation.Rule)
	} else {
		a.say("%s", explanation.Decision)
	}
	if explanation.Message != "" {
		a.print("\n" + explanation.Message + "\n")
	}
	return nil
}

func (a app) explainedCall(c *cli.Context) (call client.Call, err error) {
	if call.Cwd, err = a.path(c, "cwd"); err != nil {
		return call, err
	}
	if call.Cwd = cmp.Or(call.Cwd, a.Dir); !disk.IsDir(call.Cwd) {
		return call, misuse(c, fmt.Errorf("%q is not a folder; name one with --cwd", call.Cwd))
	}
	input := c.Args().First()
	if input == "-" {
		data, err := io.ReadAll(io.LimitReader(a.Stdin, disk.MaxText))
		if data, _, _ = jsonfile.Decode(data); err != nil {
			return call, err
		}
		input = strings.TrimRight(string(data), "\r\n")
	}
	isJSON := strings.HasPrefix(input, "{") && jsonfile.Unmarshal([]byte(input), &call.Input) == nil
	if call.Tool, err = explainedTool(c, call.Input.Path() != "" || !isJSON && a.isPath(call.Cwd, input)); err != nil {
		return call, misuse(c, err)
	}
	switch {
	case isJSON:
	case input == "":
		return call, misuse(c, errors.New("INPUT is empty"))
	case len(rules.Table.Judging(call.Tool).Where(func(r rules.Rule) bool { return r.ID == rules.PrimaryWrite })) > 0:
		at := a.Host
		at.Dir = call.Cwd
		call.Input.FilePath = at.Abs(input)
	default: // each tool reads its own
		call.Input.Command, call.Input.Script, call.Input.SubagentType = input, input, input
	}
	return call, nil
}

func explainedTool(c *cli.Context, isPath bool) (client.Tool, error) {
	name, tools := client.Tool(c.String("tool")), append(slices.Clone(client.Tools), client.Task)
	switch i := slices.IndexFunc(tools, func(tool client.Tool) bool { return strings.EqualFold(string(tool), string(name)) }); {
	case !c.IsSet("tool") && isPath:
		return client.Write, nil
	case !c.IsSet("tool"):
		return client.Bash, nil
	case i < 0:
		return "", fmt.Errorf("unknown tool %q; the nearest is %q", name, text.Nearest(string(name), tools))
	case tools[i] == client.Task:
		return client.Agent, nil
	default:
		return tools[i], nil
	}
}

// isPath guesses whether an input names a file: one that is there, or one word with a slash or a dot.
func (a app) isPath(cwd, input string) bool {
	return disk.Exists(disk.Join(cwd, input)) || strings.ContainsAny(input, `/\.`) && !strings.ContainsAny(input, " \t\n;&|<>()$`")
}
