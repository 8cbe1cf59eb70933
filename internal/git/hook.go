package git

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// Hook is the name of one of git's hooks.
type Hook string

// The hooks that ccx's code names.
const (
	ApplypatchMsg    Hook = "applypatch-msg"
	PreApplypatch    Hook = "pre-applypatch"
	PreCommit        Hook = "pre-commit"
	PreMergeCommit   Hook = "pre-merge-commit"
	PrepareCommitMsg Hook = "prepare-commit-msg" // which --no-verify does not skip
	CommitMsg        Hook = "commit-msg"
	PostCommit       Hook = "post-commit"
	PostCheckout     Hook = "post-checkout"
	PostMerge        Hook = "post-merge"
	PrePush          Hook = "pre-push"
)

// ClientHooks lists the hooks that git runs in a clone that someone works in. pre-push is last, because git-lfs
// gets its hooks back when ccx leaves that one, and needs the others' places too.
var ClientHooks = []Hook{
	PreCommit, PreMergeCommit, PrepareCommitMsg, CommitMsg, PostCommit, PostCheckout, PostMerge, "pre-rebase", "post-rewrite",
	ApplypatchMsg, PreApplypatch, "post-applypatch", "pre-auto-gc", "reference-transaction", "post-index-change", "sendemail-validate",
	"p4-changelist", "p4-prepare-changelist", "p4-post-changelist", "p4-pre-submit", PrePush,
}

// In reports whether the hook is one of some.
func (h Hook) In(hooks ...Hook) bool { return slices.Contains(hooks, h) }

// Optional reports whether ccx's own rules only leave receipts at the hook, and so are not worth a person's editing another tool's.
func (h Hook) Optional() bool { return h == PostCommit }

// Skippable reports whether --no-verify skips the hook.
func (h Hook) Skippable() bool {
	return h.In(PreCommit, PreMergeCommit, CommitMsg, PrePush, "pre-rebase", ApplypatchMsg, PreApplypatch, "p4-changelist", "p4-pre-submit")
}

// CanRefuse reports whether git runs the hook before it acts.
func (h Hook) CanRefuse() bool { return !strings.Contains(string(h), "post-") }

// GetsArguments reports whether git gives the hook any.
func (h Hook) GetsArguments() bool {
	return !h.In(PreCommit, PreMergeCommit, PostCommit, PreApplypatch, "post-applypatch", "pre-auto-gc",
		"p4-post-changelist", "p4-pre-submit")
}

// GetsMessage reports whether the hook's first argument is a file with a commit's message.
func (h Hook) GetsMessage() bool { return h.In(PrepareCommitMsg, CommitMsg, ApplypatchMsg) }

// GetsInput reports whether git writes to the hook's stdin.
func (h Hook) GetsInput() bool { return h.In(PrePush, "post-rewrite", "reference-transaction") }

// SeesStaged reports whether the index holds the commit that is being made.
func (h Hook) SeesStaged() bool {
	return h.In(PreCommit, PreMergeCommit, PrepareCommitMsg, CommitMsg, PreApplypatch)
}

// Update is one ref that a push would change.
type Update struct{ Source, NewID, Ref, OldID string }

// Creates reports whether the remote does not have the ref yet.
func (u Update) Creates() bool { return isNull(u.OldID) }

// Deletes reports whether the push would delete the ref.
func (u Update) Deletes() bool { return isNull(u.NewID) }

func isNull(id string) bool { return strings.Trim(id, "0") == "" }

// ParseUpdates reads what git gives pre-push on its stdin.
func ParseUpdates(input string) (updates []Update, err error) {
	for line := range strings.Lines(input) {
		// The first field is the source as typed, which may hold spaces: main@{1 day ago}.
		switch fields := strings.Fields(line); {
		case len(fields) >= 4:
			last := fields[len(fields)-3:]
			updates = append(updates, Update{Source: fields[0], NewID: last[0], Ref: last[1], OldID: last[2]})
		case len(fields) > 0:
			return nil, fmt.Errorf("git's list of refs has the unreadable line %.80q", strings.TrimRight(line, "\r\n"))
		}
	}
	return updates, nil
}

// Outgoing returns a Runner, and the arguments for it, that select the pushed commits which the remote is
// not known to have. One git serves all, as a push may have thousands of refs. published matches the remotes that count.
func (r Runner) Outgoing(updates []Update, published string) (Runner, []string) {
	var revisions []string
	for _, u := range updates {
		revisions = append(revisions, u.NewID)
		if !u.Creates() {
			revisions = append(revisions, "^"+u.OldID)
		}
	}
	return r.NoTimeout().WithLines(revisions), []string{"--ignore-missing", "--stdin", "--not", "--remotes=" + published + "/*"}
}

// NoHooksFolder are the options that keep git from running any hook in the hooks folder.
var NoHooksFolder = []string{"-c", "core.hooksPath=" + os.DevNull}

// WithoutHooks returns a Runner whose commands run no hook, from the hooks folder or from git's config.
func (r Runner) WithoutHooks() Runner {
	r.noHooks = true
	return r.Using(NoHooksFolder...)
}

// verbsWithoutHooks neither write the index nor move a ref, so they need not pay for a look at the config.
var verbsWithoutHooks = strings.Fields("cat-file check-ignore config diff-files diff-index diff-tree for-each-ref hash-object log " +
	"ls-files ls-tree merge-base mktree commit-tree rev-list rev-parse status")

// configHooksOff is the options that turn off each hook in git's config, by its name. Git 2.54.0 has no switch for a whole event.
func (r Runner) configHooksOff(verb string) (options []string) {
	if !r.noHooks || slices.Contains(verbsWithoutHooks, verb) {
		return nil
	}
	r.stdin = ""
	keys, _ := r.Paths("config", "-z", "--name-only", "--get-regexp", `^hook\..*\.event$`) // most clones have none
	for _, key := range keys {
		// Unlike -c, this takes a name that has an equals sign in it.
		options = append(options, "--config-env="+strings.TrimSuffix(key, "event")+"enabled="+falseVariable)
	}
	return options
}

const falseVariable = "CCX_FALSE"
