package effects

import (
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
)

// reach is the part of a checkout that a verb changes.
type reach int

const (
	refsAndFiles reach = iota
	refsOnly           // and the index
	filesOnly
)

// verb describes a git command that can change a checkout, or that scripts ask for their place.
type verb struct {
	options argv.Spec // those that take a value or that matter
	unless  string    // options that make it harmless
	kind    Kind
	refine  func(gitCall) Kind // when the kind depends on the arguments
	reach   reach
	hooked  bool          // it runs hooks
	also    func(gitCall) // reports further effects
	outcome func(gitCall) bash.Outcome
}

// harmless lists the rest of git's commands: they read, or change only objects, other refs and
// other repositories. A verb in neither table can be an alias, which takes a process to look up.
const harmless = "status annotate backfill blame cat-file check-attr check-ignore check-mailmap check-ref-format cherry " +
	"column commit-graph commit-tree count-objects credential credential-cache credential-store cvsexportcommit cvsserver " +
	"daemon describe diff-pairs difftool fetch-pack fmt-merge-msg for-each-ref format-rev fsck fsck-objects gc " +
	"get-tar-commit-id gui hash-object help hook http-backend http-fetch imap-send index-pack instaweb last-modified " +
	"ls-remote ls-tree maintenance merge-base merge-ours merge-tree mktag mktree multi-pack-index name-rev notes " +
	"pack-objects pack-redundant pack-refs patch-id pickaxe prune prune-packed range-diff receive-pack remote " +
	"remote-ext remote-fd remote-ftp remote-ftps remote-http remote-https repack replace repo request-pull rerere rev-list " +
	"send-email shell shortlog show-branch show-index show-ref stripspace unpack-objects update-server-info " +
	"upload-archive upload-pack url-parse var verify-commit verify-pack verify-tag version write-tree"

const (
	strategy  argv.Spec = " strategy|s= strategy-option|X= gpg-sign|S?"
	sequencer argv.Spec = "abort quit mainline|m= cleanup=" + strategy
	pathFile  argv.Spec = " pathspec-from-file="
	transport argv.Spec = " dry-run depth= deepen= jobs|j? server-option|o= upload-pack= shallow-since= shallow-exclude= " +
		"negotiation-tip= refmap="
	staging argv.Spec = "all|no-ignore-removal|A update|u dry-run|n patch|p interactive|i edit|e chmod=" + pathFile
)

// mayChange reports whether some form of the verb changes its checkout.
func (v verb) mayChange() bool { return v.kind != none || v.refine != nil }

// verbs is set by init, because some verbs run scripts that lead back to it.
var verbs map[argv.Word]verb

func init() { verbs = verbTable() }

func isDescribed(name argv.Word) bool {
	_, described := verbs[name]
	return described
}

