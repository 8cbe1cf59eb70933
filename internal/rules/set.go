package rules

import (
	"slices"

	"ccx/internal/agent"
	"ccx/internal/git"
	"ccx/internal/store/guards"
	"ccx/internal/sys/text"
)

// Set is some rows of a table.
type Set []Rule

// Enabled lists the rows of this release's table that are on.
func Enabled(g guards.Guards) Set {
	return Table.Where(func(r Rule) bool { return r.Default == Always || slices.Contains(g.Rules, r.ID) })
}

// Wiring is what the rules need of a client, to start the ccx at binary.
func (s Set) Wiring(binary string, failClosed bool) agent.Wiring {
	w := agent.Wiring{Binary: binary, FailClosed: failClosed}
	for _, rule := range s {
		own := rule.own()
		w.Origins, w.Followed, w.Moments = union(w.Origins, own.origins), union(w.Followed, own.after), union(w.Moments, own.moments)
	}
	return w
}

func union[T comparable](a, b []T) []T {
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}

// Where keeps the rules that pass a test.
func (s Set) Where(keep func(Rule) bool) Set {
	return slices.DeleteFunc(slices.Clone(s), func(r Rule) bool { return !keep(r) })
}

// At keeps the rules that run at any of the git hooks.
func (s Set) At(hooks ...git.Hook) Set {
	return s.Where(func(r Rule) bool { return overlap(r.Hooks, hooks) })
}

// Needing keeps the rules that run at a git hook or watch it. ccx installs the hook while one of them is on.
func (s Set) Needing(hook git.Hook) Set {
	return s.Where(func(r Rule) bool { return slices.Contains(r.Hooks, hook) || slices.Contains(r.Watches, hook) })
}

// GitHooks lists the git hooks that the rules need.
func (s Set) GitHooks() []git.Hook {
	return slices.DeleteFunc(slices.Clone(git.ClientHooks), func(hook git.Hook) bool { return len(s.Needing(hook)) == 0 })
}

// CanDoWithout reports whether the rules only leave receipts at a git hook.
func (s Set) CanDoWithout(hook git.Hook) bool { return hook.Optional() && len(s.At(hook)) == 0 }

// Lost names what goes without a git hook, for a message.
func (s Set) Lost(hook git.Hook) string {
	if refusing := s.At(hook); len(refusing) > 0 {
		return text.List(refusing.IDs())
	}
	return "the " + string(hook) + " part of " + text.List(s.Needing(hook).IDs())
}

// On keeps the rules that run at an event of the default client's that is no tool call.
func (s Set) On(event agent.EventName) Set {
	return s.Where(func(r Rule) bool { return slices.Contains(r.Events, event) })
}

// Has reports whether a rule is among them.
func (s Set) Has(id ID) bool {
	return slices.ContainsFunc(s, func(r Rule) bool { return r.ID == id })
}

// Judging keeps the rules that judge any of the tools.
func (s Set) Judging(tools ...agent.Tool) Set {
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
func (s Set) Tools() (tools []agent.Tool) {
	for _, rule := range s {
		tools = union(tools, rule.Tools)
	}
	return tools
}
