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
		Name:      "rules",
		Usage:     "list the rules and whether each is on",
		UsageText: "ccx rules --json",
		Flags:     []cli.Flag{jsonFlag()},
		Action:    a.rules,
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
	rows := [][]string{{"RULE", "DEFAULT", "NOW", "RUNS AT", "REFUSES"}}
	for _, rule := range shown {
		now := "off"
		if rule.Enabled {
			now = "on"
		}
		at := cmp.Or(text.List(rule.Hooks), text.List(rule.Events), "tool call")
		rows = append(rows, []string{string(rule.ID), string(rule.Default), now, at, rule.Refuses})
	}
	a.table(rows)
	return nil
}
