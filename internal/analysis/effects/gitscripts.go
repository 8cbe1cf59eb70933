package effects

import (
	"cmp"
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/flow"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
)

// alias follows a verb that is not git's own.
func (c gitCall) alias(globalWords, seen []argv.Word) bash.Outcome {
	name, rest := c.global.Operands[0], c.global.Operands[1:]
	key := "alias." + name.Lower()
	value := config(slices.Concat(c.aliases, c.overrides())).get(key)
	if value == "" {
		value = c.configuredAlias(key)
	}
	if script, ok := value.CutPrefix("!"); ok {
		if len(rest) > 0 {
			script += ` "$@"`
		}
		return c.run(script, append([]argv.Word{name}, rest...)...)
	}
	if words := bash.Split(value); len(words) > 0 {
		var outcome bash.Outcome
		c.sim.Budget.Nest(func() flow.Truth {
			outcome = c.git(c.cmd, slices.Concat(globalWords, words, rest), seen)
			return outcome.Status
		})
		return outcome
	}
	c.cmd.Dir, c.cmd.Args = c.dir, rest
	return c.unfollowed(c.cmd) // a program of its own
}

// configuredAlias reads all aliases at once. A checkout that is not there yet gets those of its clone, or the user's.
func (c gitCall) configuredAlias(key argv.Word) (value argv.Word) {
	dir := cmp.Or(c.checkout.CommonDir, "/")
	if disk.IsDir(c.checkout.Root) {
		dir = c.checkout.Root
	}
	for _, entry := range c.ask(dir, "config", "-z", "--get-regexp", `^alias\.`).entries() {
		if entry.key == key || entry.key == key+".command" {
			value = entry.value
		}
	}
	return value
}

// run follows a script that git hands to sh, at the top of the checkout and with git's own options in its environment.
func (c gitCall) run(script argv.Word, params ...argv.Word) bash.Outcome {
	launch := c.cmd.Launch()
	launch.Dir, launch.Vars = cmp.Or(argv.Word(c.checkout.Root), c.dir), map[string]argv.Word{"GIT_PREFIX": argv.Unknown}
	if !c.located {
		launch.Dir = argv.Unknown
	}
	if c.tree != "" {
		launch.Dir = c.tree
		launch.Vars["GIT_DIR"], launch.Vars["GIT_WORK_TREE"] = cmp.Or(argv.Word(c.checkout.GitDir), argv.Unknown), c.tree
	}
	var parameters []argv.Word
	for _, s := range c.overrides() {
		parameters = append(parameters, argv.Word(text.POSIX(string(s.key+"="+s.value))))
	}
	launch.Vars["GIT_CONFIG_PARAMETERS"] = argv.Join(parameters, " ")
	return c.sim.Exec(launch, append([]argv.Word{"sh", "-c", "--", script}, params...)...)
}

// rebaseAlso is for the branch that a rebase switches to first, and for the commands that it runs.
func rebaseAlso(c gitCall) {
	if branch := c.Operand(1); branch != "" && !c.isCurrent(branch) {
		c.act(Switch, refsAndFiles)
	}
	for _, script := range c.Values("exec") {
		c.run(script)
	}
}

func bisectRun(c gitCall) {
	if c.Operand(0) == "run" {
		c.run(`"$@"`, c.Operands...)
	}
}

func forEachRepo(c gitCall) {
	c.dir, c.cmd.Dir = argv.Unknown, argv.Unknown
	if len(c.Operands) > 0 && c.Operand(0) != "for-each-repo" {
		c.git(c.cmd, c.Operands, nil)
	}
}
