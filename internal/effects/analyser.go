package effects

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/client"
	"ccx/internal/flow"
	"ccx/internal/overlay"
	"ccx/internal/powershell"
	"ccx/internal/repo"
	"ccx/internal/shell"
)

// analyser turns the programs of one call into effects.
type analyser struct {
	Analysis
	Setting
	tracer *shell.Tracer
	disk   *overlay.Disk

	checkouts map[string]repo.Checkout // on the real disk, by path
	born      map[string]repo.Checkout // the worktrees that the call would add, by root
	touched   map[string]bool          // the checkouts that it has had an effect in, by root
	answers   map[string]answer        // of the real git, by folder and question
	ran       map[argv.Word]bool       // the verbs of git that it has run
	aliases   []configEntry            // that the call has configured
}

const separator = string(filepath.Separator)

// listingCost is what reading a clone's worktrees takes from the budget.
const listingCost = 20

func newAnalyser(s Setting) *analyser {
	tracer := shell.NewTracer(s.Env)
	a := &analyser{
		Setting: s, tracer: tracer, disk: tracer.Disk,
		checkouts: map[string]repo.Checkout{}, born: map[string]repo.Checkout{}, touched: map[string]bool{},
		ran: map[argv.Word]bool{}, answers: map[string]answer{},
	}
	tracer.Models, tracer.Unseen = a.model, a.unseen
	return a
}

func (a *analyser) follow(call client.Call) {
	launch, script := shell.Launch{Dir: argv.Word(call.Cwd)}, argv.Word(call.Input.Command)
	a.disk.MakeDir(a.disk.Resolve(launch.Dir, ".")) // the client names it even after it is deleted
	if call.Tool == client.PowerShell {
		powershell.Run(a.tracer, launch, script)
	} else {
		a.tracer.Exec(launch, "bash", "-c", "--", script)
	}
	// Much that is not quite shell does no harm, and a notice about it would only be noise.
	if err := a.tracer.Budget.Err(); !errors.Is(err, flow.ErrSyntax) || len(a.Effects) > 0 || mentions(script, call.Tool) {
		a.Doubt = cmp.Or(a.Doubt, err)
	}
}

// mentions reports whether a script that does not parse is worth a notice. ccx reads only
// most of PowerShell, so there the fault may be its own, and the nouns of file cmdlets count too.
func mentions(script argv.Word, tool client.Tool) bool {
	words := strings.FieldsFunc(string(script.Lower()), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(words, func(word string) bool {
		return word == "git" || tool == client.PowerShell && argv.Word(word).In("item content file")
	})
}

func (a *analyser) emit(e Effect) {
	if e.Kind != Run {
		a.touched[e.Checkout.Root] = true
	}
	a.Effects = append(a.Effects, e)
}

func (a *analyser) doubt(why string) {
	if a.Doubt == nil {
		a.Doubt = errors.New(why)
	}
}

// hasRun reports whether the call has run any of some verbs of git so far.
func (a *analyser) hasRun(verbs ...argv.Word) bool {
	return slices.ContainsFunc(verbs, func(verb argv.Word) bool { return a.ran[verb] })
}