func verbTable() map[argv.Word]verb {
	diff := verb{options: "output= name-only S= G= O=", also: writesOption("output"), outcome: changedFiles}
	add := verb{options: staging, unless: "dry-run patch interactive edit", also: stagesAll}
	discards, commits := verb{kind: Discard}, verb{kind: Commit}
	return map[argv.Word]verb{
		// Where HEAD points
		"checkout": {
			options: "b= B= orphan= detach|d track|t? no-track force|f patch|p conflict= ours theirs" + pathFile,
			refine:  checkoutKind, hooked: true, also: checkoutAlso, outcome: checkoutOutcome,
		},
		"switch": {
			options: "create|c= force-create|C= orphan= detach|d no-track force|f discard-changes conflict=",
			refine:  switchKind, hooked: true, also: resetsBranch("force-create"), outcome: checkoutOutcome,
		},
		"branch": {
			options: "move|m M set-upstream-to|u= show-current delete|d D force|f remotes|r no-track",
			refine:  branchKind, reach: refsOnly, also: branchAlso, outcome: currentBranch,
		},
		"tag":          {options: "delete|d message|m= file|F= local-user|u=", also: deletesTags},
		"bisect":       {refine: bisectKind, also: bisectRun},
		"symbolic-ref": {options: "m= delete|d short", also: symbolicRef, outcome: readRef},
		"update-ref":   {options: "m= stdin no-deref delete|d", also: updateRef},
		"refs":         {options: "message= no-deref", also: refs},
		"reflog":       {options: "dry-run|n expire= all", unless: "dry-run", refine: reflogKind, reach: refsOnly, also: reflog},
		"fetch":        {options: "update-head-ok|u" + transport, unless: "dry-run", also: fetchesIntoBranch},
		"replay":       {options: "advance|revert|ref= onto= ref-action=", also: replay},

		// The branch's history
		"commit": {
			options: "message|m= file|F= reuse-message|C= reedit-message|c= fixup= squash= author= date= template|t= trailer= " +
				"cleanup= gpg-sign|S? untracked-files|u? dry-run short porcelain long all|a no-verify|n" + pathFile,
			unless: "dry-run short porcelain long", kind: Commit, reach: refsOnly, hooked: true, also: stagesAll,
		},
		"merge": {
			options: "abort quit message|m= file|F= into-name= cleanup= no-verify " +
				"continue ff ff-only no-ff squash autostash no-autostash" + strategy,
			unless: "abort quit", refine: mergeKind, hooked: true,
		},
		"rebase": {
			options: "abort quit show-current-patch onto= exec|x= no-verify" + strategy,
			unless:  "abort quit show-current-patch", refine: rebaseKind, hooked: true, also: rebaseAlso,
		},
		"am": {
			options: "abort quit show-current-patch no-verify|n",
			unless:  "abort quit show-current-patch", kind: Commit, hooked: true,
		},
		"cherry-pick": {options: sequencer, unless: "abort quit", kind: Commit, hooked: true},
		"revert":      {options: sequencer, unless: "abort quit", kind: Commit, hooked: true},
		"pull":        {options: pullOptions, unless: "dry-run", refine: pullKind, hooked: true, also: pullsOwnUpstream},
		"history":     {options: "dry-run", unless: "dry-run", refine: allBut(Commit, "")},
		"subtree":     {options: "prefix|P= message|m=", refine: subtreeKind, hooked: true, also: subtreePush},
		"svn":         {refine: only(Commit, "rebase dcommit")},
		"p4":          {refine: only(Commit, "rebase submit")},
		"lfs":         {refine: lfsKind, also: lfsHook},
		"filter-repo": {options: "dry-run analyze", unless: "dry-run analyze", kind: Commit},
		"quiltimport": {options: "dry-run|n", unless: "dry-run", kind: Commit},
		"archimport":  commits, "citool": commits, "cvsimport": commits, "fast-import": commits, "filter-branch": commits,

		// Files, the index and the stash
		"reset":   {options: "hard soft mixed merge keep" + pathFile, refine: resetKind, also: resetAlso},
		"restore": {options: "source|s= staged|S conflict=" + pathFile, refine: restoreKind, also: restoreAlso},
		"clean":   {options: "dry-run|n exclude|e=", unless: "dry-run", kind: Discard, reach: filesOnly},
		"stash":   {options: stashOptions, refine: stashKind, also: stash},
		"apply": {
			options: "apply check stat numstat summary cached exclude= include= directory= whitespace= p= C=",
			refine:  applyKind,
		},
		"rm":           {options: "dry-run|n cached" + pathFile, unless: "dry-run", refine: indexOrFiles, also: takesOperands},
		"mv":           {options: "dry-run|n", unless: "dry-run", kind: Discard, also: takesOperands},
		"read-tree":    {options: "dry-run|n index-output= prefix=", unless: "dry-run index-output", refine: readTreeKind},
		"update-index": {options: "force-remove cacheinfo index-info chmod=", refine: updateIndexKind, reach: refsOnly},
		"checkout-index": {
			options: "all|a force|f stdin prefix= temp stage=",
			unless:  "temp", refine: checkoutIndexKind, reach: filesOnly, also: checkoutIndexAlso,
		},
		"sparse-checkout": {refine: allBut(Discard, "list check-rules")},
		"submodule":       {options: submoduleOptions, refine: submoduleKind, also: createSubmodules},
		"mergetool":       {options: "tool-help", unless: "tool-help", kind: Discard},
		"add":             add, "stage": add,
		"merge-index": discards, "merge-octopus": discards, "merge-one-file": discards, "merge-recursive": discards,
		"merge-recursive-ours": discards, "merge-recursive-theirs": discards, "merge-resolve": discards, "merge-subtree": discards,

		// Hooks and config
		"push":          {options: pushOptions, unless: "dry-run", hooked: true, also: push},
		"send-pack":     {options: "dry-run|n", unless: "dry-run", also: pushesWithoutHook},
		"http-push":     {options: "dry-run|n", unless: "dry-run", also: pushesWithoutHook},
		"config":        {options: configOptions, unless: configReads, also: configure},
		"for-each-repo": {options: "config=", also: forEachRepo},

		// New and old checkouts
		"init":     {options: initOptions, also: initRepository},
		"init-db":  {options: initOptions, also: initRepository},
		"clone":    {options: cloneOptions, outcome: clone},
		"worktree": {options: "b= B= reason= force|f detach|d porcelain dry-run|n expire= no-track", outcome: worktree},

		// Files of their own
		"diff": diff, "diff-files": diff, "diff-index": diff, "diff-tree": diff, "log": diff, "show": diff, "whatchanged": diff,
		"archive":            {options: "output|o= prefix= format= remote=", also: writesOption("output")},
		"fast-export":        {options: "export-marks=", also: writesOption("export-marks")},
		"format-patch":       {options: "output-directory|o= output= stdout", unless: "stdout", also: writesNew(".patch")},
		"mailsplit":          {options: "output-directory|o=", also: writesNew("")},
		"bugreport":          {options: "output-directory|o=", also: writesNew("")},
		"diagnose":           {options: "output-directory|o=", also: writesNew("")},
		"unpack-file":        {also: writesNew("")},
		"mailinfo":           {also: mailinfo},
		"bundle":             {also: bundle},
		"merge-file":         {options: "stdout|p object-id L=", unless: "stdout object-id", also: mergeFile},
		"interpret-trailers": {options: "in-place trailer= where= if-exists= if-missing=", also: trailers},

		// Questions
		"rev-parse": {outcome: revParse},
		"ls-files":  {options: "ignored|i exclude|x=", unless: "ignored", outcome: listedFiles(0)},
		"grep":      {options: "name-only|files-with-matches|l e=", outcome: grepFiles},
	}
}
