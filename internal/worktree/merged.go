package worktree

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ccx/internal/git"
	"ccx/internal/text"
)

// Merged says how all of a branch's work is known to be on the trunk. It is "" if that is not known.
type Merged string

// The proofs, cheapest first. An upstream that has vanished is none.
const (
	Ancestor Merged = "ancestor"
	SameTree Merged = "same-tree"
	NoChange Merged = "merge-changes-nothing"
	Rebased  Merged = "rebased"
	Squashed Merged = "squashed"
)

// yardstick measures commits against the trunk.
type yardstick struct {
	trunk
	refs  []string // the local and the fetched trunk, unless one holds the other
	trees []string // of refs
	git   git.Runner
}

// ownCommits lets ccx make a commit for a user who has set no identity.
var ownCommits = []string{"GIT_AUTHOR_NAME=ccx", "GIT_AUTHOR_EMAIL=ccx@localhost", "GIT_COMMITTER_NAME=ccx", "GIT_COMMITTER_EMAIL=ccx@localhost"}

// yardstick has no refs if there is no trunk. The objects that it makes go to a folder that done removes.
func (r Repo) yardstick() (y yardstick, done func(), err error) {
	scratch, err := os.MkdirTemp(r.Host.Env.TempDir(), "ccx-objects-")
	if err != nil {
		return y, nil, err
	}
	objects := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(filepath.Join(r.CommonDir, "objects")) + `"`
	y.git = r.git().With(ownCommits...).With("GIT_OBJECT_DIRECTORY="+r.Host.Abs(scratch), "GIT_ALTERNATE_OBJECT_DIRECTORIES="+objects)
	if y.trunk, err = r.trunk(); err == nil {
		y.refs = r.refs(y.trunk)
	}
	switch {
	case len(y.refs) < 2:
	case y.git.IsAncestor(y.local(), y.fetched()):
		y.refs = y.refs[:1]
	case y.git.IsAncestor(y.fetched(), y.local()):
		y.refs = y.refs[1:]
	}
	for _, ref := range y.refs {
		tree, _ := y.git.Output("rev-parse", ref+"^{tree}") // "" equals no tree
		y.trees = append(y.trees, tree)
	}
	return y, func() { _ = os.RemoveAll(scratch) }, nil
}

func (y yardstick) String() string {
	names := slices.Clone(y.refs)
	for i, ref := range names {
		names[i] = shortRef(ref)
	}
	return text.List(names)
}

// measure counts against the first ref, and takes a proof from any.
func (y yardstick) measure(commit string) (ahead, behind int, merged Merged, err error) {
	for i, ref := range y.refs {
		out, err := y.git.Output("rev-list", "--left-right", "--count", commit+"..."+ref)
		if err != nil {
			return 0, 0, "", err
		}
		left, right, _ := strings.Cut(out, "\t")
		if i == 0 {
			ahead, _ = strconv.Atoi(left)
			behind, _ = strconv.Atoi(right)
		}
		switch {
		case left == "0":
			merged = Ancestor
		case merged == "" && right != "0": // a trunk that has not moved on has taken nothing in
			merged = y.rewritten(commit, ref, y.trees[i])
		}
	}
	return ahead, behind, merged, nil
}

// rewritten looks for a commit's work on the trunk under other ids. Whatever git cannot do proves nothing.
func (y yardstick) rewritten(commit, ref, trunkTree string) Merged {
	ask := func(args ...string) string {
		out, _ := y.git.Output(args...)
		return out
	}
	// The tree, the commit, the trunk, and then ^ and each merge base.
	ids := strings.Fields(ask("rev-parse", commit+"^{tree}", commit+"..."+ref))
	const base = 3
	if len(ids) <= base {
		return ""
	}
	allApplied := func(tip string) bool {
		marks := strings.Fields(ask("log", "--no-show-signature", "--format=%m", "--right-only", "--cherry-mark", ref+"..."+tip))
		return len(marks) > 0 && !slices.ContainsFunc(marks, func(mark string) bool { return mark != "=" })
	}
	if ids[0] == trunkTree {
		return SameTree
	}
	fork := strings.TrimPrefix(ids[base], "^")
	// From git 2.38. A merge that goes smoothly and changes something shows that the trunk lacks the work, or has reverted it.
	switch merge := ask("merge-tree", "--write-tree", ref, commit); {
	case merge != "" && merge == trunkTree:
		return NoChange
	case merge != "":
		return ""
	case allApplied(commit) && y.verbatim(fork, commit, ref):
		return Rebased
	}
	if squash := ask("commit-tree", "--no-gpg-sign", "-m", "squash", "-p", fork, ids[0]); squash != "" && allApplied(squash) && y.verbatim(fork, commit, ref) {
		return Squashed
	}
	return ""
}

// verbatim reports whether each line that a branch adds has been added to the trunk as it is. Patch ids ignore white space.
func (y yardstick) verbatim(fork, commit, ref string) bool {
	const mostPaths = 200
	g, patch := y.git.Using("--literal-pathspecs"), []string{"--patch", "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-relative"}
	paths, _ := g.Paths("diff-tree", "-r", "-z", "--name-only", fork, commit)
	if len(paths) > mostPaths {
		paths = nil
	}
	own, err := g.Output(slices.Concat([]string{"diff-tree"}, patch, []string{fork, commit})...)
	trunks, _ := g.Output(slices.Concat([]string{"log", "--no-show-signature", "--full-history", "--format="}, patch, []string{fork + ".." + ref, "--"}, paths)...)
	added := map[string]bool{}
	for line := range strings.SplitSeq(trunks, "\n") {
		added[line] = true
	}
	return err == nil && !slices.ContainsFunc(strings.Split(own, "\n"), func(line string) bool {
		return strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "+++ ") && !added[line]
	})
}
