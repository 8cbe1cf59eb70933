package effects

import (
	"path/filepath"
	"regexp"
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/overlay"
	"ccx/internal/analysis/tools"
	"ccx/internal/sys/disk"
)

// The ways to turn off the hooks that a hook manager has installed, among which ccx's may be.

// offSwitch is a variable that makes a manager's hooks, or some of them, do nothing.
type offSwitch struct {
	variable string
	values   string // that turn them off; if there are none, any but 0 does
	// configs are the manager's files. A checkout must have one, since other programs use a variable of this name too.
	configs []argv.Word
}

var offSwitches = []offSwitch{
	{variable: "HUSKY", values: "0"},
	{variable: "HUSKY_SKIP_HOOKS", values: "1 true"}, // up to husky 4
	{variable: "LEFTHOOK", values: "0 false"},
	{variable: "LEFTHOOK_EXCLUDE"},
	{variable: "SKIP_SIMPLE_GIT_HOOKS", values: "1"},
	{variable: "OVERCOMMIT_DISABLE"},
	{variable: "OVERCOMMIT_DISABLED"},
	{variable: "SKIP", configs: []argv.Word{".pre-commit-config.yaml", ".overcommit.yml"}},
}

func (s offSwitch) isOff(value argv.Word) bool {
	return value.In(s.values) || s.values == "" && value != "" && value != "0"
}

// IsOffSwitch reports whether a variable turns a manager's hooks off, in whichever repository it is set.
func IsOffSwitch(name, value argv.Word) bool {
	return slices.ContainsFunc(offSwitches, func(s offSwitch) bool {
		return s.variable == string(name) && s.configs == nil && s.isOff(value)
	})
}

// switchesManagersOff reports the off switches that the script has set for a git command.
func (c gitCall) switchesManagersOff() {
	inCheckout := func(name argv.Word) bool { return c.disk.Type(below(argv.Word(c.checkout.Root), name)) == overlay.File }
	for _, s := range offSwitches {
		if s.isOff(c.cmd.Assigned(s.variable)) && (s.configs == nil || slices.ContainsFunc(s.configs, inCheckout)) {
			c.bypass("skip git's hooks with " + s.variable)
		}
	}
}

// managerCommand reports a manager's command that removes git's hooks, or installs its own over them without keeping them.
func (a *analyser) managerCommand(cmd bash.Command) {
	dir, words := tools.Unwrap(a.disk, cmd.Dir, commandLine(cmd))
	name, _, _ := words[0].Program().Replace("_", "-").Cut("@") // as in python -m pre_commit, and npx husky@8
	if !name.In("husky lefthook pre-commit prek overcommit") {
		return
	}
	const options argv.Spec = "force|overwrite|f reset-hooks-path|r uninstall|u hook-type|t= config|c= help|h"
	cmd.Dir = dir
	c := gitCall{analyser: a, cmd: cmd, Args: options.Parse(words[1:]), by: string(name)}
	installs := c.Operand(0) == "install" || name == "overcommit"
	switch {
	case c.Has("help") || !c.locate():
	case c.Operand(0) == "uninstall" || name == "overcommit" && c.Has("uninstall"):
		c.bypass("uninstall git's hooks")
	case installs && name == "lefthook" && c.Has("reset-hooks-path"):
		c.bypass(hookMeans("change", "core.hooksPath"))
	case installs && c.Has("force"):
		c.bypass("overwrite other tools' git hooks by force")
	}
}

// rewriteHuskyStartup reports a write that puts HUSKY=0 in a file which husky reads before every hook.
func (a *analyser) rewriteHuskyStartup(write Effect) {
	if name := filepath.Base(write.Path); name != "init.sh" && name != ".huskyrc" {
		return
	}
	files := []string{
		disk.Resolve(filepath.Join(a.Env.ConfigHome(), "husky", "init.sh")), disk.Resolve(filepath.Join(a.Env.ShellHome(), ".huskyrc")),
	}
	turnsOff := regexp.MustCompile(`(?m)^[^#]*\bHUSKY=["']?0`).MatchString
	before, _ := disk.Read(write.Path, disk.MaxText)
	if slices.Contains(files, write.Path) && turnsOff(string(write.Result.Read())) && !turnsOff(string(before)) {
		a.emit(Effect{Kind: Bypass, By: write.By, Path: write.Path, Global: true, Means: "turn husky's hooks off"})
	}
}
