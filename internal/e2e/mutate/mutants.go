package main

import (
	"fmt"

	"ccx/internal/rules"
)

// mutant is ccx with one piece of text in one source file replaced.
type mutant struct {
	name, file string
	old, with  string
}

// mutants breaks each rule of the table both ways, and then the gate and the installer more subtly.
func mutants() (all []mutant) {
	for _, rule := range rules.Table {
		all = append(all, fixed(rule, false), fixed(rule, true))
	}
	return append(all, subtle...)
}

// fixed puts one verdict in the place of a rule's own.
func fixed(rule rules.Rule, refuses bool) mutant {
	name, verdict := string(rule.ID)+" always allows", "nil"
	if refuses {
		name, verdict = string(rule.ID)+" always refuses", "&Verdict{}"
	}
	if refuses && len(rule.Events) > 0 { // such a rule may give no verdict that could be replaced
		const old = "if slices.Contains(r.moments, s.Event.Moment) {"
		speaks := fmt.Sprintf("%s if r.ID == %q { return []Verdict{{Rule: r.ID, Decision: receipts.Noticed}} }", old, rule.ID)
		return mutant{name, "internal/rules/rule.go", old, speaks}
	}
	const old = "func (r Rule) sign(verdict *Verdict) *Verdict {"
	return mutant{name, "internal/rules/rule.go", old, fmt.Sprintf("%s if r.ID == %q { verdict = %s }", old, rule.ID, verdict)}
}

var subtle = []mutant{
	{
		"the gate prints a bare permissionDecision", "internal/agent/claude/protocol/protocol.go",
		`jsonfile.Marshal(answer{out, r.ToUser}, "")`, `jsonfile.Marshal(out, "")`,
	},
	{
		"the gate answers a skill as if it were a tool", "internal/agent/claude/hooks.go",
		"protocol.Encode(event.Name, reply)", "protocol.Encode(protocol.PreToolUse, reply)",
	},
	{
		"the gate delivers a note for ever", "internal/rules/rule_announce_deliver.go",
		"Steps: []Step{TakeNote{envelope}},", "",
	},
	{
		"the gate misses notebook_path", "internal/agent/claude/protocol/protocol.go",
		"cmp.Or(in.FilePath, in.NotebookPath)", "in.FilePath",
	},
	{
		"the gate takes worktrees for the primary", "internal/git/repo/clone.go",
		"governed && !clone.Bare && !checkout.Linked()", "governed && !clone.Bare",
	},
	{
		"the gate guards only the doctor's repository", "internal/rules/probe/scene.go",
		"append(slices.Clip(governed), s.Clone())", "append(slices.Clip(governed[:0]), s.Clone())",
	},
	{
		"the gate does not follow symlinks", "internal/analysis/effects/edits.go",
		"disk.Resolve(disk.Join(dir, edit.Path))", "disk.Join(dir, edit.Path)",
	},
	{
		"the overlay hides real receipts", "internal/rules/probe/scene.go",
		`strings.HasPrefix(session, s.Session())`, `strings.HasPrefix(session, "")`,
	},
	{
		"the gate takes a session for its own peer", "internal/agent/sessions/roster.go",
		`if r.Self != "" && (`, `if r.Self == "none" && (`,
	},
	{
		"the gate trusts a reused pid", "internal/agent/sessions/session.go",
		"if p.token == r.StartToken {", "if p.token != `` {",
	},
	{
		"selfheal undoes a person's switch", "internal/worktree/restore.go",
		"case r.isClientsBranch(s.At.Branch, cwd):", `case cwd != "":`,
	},
	{
		"a project's hook that fails refuses nothing", "githooks/project.go",
		"refused = refused || said.Refuses()", "refused = false",
	},
	{
		"a project's hook sees the unstaged part of a file", "internal/projecthook/run.go",
		"if !mayDiffer {", "if true {",
	},
	{
		"a fixer's changes are not staged", "internal/projecthook/fix.go",
		"r.stage(j.result.Fixed)", "r.stage(nil)",
	},
	{
		"a project's hook runs a copy that was edited", "internal/projecthook/declared.go",
		"disk.Sum(content) != hook.SHA256", "false",
	},
	{
		"a command guard matches any word", "internal/analysis/effects/guards.go",
		"mayBeValue := false", "mayBeValue := true",
	},
	{
		"the shim drops ccx's exit code", "shims/parts.go",
		`hook @HOOK@ "$@"; status=$?`, `hook @HOOK@ "$@"; status=0`,
	},
	{
		"the shim drops git's input", "shims/parts.go",
		`hook @HOOK@ "$@"; status=$?`, `hook @HOOK@ "$@" </dev/null; status=$?`,
	},
	{
		"install leaves a tool out of the matcher", "internal/agent/claude/entries.go",
		"toolsOf(w.Origins)", "toolsOf(w.Origins)[1:]",
	},
	{
		"install wires the gate after the call", "internal/agent/claude/entries.go",
		"entry(callHook,", `entry(agent.Hook{Name: callHook.Name, Event: "PostToolUse"},`,
	},
	{
		"install turns opt-outs back on", "manifests/manifest.go",
		"!chosen && r.Default == rules.On", "r.Default == rules.On",
	},
	{
		"uninstall leaves the guards on", "install/uninstall.go",
		`p.discard(guardsFile, false, p.home.Guards())`, "",
	},
}
