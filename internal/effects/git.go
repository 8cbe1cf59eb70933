package effects

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/host"
	"ccx/internal/repo"
	"ccx/internal/shell"
)

const (
	gitOptions shell.Spec = "C= c= git-dir= work-tree= namespace= config-env= attr-source= help|h version|v"
	// maxCalls bounds the git commands of one script that may each cost a few processes.
	maxCalls = 200
)

// analyser turns the programs of one script into effects.
type analyser struct {
	Analysis
	env     host.Env
	watched func(repo.Checkout) bool
	tracer  *shell.Tracer
	born    []string // checkouts that the script would create
	calls   int
}

// gitCall is one git command line with the place that it acts on.
type gitCall struct {
	shell.Args
	dir      shell.Word
	checkout repo.Checkout
	known    bool // false when the script decides the place at run time
	git      git.Runner
}

func (a *analyser) doubt(why string) { a.Doubt = cmp.Or(a.Doubt, why) }

func (a *analyser) visit(cmd shell.Command) shell.Word {
	if cmd.Args[0].Program() != "git" {
		return shell.Unknown
	}
	return a.git(cmd, cmd.Args[1:], nil)
}

func (a *analyser) git(cmd shell.Command, words []shell.Word, aliases []shell.Word) (stdout shell.Word) {
	global := gitOptions.ParseLeading(words)
	call, runs := a.locate(cmd, global)
	if !runs || len(global.Operands) == 0 || global.Has("help", "version") {
		return shell.Unknown
	}
	if value := answer(call.checkout, global.Operands); value.Known() {
		return value
	}
	name, rest := global.Operands[0], global.Operands[1:]
	watched := call.known && a.watched(call.checkout)
	switch v, guarded := verbs[name]; {
	case guarded && (watched || !call.known):
		a.classify(name, v, call, rest)
	case name == "submodule" && watched && slices.Contains(rest, "--init") && a.affordable():
		a.createSubmodules(call)
	case makers[name].target != nil:
		if target := makers[name].target(makers[name].options.Parse(rest)); target != "" {
			a.create(target.From(call.dir))
		}
	case !name.Known() && watched:
		a.doubt("git's verb is only known when the command runs")
	case !guarded && !isHarmless(name) && name.Known() && call.known && !slices.Contains(aliases, name):
		a.alias(cmd, call, words[:len(words)-len(global.Operands)], global, aliases)
	}
	return shell.Unknown
}

// locate finds the checkout that a call acts on. runs is false when git would fail to get there.
func (a *analyser) locate(cmd shell.Command, global shell.Args) (call gitCall, runs bool) {
	call.dir = shell.Word(".").From(cmd.Dir)
	for _, dir := range global.Values("C") {
		call.dir = dir.From(call.dir)
	}
	if call.dir.Known() && !a.tracer.IsDir(string(call.dir)) {
		return call, false
	}
	place := call.dir
	if gitDir := cmp.Or(global.Value("git-dir"), cmd.Getenv("GIT_DIR")); gitDir != "" {
		place = gitDir.From(call.dir)
	}
	// With a work tree of its own, a call changes two checkouts: one's HEAD and the other's files.
	if tree := cmp.Or(global.Value("work-tree"), cmd.Getenv("GIT_WORK_TREE")); tree != "" {
		if tree = tree.From(call.dir); tree.Known() && a.watched(a.find(string(tree))) {
			place = tree
		}
	}
	if call.known = place.Known(); call.known {
		call.checkout = a.find(string(place))
		call.git = git.In(cmp.Or(call.checkout.Root, call.checkout.GitDir, string(place)), a.env)
	}
	return call, true
}

// find is repo.Find on the disk as the script would have left it so far.
func (a *analyser) find(path string) repo.Checkout {
	checkout, _ := repo.Find(path)
	for _, root := range a.born {
		if disk.Contains(root, path) && !disk.Contains(root, checkout.Root) {
			checkout = repo.Checkout{Root: root}
		}
	}
	return checkout
}

func (a *analyser) affordable() bool {
	if a.calls++; a.calls > maxCalls {
		a.doubt("the command runs git too many times to follow")
	}
	return a.calls <= maxCalls
}

func (a *analyser) classify(name shell.Word, v verb, call gitCall, words []shell.Word) {
	call.Args = (v.options + " help|h").Parse(words)
	if call.Has("help") || call.Has(strings.Fields(v.unless)...) || !a.affordable() {
		return
	}
	kind := v.kind
	if v.refine != nil {
		kind = v.refine(call)
	}
	switch {
	case kind == none:
	case call.known && !a.tracer.Guessed(string(call.dir)):
		a.Effects = append(a.Effects, Effect{Kind: kind, By: "git " + string(name), Path: string(call.dir), Checkout: call.checkout})
	default:
		a.doubt("the checkout that git " + string(name) + " acts on is only known when the command runs")
	}
}

// create notes a checkout that the script would make at root.
func (a *analyser) create(root shell.Word) {
	if root.Known() && !disk.Exists(filepath.Join(string(root), ".git")) {
		a.born = append(a.born, string(root))
		a.tracer.Populates(string(root))
	}
}

func (a *analyser) createSubmodules(call gitCall) {
	settings, _ := call.git.Paths("config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for _, setting := range settings {
		_, path, _ := strings.Cut(setting, "\n")
		a.create(shell.Word(path).From(shell.Word(call.checkout.Root)))
	}
}

// alias follows a verb that is not git's own.
func (a *analyser) alias(cmd shell.Command, call gitCall, globalWords []shell.Word, global shell.Args, seen []shell.Word) {
	name, rest := global.Operands[0], global.Operands[1:]
	if !a.affordable() {
		return
	}
	value := call.git.Config("alias." + string(name))
	for _, setting := range global.Values("c") {
		if key, v, _ := strings.Cut(string(setting), "="); strings.EqualFold(key, "alias."+string(name)) {
			value = v
		}
	}
	if script, ok := strings.CutPrefix(value, "!"); ok {
		a.tracer.RunFor(cmd, shell.Word(script+` "$@"`), cmp.Or(shell.Word(call.checkout.Root), call.dir), rest)
		return
	}
	if words := shell.Split(value); len(words) > 0 {
		a.git(cmd, slices.Concat(globalWords, words, rest), append(seen, name))
	}
}
