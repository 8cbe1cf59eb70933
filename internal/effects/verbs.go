package effects

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ccx/internal/shell"
)

// verb describes a git command that can change a checkout.
type verb struct {
	options shell.Spec // those that take a value or that matter
	unless  string     // options that make it harmless
	kind    Kind
	refine  func(gitCall) Kind // when the kind depends on the arguments
}

const (
	strategy  shell.Spec = " strategy|s= strategy-option|X= gpg-sign|S?"
	sequencer shell.Spec = "abort quit mainline|m= cleanup=" + strategy
	pathFile  shell.Spec = " pathspec-from-file="
)

var verbs = map[shell.Word]verb{
	"checkout": {options: "b= B= orphan= detach|d track|t? force|f patch|p conflict=" + pathFile, refine: checkoutKind},
	"switch":   {options: "create|c= force-create|C= orphan= detach|d force|f discard-changes conflict=", refine: switchKind},
	"branch":   {options: "move|m M set-upstream-to|u=", refine: branchKind},
	"bisect":   {refine: bySubcommand(Switch, "log", "view", "visualize", "terms", "help", "reset", "")},

	"symbolic-ref": {options: "m= delete|d", refine: symbolicRefKind},
	"update-ref":   {options: "m=", refine: updateRefKind},

	"commit": {
		options: "message|m= file|F= reuse-message|C= reedit-message|c= fixup= squash= author= date= template|t= " +
			"trailer= cleanup= gpg-sign|S? untracked-files|u? dry-run short porcelain long" + pathFile,
		unless: "dry-run short porcelain long", kind: Commit,
	},
	"merge":         {options: "abort quit message|m= file|F= into-name= cleanup=" + strategy, unless: "abort quit", kind: Commit},
	"rebase":        {options: "abort quit show-current-patch onto= exec|x=" + strategy, unless: "abort quit show-current-patch", kind: Commit},
	"cherry-pick":   {options: sequencer, unless: "abort quit", kind: Commit},
	"revert":        {options: sequencer, unless: "abort quit", kind: Commit},
	"am":            {options: "abort quit show-current-patch", unless: "abort quit show-current-patch", kind: Commit},
	"filter-branch": {kind: Commit},
	"pull": {
		options: "dry-run rebase|r? depth= deepen= jobs|j? server-option|o= upload-pack= shallow-since= " +
			"shallow-exclude= negotiation-tip= refmap= cleanup=" + strategy,
		unless: "dry-run", refine: pullKind,
	},

	"reset":   {options: "hard soft mixed merge keep" + pathFile, refine: resetKind},
	"restore": {options: "source|s= conflict=" + pathFile, refine: func(c gitCall) Kind { return c.restoreKind(c.Operands) }},
	"clean":   {options: "dry-run|n exclude|e=", unless: "dry-run", kind: Discard},
	"stash":   {options: "message|m=" + pathFile, refine: stashKind},
	"apply":   {options: "apply check stat numstat summary exclude= include= directory= whitespace= p= C=", refine: applyKind},
	"rm":      {options: "dry-run|n" + pathFile, unless: "dry-run", kind: Discard},
	"mv":      {options: "dry-run|n", unless: "dry-run", kind: Discard},

	"read-tree":       {options: "dry-run|n index-output= prefix=", unless: "dry-run index-output", kind: Discard},
	"checkout-index":  {options: "all|a force|f prefix= temp stage=", unless: "prefix temp", refine: checkoutIndexKind},
	"sparse-checkout": {refine: bySubcommand(Discard, "list", "check-rules", "")},
}

// harmless lists git's common verbs that are in no table. Only a verb outside
// all of them can be an alias, which takes a process to look up.
const harmless = " add annotate archive blame bundle cat-file check-attr check-ignore check-ref-format cherry commit-tree " +
	"config count-objects describe diff diff-files diff-index diff-tree difftool fetch for-each-ref format-patch fsck gc " +
	"grep hash-object help log ls-files ls-remote ls-tree maintenance merge-base merge-tree name-rev notes patch-id push " +
	"range-diff reflog remote rev-list rev-parse shortlog show show-branch show-ref status submodule tag var " +
	"verify-commit verify-tag version whatchanged write-tree "

func isHarmless(name shell.Word) bool { return strings.Contains(harmless, " "+string(name)+" ") }

// bySubcommand gives a kind to every subcommand but the listed ones.
func bySubcommand(kind Kind, except ...shell.Word) func(gitCall) Kind {
	return func(c gitCall) Kind { return when(!slices.Contains(except, c.Operand(0)), kind) }
}

func when(condition bool, kind Kind) Kind {
	if condition {
		return kind
	}
	return none
}

// maker describes a git command that creates a checkout.
type maker struct {
	options shell.Spec
	target  func(shell.Args) shell.Word // "" when this call creates none
}

var makers = map[shell.Word]maker{
	"init": {
		options: "initial-branch|b= template= separate-git-dir= object-format= ref-format=",
		target:  func(a shell.Args) shell.Word { return cmp.Or(a.Operand(0), ".") },
	},
	"clone": {
		options: "branch|b= origin|o= upload-pack|u= config|c= jobs|j= depth= filter= template= reference= " +
			"reference-if-able= separate-git-dir= shallow-since= shallow-exclude= revision= ref-format=",
		target: func(a shell.Args) shell.Word {
			source := strings.TrimSuffix(strings.TrimRight(string(a.Operand(0)), "/"), ".git")
			return cmp.Or(a.Operand(1), shell.Word(path.Base(strings.ReplaceAll(source, ":", "/"))))
		},
	},
	"worktree": {
		options: "b= B= reason=",
		target: func(a shell.Args) shell.Word {
			return map[shell.Word]shell.Word{"add": a.Operand(1), "move": a.Operand(2)}[a.Operand(0)]
		},
	},
}
