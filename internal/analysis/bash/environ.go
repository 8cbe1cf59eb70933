package bash

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/expand"

	"ccx/internal/analysis/argv"
)

// environ shows a state to the expand package.
type environ struct {
	state     *state
	sim       *Simulator
	defaulted []string // those that the word gives a default for, which is taken if ccx has not seen them
	replaces  bool     // the word has a ${a/b/c}
}

func (e environ) Get(name string) expand.Variable {
	v, seen := e.state.lookup(name)
	n, err := strconv.Atoi(name)
	positional := err == nil
	switch {
	case name == "@" || name == "*":
		return e.array(e.state.params)
	case v.list != nil:
		return e.array(v.list)
	case positional && n > len(e.state.params), v.unset && name != "PWD":
		return expand.Variable{}
	}
	value := e.value(name)
	if !seen && value == argv.Unknown && !positional && slices.Contains(e.defaulted, name) {
		return expand.Variable{}
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: string(e.withinBudget(value))}
}

func (e environ) array(words []argv.Word) expand.Variable {
	if e.withinBudget(argv.Join(words, " ")) == argv.Unknown || !e.sim.Budget.Spend(len(words)/8) {
		words = []argv.Word{argv.Unknown}
	}
	return expand.Variable{Set: true, Kind: expand.Indexed, List: argv.Strings(words)}
}

func (e environ) withinBudget(value argv.Word) argv.Word {
	if e.replaces && len(value) > maxReplaced || !e.sim.Budget.Spend(len(value)/256) {
		return argv.Unknown
	}
	return value
}

func (e environ) value(name string) argv.Word {
	if n, err := strconv.Atoi(name); err == nil && n > 0 && n <= len(e.state.params) {
		return e.state.params[n-1]
	}
	switch name {
	case "PWD", "HOME +": // the library asks for ~NAME as "HOME NAME"
		return e.state.Dir
	case "OLDPWD", "HOME -":
		return e.state.OldDir
	case "#":
		if argv.Join(e.state.params, "").Known() {
			return argv.Word(strconv.Itoa(len(e.state.params)))
		}
	}
	v, _ := e.state.lookup(name)
	return v.value
}

func (e environ) Set(name string, v expand.Variable) error {
	e.state.set(name, argv.Bounded(v.String()), false)
	return nil
}

func (environ) Each(func(string, expand.Variable) bool) {}
