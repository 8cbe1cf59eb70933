package main

import (
	"cmp"
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"ccx/internal/guards"
	"ccx/internal/home"
	"ccx/internal/rules"
	"ccx/internal/text"
)

func (a app) rulesCommand() *cli.Command {
	return &cli.Command{
		Name:        "rules",
		Usage:       "list the rules and whether each is on",
		Description: "Example: ccx rules --json",
		Flags:       []cli.Flag{jsonFlag()},
		Action:      a.rules,
	}
}

type shownRule struct {
	rules.Rule
	Enabled bool `json:"enabled"`
}

func (a app) rules(c *cli.Context) error {
	var live guards.Guards
	if dir, err := home.Find(a.Host); err == nil {
		if live, _, err = guards.Load(dir); err != nil {
			a.complain(err)
		}
	}
	var shown []shownRule
	for _, rule := range rules.Table {
		shown = append(shown, shownRule{rule, slices.Contains(live.Rules, rule.ID)})
	}
	if c.Bool("json") {
		printJSON(a, struct {
			Schema int         `json:"schema"`
			Rules  []shownRule `json:"rules"`
		}{1, shown})
		return nil
	}
	table := tabwriter.NewWriter(a.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RULE\tDEFAULT\tNOW\tRUNS AT\tREFUSES")
	for _, rule := range shown {
		now := "off"
		if rule.Enabled {
			now = "on"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", rule.ID, rule.Default, now, cmp.Or(text.List(rule.Hooks), text.List(rule.Events), "tool call"), rule.Refuses)
	}
	return table.Flush()
}
