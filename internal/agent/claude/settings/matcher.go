package settings

import (
	"regexp"
	"slices"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/protocol"
)

// Matcher selects the tools for which a group of handlers runs.
type Matcher string

// MatcherFor names exactly these tools.
func MatcherFor(tools []agent.Tool) Matcher {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = string(tool)
	}
	return Matcher(strings.Join(names, "|"))
}

// Reaches reports whether the client runs the group for a tool.
func (m Matcher) Reaches(tool agent.Tool) bool {
	if m == "" || m == "*" {
		return true
	}
	names := []agent.Tool{tool}
	switch tool {
	case protocol.Agent:
		names = append(names, protocol.Task)
	case protocol.Monitor: // arrives as Bash
		names = append(names, protocol.Bash)
	}
	if listed, ok := m.names(); ok {
		return slices.ContainsFunc(listed, func(name agent.Tool) bool { return slices.Contains(names, name) })
	}
	re := m.pattern()
	return re != nil && slices.ContainsFunc(names, func(name agent.Tool) bool { return re.MatchString(string(name)) })
}

// Misses reports whether the matcher surely selects none of the client's own tools, and cannot be meant for an MCP server's.
func (m Matcher) Misses() bool {
	reached := func(tool agent.Tool) bool { return tool != protocol.MultiEdit && m.mayReach(tool) }
	return !m.mayMeanMCP() && !slices.ContainsFunc(protocol.Tools, reached)
}

// mayMeanMCP holds for such a tool's whole name, and for a pattern that is loose enough to match one.
func (m Matcher) mayMeanMCP() bool {
	_, plain := m.names()
	return m.has(`mcp__[\w-]+__\w`) || !plain && m.pattern() != nil && m.has(`mcp|_|^\^?\.[*+]`)
}

// pattern is nil for a matcher that does not compile.
func (m Matcher) pattern() *regexp.Regexp {
	re, err := regexp.Compile(string(m))
	// Go takes inline flags such as (?i); the client's JavaScript does not.
	if err != nil || m.has(`\(\?[a-zA-Z-]+\)`) {
		return nil
	}
	return re
}

// has looks for something in the matcher's own text.
func (m Matcher) has(expression string) bool {
	return regexp.MustCompile(expression).MatchString(string(m))
}

// mayReach is Reaches, but gives a lookaround, which Go cannot evaluate, the benefit of the doubt.
func (m Matcher) mayReach(tool agent.Tool) bool { return m.Reaches(tool) || m.has(`\(\?<?[=!]`) }

// tools lists what the matcher names or, for a pattern, the known tools that it matches.
func (m Matcher) tools() []agent.Tool {
	if listed, ok := m.names(); ok {
		return listed
	}
	return slices.DeleteFunc(slices.Clone(protocol.Tools), func(tool agent.Tool) bool { return !m.Reaches(tool) })
}

// names splits a matcher that is a plain list. ok is false for a pattern.
func (m Matcher) names() (tools []agent.Tool, ok bool) {
	if m == "" || strings.ContainsAny(string(m), `\^$.*+?()[]{}`) {
		return nil, false
	}
	for name := range strings.FieldsFuncSeq(string(m), func(r rune) bool { return r == '|' || r == ',' }) {
		tools = append(tools, agent.Tool(strings.TrimSpace(name)))
	}
	return tools, true
}
