package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/rules"
	"ccx/internal/store/approved"
	"ccx/internal/store/guards"
	"ccx/internal/store/home"
	"ccx/internal/sys/text"
)

func (a app) rulesCommand() *cli.Command {
	return &cli.Command{
		Name:  "rules",
		Usage: "list the rules and whether each is on",
		Description: "A rule runs at a tool call, unless the list says otherwise. NOW is for the repository you stand in. " +
			"To turn one on or off, see ccx install --help.",
		UsageText: "ccx rules --json",
		Flags:     []cli.Flag{jsonFlag()},
		Action:    a.rules,
	}
}

type shownRule struct {
	rules.Rule
	Enabled        bool `json:"enabled"` // by install
	OfProject      bool `json:"project,omitempty"`
	rules.Standing      // in the repository that we stand in
}

// approvedHooks lists those of every governed repository.
func (a app) approvedHooks() approved.Hooks {
	dir, _ := home.Find(a.Host) // without a home or its guards, there are none
	live, _, _ := guards.Load(dir)
	var all approved.Hooks
	for _, clone := range live.Repositories {
		all = append(all, live.ProjectHooks[clone.CommonDir]...)
	}
	return all
}

// ruleNames lists the rules, and then those hooks.
func (a app) ruleNames() []rules.ID {
	return withHooks(map[string][]rules.ID{"": a.approvedHooks().Names()})
}

func (a app) rules(c *cli.Context) error {
	var setting rules.Setting
	if dir, err := home.Find(a.Host); err == nil {
		live, _, err := guards.Load(dir)
		if err != nil {
			a.complain(err)
		}
		setting = rules.NewSetting(a.Host, dir, live, "")
	}
	here, _ := repo.Find(a.Abs("."))
	clone, governed := setting.Guards.Repositories.Governing(here)
	var pol policy.Policy
	if governed {
		var err error
		if pol, err = policy.Load(clone, a.Env); err != nil {
			a.warn(fmt.Sprintf("going by the default policy, because of %v", err))
		}
	}
	for _, warning := range rules.IgnoredModes(pol) {
		a.warn(pol.Source + ": " + warning)
	}
	var shown []shownRule
	for _, rule := range slices.Concat(rules.Table, rules.OfProject(setting.ProjectHooks(clone))) {
		standing := setting.StandingOf(rule, clone, pol)
		if len(setting.Guards.Rules) == 0 {
			standing.Mode = policy.Off // nothing is installed
		}
		ofProject := !isRule(rule.ID)
		shown = append(shown, shownRule{rule, ofProject || slices.Contains(setting.Guards.Rules, rule.ID), ofProject, standing})
	}
	limits := map[agent.Name][]string{}
	for _, client := range clients.Optional {
		if len(clients.WiredRoots(client, setting.Guards)) > 0 {
			limits[client.Name()] = client.Limits()
		}
	}
	if c.Bool("json") {
		printJSON(a, struct {
			versioned
			Rules  []shownRule             `json:"rules"`
			Limits map[agent.Name][]string `json:"limits,omitempty"` // of each optional client that is wired
		}{v1, shown, limits})
		return nil
	}
	a.printRules(shown, limits)
	return nil
}

func (a app) printRules(shown []shownRule, limits map[agent.Name][]string) {
	rows := [][]string{{"RULE", "DEFAULT", "NOW", "WHAT IT DOES"}}
	for _, rule := range shown {
		now, does := "off", rule.Does()
		if rule.Source != rules.ByInstall {
			now = fmt.Sprintf("%s (%s)", rule.Mode, rule.Source)
		} else if rule.Enabled {
			now = "on"
		}
		if at := cmp.Or(text.List(rule.Hooks), text.List(rule.Events)); at != "" {
			if len(rule.Tools) > 0 && len(rule.Hooks) > 0 {
				at = "a tool call and at " + at
			}
			does += " (at " + at + ")"
		}
		rows = append(rows, []string{string(rule.ID), string(rule.Default), now, does})
	}
	a.table(rows)
	for _, client := range clients.Optional {
		if own := limits[client.Name()]; len(own) > 0 {
			a.say("")
			a.say("In %s:", client.Title())
			for _, limit := range own {
				a.say("  - %s", limit)
			}
		}
	}
}
