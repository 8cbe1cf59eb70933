package effects

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	gitconfig "github.com/go-git/go-git/v5/plumbing/format/config"

	"ccx/internal/argv"
	"ccx/internal/disk"
	"ccx/internal/shell"
)

// DirectPush is the variable by which a person lets one push to a protected ref through.
const DirectPush = "CCX_ALLOW_DIRECT_PUSH"

const (
	configOptions argv.Spec = "file|f= blob= type|t= default= comment= value= url= global system get get-all get-regexp " +
		"get-urlmatch get-color get-colorbool list|l unset|unset-all section|remove-section|rename-section edit|e"
	configReads = "get get-all get-regexp get-urlmatch get-color get-colorbool list blob"
)

// setting is one key of git's config, in lower case, with its value.
type setting struct{ key, value argv.Word }

// HookKey returns ccx's name for a key of git's config that decides which hooks
// run, or for which checkout. It is "" for any other key.
func HookKey(key argv.Word) string {
	switch key = key.Lower(); {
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

// settings lists the config that the command line and the script's variables lay over the files.
func (c gitCall) settings() []setting {
	var settings []setting
	add := func(key, value argv.Word) { settings = append(settings, setting{key.Lower(), value}) }
	for _, name := range []string{"GIT_CONFIG_SYSTEM", "GIT_CONFIG_GLOBAL"} {
		if file := c.cmd.Assigned(name); file != "" {
			settings = append(settings, parseConfig(c.disk.Read(c.disk.Resolve(c.dir, file)).Read())...)
		}
	}
	const mostPairs = 100
	count, _ := strconv.Atoi(string(c.cmd.Assigned("GIT_CONFIG_COUNT")))
	for i := range min(count, mostPairs) {
		add(c.cmd.Assigned(fmt.Sprint("GIT_CONFIG_KEY_", i)), c.cmd.Assigned(fmt.Sprint("GIT_CONFIG_VALUE_", i)))
	}
	pairs := c.global.Values("c")
	if parameters := c.cmd.Assigned("GIT_CONFIG_PARAMETERS"); parameters != "" {
		pairs = append(shell.Split(parameters), pairs...)
	}
	for _, pair := range pairs {
		key, value, _ := pair.Cut("=")
		add(key, value)
	}
	for _, pair := range c.global.Values("config-env") {
		key, name, _ := pair.Cut("=")
		add(key, cmp.Or(c.cmd.Getenv(string(name)), argv.Unknown))
	}
	return settings
}

// parseConfig reads a config file as far as it can.
func parseConfig(content argv.Word) []setting {
	var file gitconfig.Config
	content = argv.Word(regexp.MustCompile(`(?m)^\s*\[[^\]\n]*\]`).ReplaceAllString(string(content), "$0\n")) // git takes a key on its section's line
	_ = gitconfig.NewDecoder(strings.NewReader(string(content))).Decode(&file)                                // git would not run with the rest
	var settings []setting
	add := func(prefix string, options gitconfig.Options) {
		for _, option := range options {
			settings = append(settings, setting{argv.Word(prefix + "." + option.Key).Lower(), argv.Word(option.Value)})
		}
	}
	for _, section := range file.Sections {
		add(section.Name, section.Options)
		for _, subsection := range section.Subsections {
			add(section.Name+"."+subsection.Name, subsection.Options)
		}
	}
	return settings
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
	for _, s := range c.settings() {
		if key := HookKey(s.key); key != "" {
			c.bypass("override " + key + ", on which git's hooks depend,")
		}
	}
}

func directPush(c gitCall) {
	if asksForDirectPush(c.cmd) {
		c.bypass("use " + DirectPush + ", which is for people,")
	}
}

func asksForDirectPush(cmd shell.Command) bool {
	value := cmd.Assigned(DirectPush)
	return value != "" && value != "0"
}

// unseen is directPush for programs that may push without being followed, such as a release script.
func (a *analyser) unseen(cmd shell.Command) {
	if c := (gitCall{analyser: a, cmd: cmd, by: "the command"}); asksForDirectPush(cmd) && c.locate() {
		directPush(c)
	}
}

func pushesUnhooked(c gitCall) { c.bypass("push without the pre-push hook") }

// lfsHook is for the option with which git-lfs overwrites another tool's hook.
func lfsHook(c gitCall) {
	if c.Operand(0).In("install update") && c.Has("force", "f") && c.checkout.CommonDir != "" {
		c.files().writeAll(argv.Word(filepath.Join(c.checkout.CommonDir, "hooks", "pre-push")))
	}
}

// configure plays git config, in its old syntax and its new.
func configure(c gitCall) {
	operands, action := c.Operands, argv.Word("")
	if c.Operand(0).In("get list set unset rename-section remove-section edit") {
		operands, action = c.After(1), c.Operand(0)
	}
	section := c.Has("section") || action.HasSuffix("-section")
	if edit := c.Has("edit") || action == "edit"; edit {
		operands = []argv.Word{"core.hooksPath"} // or anything else
	} else if action.In("get list") || len(operands) == 0 || len(operands) == 1 && action == "" && !section && !c.Has("unset") {
		return
	}
	key := HookKey(operands[0])
	if section && slices.ContainsFunc(operands, isHookSection) {
		key = "a section of git's config"
	}
	if operands[0].Lower().HasPrefix("alias.") && len(operands) > 1 {
		c.aliases = append(c.aliases, setting{operands[0].Lower(), operands[1]})
	}
	c.configured(key)
}

// configured reports a change to a key, if it is one on which hooks depend, in the file that the call names.
func (c gitCall) configured(key string) {
	e := c.effect(Bypass)
	e.Means, e.Global = "change "+key+", on which git's hooks depend,", c.Has("global", "system")
	if name := cmp.Or(c.Value("file"), c.cmd.Assigned("GIT_CONFIG")); name != "" {
		path := c.disk.Resolve(c.dir, name)
		e = c.place(e, path)
		if e.Global = c.isGlobalConfig(string(path)); !e.Global && !disk.Contains(e.Checkout.CommonDir, e.Path) {
			c.files().writeAll(name) // no config of git's own
			return
		}
	}
	if key != "" {
		c.emit(e)
	}
}

func (a *analyser) isGlobalConfig(path string) bool {
	if name := filepath.Base(path); name != "config" && !strings.HasSuffix(name, "gitconfig") {
		return false
	}
	return slices.ContainsFunc([]string{
		a.Env.Get("GIT_CONFIG_GLOBAL"), filepath.Join(a.Env.UserHome(), ".gitconfig"), filepath.Join(a.Env.ConfigHome(), "git", "config"),
	}, func(file string) bool { return filepath.IsAbs(file) && disk.Same(disk.Resolve(file), path) })
}

// rewriteGlobalConfig reports a write that brings a key on which hooks depend into the user's config.
func (a *analyser) rewriteGlobalConfig(write Effect) {
	data, _ := disk.Read(write.Path, disk.MaxText)
	before := parseConfig(argv.Word(data))
	for _, s := range parseConfig(write.Result.Read()) {
		if key := HookKey(s.key); key != "" && !slices.Contains(before, s) {
			a.emit(Effect{Kind: Bypass, By: write.By, Path: write.Path, Global: true, Means: "change " + key + ", on which git's hooks depend,"})
		}
	}
}

func isHookSection(name argv.Word) bool {
	section, _, _ := name.Lower().Cut(".")
	return section.In("core include includeif hook")
}
