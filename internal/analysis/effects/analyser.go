package effects

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"ccx/internal/agent"
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/overlay"
	"ccx/internal/analysis/powershell"
	"ccx/internal/analysis/tools"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
)

// analyser turns the programs of one call into effects.
type analyser struct {
	Analysis
	Setting
	origin agent.Origin
	sim    *bash.Simulator
	disk   *overlay.Disk

	checkouts map[string]repo.Checkout // on the real disk, by path
	added     map[string]repo.Checkout // the worktrees that the call would add, by root
	touched   map[string]bool          // the checkouts that it has had an effect in, by root
	answers   map[string]answer        // of the real git, by folder and question
	ran       map[argv.Word]bool       // the verbs of git that it has run
	commands  []gitCall                // that it has run, as far as they are simulated
	refLists  map[string]git.Refs      // of the real git, by git dir
	handed    []argv.Word              // to the programs that ccx cannot see into
	guards    []guard                  // of every clone
	session   argv.Word                // the folder that the session sits in
	aliases   []configEntry            // that the call has configured
}

const separator = string(filepath.Separator)

// listingCost is what reading a clone's worktrees takes from the budget.
const listingCost = 20

func newAnalyser(s Setting, origin agent.Origin) *analyser {
	sim := bash.NewSimulator(s.Env)
	a := &analyser{
		Setting: s, origin: origin, sim: sim, disk: sim.Disk,
		checkouts: map[string]repo.Checkout{}, added: map[string]repo.Checkout{}, touched: map[string]bool{},
		ran: map[argv.Word]bool{}, answers: map[string]answer{}, refLists: map[string]git.Refs{},
	}
	sim.Models, sim.Unseen, sim.Starts = a.model, a.unseen, a.start
	sim.Predicts = tools.Knows
	return a
}

func (a *analyser) follow(s agent.Script, dir string) {
	launch, script := bash.Launch{Dir: argv.Word(dir)}, argv.Word(s.Text)
	a.disk.MakeDir(a.disk.Resolve(launch.Dir, ".")) // the client names it even after it is deleted
	switch {
	case s.Dialect == text.PowerShell:
		powershell.Run(a.sim, launch, script)
	case s.Zsh:
		a.sim.Exec(launch, "zsh", "-c", "--", script)
	default:
		a.sim.Exec(launch, "bash", "-c", "--", script)
	}
	// A shell runs some scripts that the parser rejects, so a syntax error is unchecked too.
	a.Unchecked = cmp.Or(a.Unchecked, a.sim.Budget.Err())
	if cwd := disk.Resolve(dir); a.Unchecked != nil && !a.has(Launch, cwd) {
		checkout, _ := repo.Find(cwd)
		a.emit(Effect{Kind: Launch, By: "the command", Path: cwd, Checkout: checkout}) // what ccx could not follow may do anything
	}
	a.findMentions(script, disk.Resolve(dir))
}

func (a *analyser) emit(e Effect) {
	e.Origin = a.origin
	if e.Kind.changesCheckout() {
		a.touched[e.Checkout.Root] = true
	}
	a.Effects = append(a.Effects, e)
}

func (a *analyser) unchecked(why string) {
	if a.Unchecked == nil {
		a.Unchecked = errors.New(why)
	}
}

// hasRun reports whether the call has run any of some verbs of git so far.
func (a *analyser) hasRun(verbs ...argv.Word) bool {
	return slices.ContainsFunc(verbs, func(verb argv.Word) bool { return a.ran[verb] })
}
