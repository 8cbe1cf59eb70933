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
		name, verdict = string(rule.ID)+" always refuses", "&Ruling{}"
	}
	if rule.ID == rules.Announce { // it speaks as the gate delivers
		const old = "delivered := 0"
		if refuses {
			const tell = `r.tell(&rules.Ruling{Deed: rules.Delivered, Rule: rules.Announce}, "")`
			return mutant{name, "internal/gate/deliver.go", old, old + "; " + tell}
		}
		return mutant{name, "internal/gate/deliver.go", old, old + "; all = nil"}
	}
	const old = "func (r Rule) sign(ruling *Ruling) *Ruling {"
	return mutant{name, "internal/rules/rule.go", old, fmt.Sprintf("%s if r.ID == %q { ruling = %s }", old, rule.ID, verdict)}
}

var subtle = []mutant{
	{
		"the gate prints a bare permissionDecision", "internal/client/protocol.go",
		`jsonfile.Marshal(answer{out, r.ToUser}, "")`, `jsonfile.Marshal(out, "")`,
	},
	{
		"the gate answers a skill as if it were a tool", "internal/gate/hook.go",
		"r.reply.For(call.Event)", "r.reply.For(client.PreToolUse)",
	},
	{
		"the gate delivers a note for ever", "internal/gate/deliver.go",
		"|| !envelope.Take() {", "{",
	},
	{
		"the gate misses notebook_path", "internal/client/protocol.go",
		"cmp.Or(in.FilePath, in.NotebookPath)", "in.FilePath",
	},
	{
		"the gate takes worktrees for the primary", "internal/repo/clone.go",
		"governed && !clone.Bare && !checkout.Linked()", "governed && !clone.Bare",
	},
	{
		"the gate guards only the doctor's repository", "internal/probe/scene.go",
		"append(slices.Clip(governed), s.Clone())", "append(slices.Clip(governed[:0]), s.Clone())",
	},
	{
		"the gate does not follow symlinks", "internal/effects/effects.go",
		"disk.Resolve(disk.Join(call.Cwd, in.Path()))", "disk.Join(call.Cwd, in.Path())",
	},
	{
		"the overlay hides real receipts", "internal/probe/scene.go",
		`s != "" && session == s.Session()`, `s != ""`,
	},
	{
		"the gate takes a session for its own peer", "internal/sessions/roster.go",
		`case r.Self != "" && (`, `case r.Self == "none" && (`,
	},
	{
		"the gate trusts a reused pid", "internal/sessions/session.go",
		"if p.token == r.ProcStart {", "if p.token != `` {",
	},
	{
		"selfheal undoes a person's switch", "internal/worktree/restore.go",
		"case r.isClientsBranch(s.At.Branch, cwd):", `case cwd != "":`,
	},
	{
		"the shim drops ccx's exit code", "shims/git-hook.sh",
		`exec "$ccx" hook @HOOK@ "$@"`, `"$ccx" hook @HOOK@ "$@"; exit 0`,
	},
	{
		"the shim drops git's input", "shims/git-hook.sh",
		`exec "$ccx" hook @HOOK@ "$@"`, `exec "$ccx" hook @HOOK@ "$@" </dev/null`,
	},
	{
		"install leaves a tool out of the matcher", "shims/entries.go",
		"MatcherFor(enabled.Tools())", "MatcherFor(enabled.Tools()[1:])",
	},
	{
		"install wires the gate after the call", "shims/entries.go",
		"Event: client.PreToolUse, Matcher", `Event: "PostToolUse", Matcher`,
	},
	{
		"install turns opt-outs back on", "manifests/manifest.go",
		"!chosen && r.Default == rules.On", "r.Default == rules.On",
	},
	{
		"uninstall leaves the guards on", "install/uninstall.go",
		`p.discard("guards", false, p.home.Guards())`, "",
	},
}
