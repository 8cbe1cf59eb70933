package effects

import (
	"cmp"
	"fmt"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/git"
	"ccx/internal/sys/disk"
)

// maxQuestions bounds the processes that one call may cost.
const maxQuestions = 200

// answer is what the real git said.
type answer struct {
	out string
	yes bool
}

// printed is the answer as a command's output.
func (a answer) printed() argv.Word { return cmp.Or(argv.Word(a.out), argv.Unknown) + "\n" }

// entries reads the answer to config -z --get-regexp.
func (a answer) entries() (entries []configEntry) {
	for _, entry := range argv.Word(a.out).Split("\x00") {
		key, value, _ := entry.Cut("\n")
		entries = append(entries, configEntry{key, value})
	}
	return entries
}

// ask puts a question to the real git, once.
func (a *analyser) ask(dir string, question ...string) answer {
	key := dir + "\x00" + strings.Join(question, "\x00")
	got, asked := a.answers[key]
	if asked {
		return got
	}
	if len(a.answers) >= maxQuestions {
		a.unchecked(fmt.Sprintf("following the command takes more than %d questions to git", maxQuestions))
		return answer{}
	}
	got.out, got.yes, _ = git.In(dir, a.Env).Query(question...) // where git fails, so would the command
	a.answers[key] = got
	return got
}

// worthAsking reports whether the checkout matters enough to start git. Elsewhere, a verb is assumed to do the most that it can.
func (c gitCall) worthAsking() bool {
	return c.located && (c.Clones.IsPrimary(c.checkout) || (c.Thorough || c.shared()) && disk.IsDir(c.checkout.Root))
}

func (c gitCall) governed() bool {
	_, governed := c.Clones.Governing(c.checkout)
	return governed
}

func (c gitCall) shared() bool { return c.governed() && c.Shared != nil && c.Shared(c.checkout) }

// askHere is query for a question that matters in any checkout. For one that is not there yet, its clone answers.
func (c gitCall) askHere(question ...string) answer {
	if disk.IsDir(c.checkout.Root) {
		return c.ask(c.checkout.Root, question...)
	}
	return c.ask(c.checkout.CommonDir, append([]string{"--git-dir=."}, question...)...)
}

func (c gitCall) query(question ...string) answer {
	if !c.worthAsking() {
		return answer{}
	}
	return c.ask(cmp.Or(c.checkout.Root, c.checkout.GitDir), question...)
}

func (c gitCall) config(key argv.Word) argv.Word {
	return argv.Word(c.query("config", "--get", string(key)).out)
}

// pointsTo is the ref that a symbolic one stands for, or "".
func (c gitCall) pointsTo(ref argv.Word) argv.Word {
	return argv.Word(c.query("symbolic-ref", "--quiet", string(ref)).out)
}

func (c gitCall) resolves(revision argv.Word) bool {
	return c.query("rev-parse", "--quiet", "--verify", "--end-of-options", string(revision)).yes
}

func (c gitCall) tracks(pathspec argv.Word) bool {
	return c.query("ls-files", "--error-unmatch", "--with-tree=HEAD", "--", string(pathspec)).yes
}

// branch is the checked-out branch, or "".
func (c gitCall) branch() argv.Word {
	if name := c.checkout.Branch(); name != "" {
		return argv.Word(name)
	}
	return c.pointsTo("HEAD").TrimPrefix(branchPrefix)
}

// isCurrent reports whether a word names what is already checked out.
func (c gitCall) isCurrent(word argv.Word) bool {
	name := word.TrimPrefix(branchPrefix)
	return isHead(word) || name != "" && name == c.branch()
}

const (
	branchPrefix = "refs/heads/"
	tagPrefix    = "refs/tags/"
	remotePrefix = "refs/remotes/"
)

func isHead(word argv.Word) bool { return word.In("HEAD @") }

// primary is the call as if it were made in the primary, for a call in one of its linked worktrees.
func (c gitCall) primary() (gitCall, bool) {
	clone, governed := c.Clones.Governing(c.checkout)
	linked := c.checkout.Linked()
	c.checkout = clone.Main()
	c.dir, c.tree = argv.Word(clone.Name()), ""
	return c, governed && linked && !clone.Bare
}
