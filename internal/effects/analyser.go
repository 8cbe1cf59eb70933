package effects

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/client"
	"ccx/internal/disk"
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
	aliases   []setting                // that the call has configured
}

func newAnalyser(s Setting) *analyser {
	budget := &flow.Budget{}
	a := &analyser{
		Setting: s, disk: overlay.New(budget), checkouts: map[string]repo.Checkout{},
		born: map[string]repo.Checkout{}, touched: map[string]bool{}, ran: map[argv.Word]bool{}, answers: map[string]answer{},
	}
	a.tracer = &shell.Tracer{Disk: a.disk, Budget: budget, Env: s.Env, Models: a.model, Unseen: a.unseen}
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
	return slices.ContainsFunc(strings.FieldsFunc(string(script.Lower()), func(r rune) bool { return r < 'a' || r > 'z' }), func(word string) bool {
		return word == "git" || tool == client.PowerShell && argv.Word(word).In("item content file")
	})
}

// model finds what plays a program.
func (a *analyser) model(program argv.Word) shell.Model {
	if command, ok := fileCommands[program]; ok {
		return func(cmd shell.Command) shell.Outcome { return a.files(command, cmd) }
	}
	switch verb, dashed := strings.CutPrefix(string(program), "git-"); {
	case program.In("git hub"):
		return func(cmd shell.Command) shell.Outcome { return a.git(cmd, cmd.Args, nil) }
	case dashed:
		return func(cmd shell.Command) shell.Outcome {
			return a.git(cmd, append([]argv.Word{argv.Word(verb)}, cmd.Args...), nil)
		}
	case program.In("gh glab"):
		return a.gh
	case program.In("ccx go"):
		return a.ccx
	case program.In("pwsh powershell cmd"):
		return func(cmd shell.Command) shell.Outcome { return powershell.Start(a.tracer, cmd) }
	case !program.Known():
		return a.unnamed
	}
	return nil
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

// find is repo.Find on the disk as the call would have left it so far.
func (a *analyser) find(path string) repo.Checkout {
	// Most files are one of many in their folder, which is asked about once.
	dir := path
	for a.disk.Type(argv.Word(dir)) != overlay.Folder && filepath.Dir(dir) != dir {
		dir = filepath.Dir(dir)
	}
	checkout, known := a.checkouts[dir]
	if !known {
		checkout, _ = repo.Find(dir)
		a.checkouts[dir] = checkout
	}
	if !a.disk.Changed() {
		return checkout
	}
	for ; filepath.Dir(path) != path && a.tracer.Budget.Spend(1+len(path)/64); path = filepath.Dir(path) {
		if born, ok := a.born[path]; ok && a.disk.IsDir(argv.Word(path)) {
			return born
		}
		dotGit := filepath.Join(path, ".git")
		switch typ, origin := a.disk.Type(argv.Word(dotGit)), a.disk.Origin(argv.Word(dotGit)); {
		case path == checkout.Root && typ == overlay.Absent:
			return a.find(filepath.Dir(path))
		case path == checkout.Root:
			return checkout
		case origin == dotGit || typ == overlay.Absent || typ == overlay.Unsure:
		case typ == overlay.File && origin != "": // a worktree that was moved or copied
			moved, _ := repo.AtGitDir(origin)
			moved.Root = path
			return moved
		default:
			return repo.Checkout{Root: path}
		}
	}
	return checkout
}

// place fills in where an effect on a path lands, unless that cannot be known.
func (a *analyser) place(e Effect, path argv.Word) Effect {
	if path.HasPrefix(argv.Unknown) {
		return e
	}
	checkout := a.find(string(path))
	inPrimary := a.Clones.IsPrimary(checkout)
	if inPrimary && a.disk.Guessed(path) || !path.Known() && a.mayEnterCheckout(path, inPrimary, e.Takes()) {
		return e
	}
	e.Path, e.Checkout = string(path), checkout
	return e
}

// mayEnterCheckout reports whether the unknown names in a path could lead to
// a governed checkout other than the one that its known start is in.
func (a *analyser) mayEnterCheckout(path argv.Word, inPrimary, takes bool) bool {
	known, _, _ := path.Cut(string(argv.Unknown))
	dir := filepath.Dir(string(known) + "x")
	rel, _ := disk.Within(dir, string(path))
	names := argv.Word(rel).Split(string(filepath.Separator))
	for _, clone := range a.Clones {
		roots := []string{clone.Primary}
		if (inPrimary || takes) && a.tracer.Budget.Spend(20) {
			roots = append(roots, clone.Worktrees()...)
		}
		for _, root := range roots {
			rel, below := disk.Within(dir, root)
			if !below || rel == "." {
				continue
			}
			rootNames := argv.Word(rel).Split(string(filepath.Separator))
			if !inPrimary { // an unknown name may well be a whole path
				rootNames = rootNames[:1]
			} else if len(names) < len(rootNames) || len(names) == len(rootNames) && !takes {
				continue
			}
			if slices.EqualFunc(names[:len(rootNames)], rootNames, mayBe) {
				return true
			}
		}
	}
	return false
}

// mayBe reports whether a name that is partly unknown could be another.
func mayBe(name, other argv.Word) bool {
	parts := strings.Split(string(name), string(argv.Unknown))
	return name == other || len(parts) > 1 && other.HasPrefix(argv.Word(parts[0])) && other.HasSuffix(argv.Word(parts[len(parts)-1]))
}
