package effects

import (
	"cmp"
	"fmt"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/disk"
	"ccx/internal/git"
)

// maxQuestions bounds the processes that one call may cost.
const maxQuestions = 200

// answer is what the real git said.
type answer struct {
	out string
	yes bool
}

// ask puts a question to the real git, once.
func (a *analyser) ask(dir string, question ...string) answer {
	key := dir + "\x00" + strings.Join(question, "\x00")
	got, asked := a.answers[key]
	switch {
	case asked:
	case len(a.answers) >= maxQuestions:
		a.doubt(fmt.Sprintf("following the command takes more than %d questions to git", maxQuestions))
	default:
		got.out, got.yes, _ = git.In(dir, a.Env).Query(question...) // where git fails, so would the command
		a.answers[key] = got
	}
	return got
}

// exact reports whether the checkout is worth a process. Elsewhere a verb is taken at its worst.
func (c gitCall) exact() bool {
	return c.placed && (c.Clones.IsPrimary(c.checkout) || (c.Thorough || c.shared()) && disk.IsDir(c.checkout.Root))
}

func (c gitCall) shared() bool {
	_, governed := c.Clones.Governing(c.checkout)
	return governed && c.Shared != nil && c.Shared(c.checkout)
}

func (c gitCall) query(question ...string) answer {
	if !c.exact() {
		return answer{}
	}
	return c.ask(cmp.Or(c.checkout.Root, c.checkout.GitDir), question...)
}

func (c gitCall) config(key string) string { return c.query("config", "--get", key).out }

func (c gitCall) resolves(revision argv.Word) bool {
	return c.query("rev-parse", "--quiet", "--verify", "--end-of-options", string(revision)).yes
}

func (c gitCall) tracks(pathspec argv.Word) bool {
	return c.query("ls-files", "--error-unmatch", "--with-tree=HEAD", "--", string(pathspec)).yes
}

// branch is the checked-out branch, or "".
func (c gitCall) branch() argv.Word {
	name := c.checkout.Branch()
	if name == "" {
		name = strings.TrimPrefix(c.query("symbolic-ref", "--quiet", "HEAD").out, "refs/heads/")
	}
	return argv.Word(name)
}

// isCurrent reports whether a word names what is already checked out.
func (c gitCall) isCurrent(word argv.Word) bool {
	name := argv.Word(strings.TrimPrefix(string(word), "refs/heads/"))
	return word.In("HEAD @") || name != "" && name == c.branch()
}

// primary is the call as if it were made in the primary, for a call in one of its linked worktrees.
func (c gitCall) primary() (gitCall, bool) {
	clone, governed := c.Clones.Governing(c.checkout)
	linked := c.checkout.Linked()
	c.checkout = clone.Main()
	c.dir, c.tree = argv.Word(clone.Name()), ""
	return c, governed && linked && !clone.Bare
}

// configuredAlias reads all aliases at once. A checkout that is not there yet gets those of its clone, or the user's.
func (c gitCall) configuredAlias(key argv.Word) (value argv.Word) {
	dir := cmp.Or(c.checkout.CommonDir, "/")
	if disk.IsDir(c.checkout.Root) {
		dir = c.checkout.Root
	}
	for _, entry := range argv.Word(c.ask(dir, "config", "-z", "--get-regexp", `^alias\.`).out).Split("\x00") {
		if name, definition, _ := entry.Cut("\n"); name == key || name == key+".command" {
			value = definition
		}
	}
	return value
}
