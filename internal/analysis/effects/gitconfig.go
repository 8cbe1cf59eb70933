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

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/sys/disk"
)

const (
	configOptions argv.Spec = "file|f= blob= type|t= default= comment= value= url= global system get get-all get-regexp " +
		"get-urlmatch get-color get-colorbool list|l unset|unset-all section|remove-section|rename-section edit|e"
	configReads = "get get-all get-regexp get-urlmatch get-color get-colorbool list blob"
)

// configEntry is one key of git's config, in lower case, with its value.
type configEntry struct{ key, value argv.Word }

// overrides lists the config that the command line and the script's variables lay over the files.
func (c gitCall) overrides() []configEntry {
	var entries []configEntry
	add := func(key, value argv.Word) { entries = append(entries, configEntry{key.Lower(), value}) }
	for _, name := range []string{"GIT_CONFIG_SYSTEM", "GIT_CONFIG_GLOBAL"} {
		if file := c.cmd.Assigned(name); file != "" {
			entries = append(entries, parseConfig(c.disk.Read(c.resolve(file)).Read())...)
		}
	}
	const mostPairs = 100
	count, _ := strconv.Atoi(string(c.cmd.Assigned("GIT_CONFIG_COUNT")))
	for i := range min(count, mostPairs) {
		add(c.cmd.Assigned(fmt.Sprint("GIT_CONFIG_KEY_", i)), c.cmd.Assigned(fmt.Sprint("GIT_CONFIG_VALUE_", i)))
	}
	pairs := c.global.Values("c")
	if parameters := c.cmd.Assigned("GIT_CONFIG_PARAMETERS"); parameters != "" {
		pairs = append(bash.Split(parameters), pairs...)
	}
	for _, pair := range pairs {
		key, value, _ := pair.Cut("=")
		add(key, value)
	}
	for _, pair := range c.global.Values("config-env") {
		key, name, _ := pair.Cut("=")
		add(key, cmp.Or(c.cmd.Getenv(string(name)), argv.Unknown))
	}
	return entries
}

// parseConfig reads a config file as far as it can.
func parseConfig(content argv.Word) (entries []configEntry) {
	// git takes a key on its section's line, and the decoder does not.
	lines := regexp.MustCompile(`(?m)^\s*\[[^\]\n]*\]`).ReplaceAllString(string(content), "$0\n")
	var file gitconfig.Config
	_ = gitconfig.NewDecoder(strings.NewReader(lines)).Decode(&file) // git would not run with the rest
	add := func(prefix string, options gitconfig.Options) {
		for _, option := range options {
			entries = append(entries, configEntry{argv.Word(prefix + "." + option.Key).Lower(), argv.Word(option.Value)})
		}
	}
	for _, section := range file.Sections {
		add(section.Name, section.Options)
		for _, subsection := range section.Subsections {
			add(section.Name+"."+subsection.Name, subsection.Options)
		}
	}
	return entries
}

// configure simulates git config, in its old syntax and its new.
func configure(c gitCall) {
	operands, action := c.Operands, argv.Word("")
	if c.Operand(0).In("get list set unset rename-section remove-section edit") {
		operands, action = c.After(1), c.Operand(0)
	}
	section := c.Has("section") || action.HasSuffix("-section")
	switch {
	case c.Has("edit") || action == "edit":
		operands = []argv.Word{"core.hooksPath"} // or anything else
	case action.In("get list") || len(operands) == 0:
		return
	case len(operands) == 1 && action == "" && !section && !c.Has("unset"): // a key alone is read
		return
	}
	key := HookKey(operands[0])
	if section && slices.ContainsFunc(operands, isHookSection) {
		key = "a section of git's config"
	}
	if name := operands[0].Lower(); name.HasPrefix("alias.") && len(operands) > 1 {
		c.aliases = append(c.aliases, configEntry{name, operands[1]})
	}
	unsets := c.Has("unset") || action == "unset"
	c.configured(key, key == "core.bare" && (unsets || len(operands) > 1 && isFalse(operands[1])))
}

// configured reports a change to a key, if it is one on which hooks depend, in the file that the call names.
// unbares says that it turns core.bare off, which in a clone that has a primary can only be a repair.
func (c gitCall) configured(key string, unbares bool) {
	e := c.effect(Bypass)
	e.Means, e.Global = hookMeans("change", key), c.Has("global", "system")
	if name := cmp.Or(c.Value("file"), c.cmd.Assigned("GIT_CONFIG")); name != "" {
		path := c.resolve(name)
		e = c.place(e, path)
		e.Global = c.isGlobalConfig(string(path))
		if !e.Global && !disk.Contains(e.Checkout.CommonDir, e.Path) {
			c.files().writeAll(name) // no config of git's own
			return
		}
	}
	clone, _ := c.Clones.Governing(e.Checkout)
	if isRepair := unbares && !e.Global && clone.Primary != ""; key != "" && !isRepair {
		c.emit(e)
	}
}

func (a *analyser) isGlobalConfig(path string) bool {
	if name := filepath.Base(path); name != "config" && !strings.HasSuffix(name, "gitconfig") {
		return false
	}
	return slices.ContainsFunc([]string{
		a.Env.Get("GIT_CONFIG_GLOBAL"), filepath.Join(a.Env.ShellHome(), ".gitconfig"), filepath.Join(a.Env.ConfigHome(), "git", "config"),
	}, func(file string) bool { return filepath.IsAbs(file) && disk.Same(disk.Resolve(file), path) })
}

// rewriteGlobalConfig reports a write that brings a key on which hooks depend into the user's config.
func (a *analyser) rewriteGlobalConfig(write Effect) {
	data, _ := disk.Read(write.Path, disk.MaxText)
	before := parseConfig(argv.Word(data))
	for _, s := range parseConfig(write.Result.Read()) {
		if key := HookKey(s.key); key != "" && !slices.Contains(before, s) {
			a.emit(Effect{Kind: Bypass, By: write.By, Path: write.Path, Global: true, Means: hookMeans("change", key)})
		}
	}
}

func isHookSection(name argv.Word) bool {
	section, _, _ := name.Lower().Cut(".")
	return section.In("core include includeif hook")
}
