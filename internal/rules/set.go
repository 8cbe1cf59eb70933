package rules

import (
	"slices"

	"ccx/internal/client"
	"ccx/internal/effects"
	"ccx/internal/text"
)

// Set is some rows of a table.
type Set []Rule

// Where keeps the rules that pass a test.
func (s Set) Where(keep func(Rule) bool) Set {
	return slices.DeleteFunc(slices.Clone(s), func(r Rule) bool { return !keep(r) })
}

// At keeps the rules that run at any of the git hooks.
func (s Set) At(hooks ...GitHook) Set {
	return s.Where(func(r Rule) bool { return overlap(r.Hooks, hooks) })
}

// Needing keeps the rules that run at a git hook or watch it. ccx installs the hook while one of them is on.
func (s Set) Needing(hook GitHook) Set {
	return s.Where(func(r Rule) bool { return slices.Contains(r.Hooks, hook) || slices.Contains(r.Watches, hook) })
}

// Lost names what goes without a git hook, for a message.
func (s Set) Lost(hook GitHook) string {
	if refusing := s.At(hook); len(refusing) > 0 {
		return text.List(refusing.IDs())
	}
	return "the " + string(hook) + " part of " + text.List(s.Needing(hook).IDs())
}

// On keeps the rules that run at an event of the client's that is no tool call.
func (s Set) On(event client.Event) Set {
	return s.Where(func(r Rule) bool { return slices.Contains(r.Events, event) })
}

// For keeps the rules that judge one kind of effect of a tool.
func (s Set) For(tool client.Tool, kind effects.Kind) (rules Set) {
	for _, rule := range s {
		if slices.Contains(rule.on, kind) && slices.Contains(rule.Tools, tool) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// Has reports whether a rule is among them.
func (s Set) Has(id ID) bool {
	return slices.ContainsFunc(s, func(r Rule) bool { return r.ID == id })
}

// Judging keeps the rules that judge any of the tools.
func (s Set) Judging(tools ...client.Tool) Set {
	return s.Where(func(r Rule) bool { return overlap(r.Tools, tools) })
}

func overlap[T comparable](a, b []T) bool {
	return slices.ContainsFunc(a, func(item T) bool { return slices.Contains(b, item) })
}

// IDs lists the rules' ids.
func (s Set) IDs() []ID {
	ids := make([]ID, len(s))
	for i, rule := range s {
		ids[i] = rule.ID
	}
	return ids
}

// Tools lists each tool that the rules judge, once.
func (s Set) Tools() []client.Tool {
	var tools []client.Tool
	for _, rule := range s {
		for _, tool := range rule.Tools {
			if !slices.Contains(tools, tool) {
				tools = append(tools, tool)
			}
		}
	}
	return tools
}
