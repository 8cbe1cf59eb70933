package main

import (
	"cmp"
	"slices"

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
		Description: "A rule runs at a tool call, unless the list says otherwise. To turn one on or off, see ccx install --help.",
		UsageText:   "ccx rules --json",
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
			versioned
			Rules []shownRule `json:"rules"`
		}{v1, shown})
		return nil
	}
	rows := [][]string{{"RULE", "DEFAULT", "NOW", "WHAT IT DOES"}}
	for _, rule := range shown {
		now, does := "off", rule.Does()
		if rule.Enabled {
			now = "on"
		}
		if at := cmp.Or(text.List(rule.Hooks), text.List(rule.Events)); at != "" {
			does += " (at " + at + ")"
		}
		rows = append(rows, []string{string(rule.ID), string(rule.Default), now, does})
	}
	a.table(rows)
	return nil
}
