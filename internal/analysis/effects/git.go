package effects

import (
	"cmp"
	"slices"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/flow"
	"ccx/internal/git/repo"
)

const gitOptions argv.Spec = "C= c= git-dir= work-tree= namespace= config-env= attr-source= super-prefix= shallow-file= help|h version|v"

// gitCall is one git command line with the place that it acts on.
type gitCall struct {
	*analyser
	argv.Args // of the verb
	cmd       bash.Command
	by        string
	verb      argv.Word
	global    argv.Args

	dir      argv.Word     // where git runs
	located  bool          // false when the script decides the checkout at run time
	checkout repo.Checkout // whose HEAD and index it uses
	tree     argv.Word     // where its files are, if that was given apart from the git dir

	// Once it is among the call's commands:
	order int
	kinds []Kind // of its effects
}

// git simulates one git command. seen lists the aliases that led to it.
func (a *analyser) git(cmd bash.Command, words, seen []argv.Word) bash.Outcome {
	c := gitCall{analyser: a, cmd: cmd, global: gitOptions.ParseLeading(words)}
	if len(c.global.Operands) == 0 || c.global.Has("help", "version") {
		return bash.Outcome{}
	}
	globalWords := words[:len(words)-len(c.global.Operands)]
	name, rest := c.global.Operand(0), c.global.After(1)
	if name == argv.Unknown && isDescribed(c.global.Operand(1)) { // an unknown word before a verb is taken for options
		return a.git(cmd, slices.Concat(globalWords, rest), seen)
	}
	if cmd.Program == "hub" && name == "pr" {
		return a.gh(cmd)
	}
	defer func() { a.ran[name] = true }()
	if a.isGuarded("git") && c.locate() { // without git's own options, and after any alias
		a.matchGuards(c.dir, append([]argv.Word{"git"}, c.global.Operands...))
	}
	isHarmless := name.In(harmless)
	if isHarmless && !a.Thorough {
		return bash.Outcome{}
	}
	if !c.locate() {
		return fails
	}
	switch {
	case isHarmless || isDescribed(name):
		v := verbs[name]
		c.verb, c.by, c.Args = name, "git "+string(name), (v.options + " help|h").Parse(rest)
		return c.simulate(v)
	case !name.Known():
		c.uncheckedInPrimary("git's verb is only known when the command runs")
	case !slices.Contains(seen, name):
		return c.alias(globalWords, append(seen, name))
	}
	return bash.Outcome{}
}

// locate finds the checkout that a call acts on. It reports false when git would fail to get there.
func (c *gitCall) locate() bool {
	c.dir = c.disk.Resolve(c.cmd.Dir, ".")
	for _, dir := range c.global.Values("C") {
		if c.disk.DeadEnd(c.dir, dir) {
			return false
		}
		c.dir = c.resolve(dir)
	}
	if !c.dir.Known() {
		c.dir = argv.Unknown
	} else if !c.disk.Reach(c.dir) {
		return false
	}
	place := c.dir
	c.tree = cmp.Or(c.global.Value("work-tree"), c.cmd.Getenv("GIT_WORK_TREE"))
	if gitDir := cmp.Or(c.global.Value("git-dir"), c.cmd.Getenv("GIT_DIR")); gitDir != "" {
		place, c.tree = c.resolve(gitDir), cmp.Or(c.tree, ".")
	}
	if c.tree != "" {
		c.tree = c.resolve(c.tree)
	}
	if place.Known() {
		c.checkout = c.find(string(place))
		c.located = !c.isGuessed(c.checkout, place)
	}
	return true
}

func (c gitCall) resolve(name argv.Word) argv.Word { return c.disk.Resolve(c.dir, name) }

func (c gitCall) simulate(v verb) (outcome bash.Outcome) {
	reported := len(c.Effects)
	if !c.Has("help") && !c.Has(strings.Fields(v.unless)...) {
		kind := v.kind
		if v.refine != nil {
			kind = v.refine(c)
		}
		c.act(kind, v.reach)
		if v.hooked {
			c.bypasses()
		}
		if v.also != nil {
			v.also(c)
		}
		if v.outcome != nil {
			outcome = v.outcome(c)
		}
		c.remember(reported)
	}
	if c.Has("abort") { // it passes, but drops whatever was changed since the operation began
		c.emit(c.effect(Launch))
	}
	if c.Thorough && len(c.Effects) == reported {
		c.emit(c.effect(Run))
	}
	if v.mayChange() {
		c.disk.Mention(c.Operands)
	}
	return outcome
}

func (c gitCall) effect(kind Kind) Effect {
	e := Effect{Kind: kind, By: c.by, Verb: c.verb, Operands: c.Operands, Options: c.Given()}
	if c.located {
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
		c.emit(c.place(Effect{Kind: Discard, By: c.by, Verb: c.verb, Options: c.Given()}, c.tree))
	}
}

// files lets a verb report what it writes as a file command would.
func (c gitCall) files() fileCall {
	c.cmd.Dir = c.dir
	return fileCall{c.analyser, c.Args, c.cmd, c.by}
}

func (c gitCall) uncheckedInPrimary(why string) {
	if !c.located || c.Clones.IsPrimary(c.checkout) {
		c.unchecked(why)
	}
}

// fails is the outcome of a command that git would turn down. What follows it then runs where the script already is.
var fails = bash.Outcome{Stdout: argv.Fixed(""), Status: flow.False}
