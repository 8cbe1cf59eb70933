package effects

import (
	"cmp"
	"slices"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/flow"
	"ccx/internal/repo"
	"ccx/internal/shell"
	"ccx/internal/text"
)

const gitOptions argv.Spec = "C= c= git-dir= work-tree= namespace= config-env= attr-source= super-prefix= shallow-file= help|h version|v"

// gitCall is one git command line with the place that it acts on.
type gitCall struct {
	*analyser
	argv.Args // of the verb
	cmd       shell.Command
	by        string
	global    argv.Args

	dir      argv.Word     // where git runs
	placed   bool          // false when the script decides the checkout at run time
	checkout repo.Checkout // whose HEAD and index it uses
	tree     argv.Word     // where its files are, if that was given apart from the git dir
}

// git plays one git command. seen lists the aliases that led to it.
func (a *analyser) git(cmd shell.Command, words, seen []argv.Word) shell.Outcome {
	c := gitCall{analyser: a, cmd: cmd, global: gitOptions.ParseLeading(words)}
	if len(c.global.Operands) == 0 || c.global.Has("help", "version") {
		return shell.Outcome{}
	}
	name, rest := c.global.Operands[0], c.global.Operands[1:]
	if _, next := verbs[c.global.Operand(1)]; name == argv.Unknown && next { // options, by the look of it
		return a.git(cmd, slices.Concat(words[:len(words)-len(c.global.Operands)], rest), seen)
	}
	if cmd.Program == "hub" && name == "pr" {
		return a.gh(cmd)
	}
	defer func() { a.ran[name] = true }()
	v, listed := verbs[name]
	listed = listed || name.In(harmless)
	if listed && v.isZero() && !a.Thorough { // most calls, which need no look at the disk
		return shell.Outcome{}
	}
	if !c.locate() {
		return fails
	}
	switch {
	case listed:
		c.by, c.Args = "git "+string(name), (v.options + " help|h").Parse(rest)
		return c.play(v)
	case !name.Known():
		c.doubtInPrimary("git's verb is only known when the command runs")
	case !slices.Contains(seen, name):
		return c.alias(words[:len(words)-len(c.global.Operands)], append(seen, name))
	}
	return shell.Outcome{}
}

// locate finds the checkout that a call acts on. It reports false when git would fail to get there.
func (c *gitCall) locate() bool {
	c.dir = c.disk.Resolve(c.cmd.Dir, ".")
	for _, dir := range c.global.Values("C") {
		if c.disk.DeadEnd(c.dir, dir) {
			return false
		}
		c.dir = c.disk.Resolve(c.dir, dir)
	}
	if !c.dir.Known() {
		c.dir = argv.Unknown
	} else if !c.disk.Reach(c.dir) {
		return false
	}
	place := c.dir
	c.tree = cmp.Or(c.global.Value("work-tree"), c.cmd.Getenv("GIT_WORK_TREE"))
	if gitDir := cmp.Or(c.global.Value("git-dir"), c.cmd.Getenv("GIT_DIR")); gitDir != "" {
		place, c.tree = c.disk.Resolve(c.dir, gitDir), cmp.Or(c.tree, ".")
	}
	if c.tree != "" {
		c.tree = c.disk.Resolve(c.dir, c.tree)
	}
	if place.Known() {
		c.checkout = c.find(string(place))
		c.placed = !c.Clones.IsPrimary(c.checkout) || !c.disk.Guessed(place)
	}
	return true
}

func (c gitCall) play(v verb) (outcome shell.Outcome) {
	reported := len(c.Effects)
	if !c.Has("help") && !c.Has(strings.Fields(v.unless)...) {
		kind := v.kind
		if v.refine != nil {
			kind = v.refine(c)
		}
		c.act(kind, v.reach)
		if v.also != nil {
			v.also(c)
		}
		if v.hooked {
			c.bypasses()
		}
		if v.outcome != nil {
			outcome = v.outcome(c)
		}
	}
	if c.Thorough && len(c.Effects) == reported {
		c.emit(c.effect(Run))
	}
	if v.kind != none || v.refine != nil {
		c.disk.Mention(c.Operands, true)
	}
	return outcome
}

func (c gitCall) effect(kind Kind) Effect {
	e := Effect{Kind: kind, By: c.by, Options: c.Given()}
	if c.placed {
		e.Path, e.Checkout = cmp.Or(c.checkout.Root, c.checkout.GitDir, string(c.dir)), c.checkout
		if c.tree == "" {
			e.Path = string(c.dir)
		}
	}
	return e
}

// act reports a verb's effect. With a work tree of its own, a call can change
// two checkouts: one's HEAD and the other's files.
func (c gitCall) act(kind Kind, reach reach) {
	if kind == none {
		return
	}
	apart := c.tree.Known() && c.tree != "" && c.find(string(c.tree)) != c.checkout
	if !apart || reach != filesOnly {
		c.emit(c.effect(kind))
	}
	if apart && reach != refsOnly {
		c.emit(c.place(Effect{Kind: Discard, By: c.by, Options: c.Given()}, c.tree))
	}
}

// files lets a verb report what it writes as a file command would.
func (c gitCall) files() fileCall {
	c.cmd.Dir = c.dir
	return fileCall{c.analyser, c.Args, c.cmd, c.by}
}

func (c gitCall) doubtInPrimary(why string) {
	if !c.placed || c.Clones.IsPrimary(c.checkout) {
		c.doubt(why)
	}
}

// alias follows a verb that is not git's own.
func (c gitCall) alias(globalWords, seen []argv.Word) shell.Outcome {
	name, rest := c.global.Operands[0], c.global.Operands[1:]
	key, value := "alias."+name.Lower(), argv.Word("")
	for _, s := range slices.Concat(c.aliases, c.settings()) {
		if s.key == key {
			value = s.value
		}
	}
	if value == "" {
		value = c.configuredAlias(key)
	}
	if script, ok := strings.CutPrefix(string(value), "!"); ok {
		if len(rest) > 0 {
			script += ` "$@"`
		}
		return c.run(argv.Word(script), append([]argv.Word{name}, rest...)...)
	}
	if words := shell.Split(value); len(words) > 0 {
		var outcome shell.Outcome
		c.tracer.Budget.Nest(func() flow.Truth {
			outcome = c.git(c.cmd, slices.Concat(globalWords, words, rest), seen)
			return outcome.Status
		})
		return outcome
	}
	c.disk.Mention(rest, true) // a program of its own
	return shell.Outcome{}
}

// run follows a script that git hands to sh, at the top of the checkout and with git's own options in its environment.
func (c gitCall) run(script argv.Word, params ...argv.Word) shell.Outcome {
	launch := c.cmd.Launch()
	launch.Dir, launch.Vars = cmp.Or(argv.Word(c.checkout.Root), c.dir), map[string]argv.Word{"GIT_PREFIX": argv.Unknown}
	if !c.placed {
		launch.Dir = argv.Unknown
	}
	if c.tree != "" {
		launch.Dir = c.tree
		launch.Vars["GIT_DIR"], launch.Vars["GIT_WORK_TREE"] = cmp.Or(argv.Word(c.checkout.GitDir), argv.Unknown), c.tree
	}
	var parameters []argv.Word
	for _, s := range c.settings() {
		parameters = append(parameters, argv.Word(text.POSIX(string(s.key+"="+s.value))))
	}
	launch.Vars["GIT_CONFIG_PARAMETERS"] = argv.Join(parameters, " ")
	return c.tracer.Exec(launch, append([]argv.Word{"sh", "-c", "--", script}, params...)...)
}
