package effects

import (
	"path/filepath"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/sys/host"
)

// HookKey returns ccx's name for a key of git's config that decides which hooks
// run, or for which checkout. It is "" for any other key.
func HookKey(key argv.Word) string {
	key = key.Lower()
	switch {
	case key == "core.hookspath":
		return "core.hooksPath"
	case key.In("core.worktree core.bare include.path"):
		return string(key)
	case key.HasPrefix("includeif."):
		return "includeIf"
	case key.HasPrefix("hook.ccx") || key.HasPrefix("hook.") && key.HasSuffix(".enabled"):
		return "hook.*"
	}
	return ""
}

// hookMeans is the Means of doing something to a key that HookKey has named.
func hookMeans(action, key string) string {
	return action + " " + key + ", on which git's hooks depend,"
}

func (c gitCall) bypass(means string) {
	e := c.effect(Bypass)
	e.Means = means
	c.emit(e)
}

// bypasses reports the ways in which a verb that runs hooks is kept from doing so.
func (c gitCall) bypasses() {
	if c.Has("no-verify") {
		c.bypass("skip git's hooks with --no-verify")
	}
	c.switchesManagersOff()
	for _, s := range c.overrides() {
		if key := HookKey(s.key); key != "" {
			c.bypass(hookMeans("override", key))
		}
	}
}

func directPush(c gitCall) {
	if asksForDirectPush(c.cmd) {
		c.bypass("use " + host.DirectPush + ", which is for people,")
	}
}

func asksForDirectPush(cmd bash.Command) bool {
	value := cmd.Assigned(host.DirectPush)
	return value != "" && value != "0"
}

// unseen is directPush for programs that may push without being followed, such as a release script.
func (a *analyser) unseen(cmd bash.Command) {
	c := gitCall{analyser: a, cmd: cmd, by: "the command"}
	if asksForDirectPush(cmd) && c.locate() {
		directPush(c)
	}
}

func pushesWithoutHook(c gitCall) { c.bypass("push without the pre-push hook") }

// lfsHook is for the option with which git-lfs overwrites another tool's hook.
func lfsHook(c gitCall) {
	if c.Operand(0).In("install update") && c.Has("force", "f") && c.checkout.CommonDir != "" {
		c.files().writeAll(argv.Word(filepath.Join(c.checkout.CommonDir, "hooks", "pre-push")))
	}
}
