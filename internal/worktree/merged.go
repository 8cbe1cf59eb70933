package worktree

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ccx/internal/git"
	"ccx/internal/sys/text"
)

// Merged says how all of a branch's work is known to be on the trunk. It is "" if that is not known.
type Merged string

// The proofs, cheapest first. That the upstream branch was deleted proves nothing.
const (
	ancestor Merged = "ancestor"
	sameTree Merged = "same-tree"
	noChange Merged = "merge-changes-nothing"
	rebased  Merged = "rebased"
	squashed Merged = "squashed"
)

// comparer compares commits with the trunk.
type comparer struct {
	trunk
	refs  []string // the local and the fetched trunk, unless one holds the other
	trees []string // of refs
	git   git.Runner
}

// comparer returns one that has no refs if there is no trunk. Its trial merges write to a temporary folder, which done removes.
func (r Repo) comparer() (c comparer, done func(), err error) {
	scratch, err := os.MkdirTemp(r.Host.Env.TempDir(), "ccx-objects-")
	if err != nil {
		return c, nil, err
	}
	// The variable is a list, so a path with the list's separator in it must be quoted.
	objects := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(filepath.Join(r.CommonDir, "objects")) + `"`
	c.git = r.git().With("GIT_OBJECT_DIRECTORY="+r.Host.Abs(scratch), "GIT_ALTERNATE_OBJECT_DIRECTORIES="+objects)
	if c.trunk, err = r.trunk(); err == nil {
		c.refs = r.refs(c.trunk)
	}
	switch {
	case len(c.refs) < 2:
	case c.git.IsAncestor(c.local(), c.fetched()):
		c.refs = []string{c.fetched()}
	case c.git.IsAncestor(c.fetched(), c.local()):
		c.refs = []string{c.local()}
	}
	for _, ref := range c.refs {
		c.trees = append(c.trees, c.output("rev-parse", ref+"^{tree}"))
	}
	return c, func() { _ = os.RemoveAll(scratch) }, nil
}

// output returns "" if git fails, so that a failure never counts as a proof.
func (c comparer) output(args ...string) string {
	out, _ := c.git.Output(args...)
	return out
}

func (c comparer) String() string {
	names := slices.Clone(c.refs)
	for i, ref := range names {
		names[i] = shortRef(ref)
	}
	return text.List(names)
}

// measure counts the commits ahead of and behind the first ref. A commit is merged if any of the refs has its work.
func (c comparer) measure(commit string) (ahead, behind int, merged Merged, err error) {
	for i, ref := range c.refs {
		out, err := c.git.Output("rev-list", "--left-right", "--count", commit+"..."+ref)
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
			merged = ancestor
		case merged == "" && right != "0": // without new commits, the trunk cannot have the work
			merged = c.rewritten(commit, ref, c.trees[i])
		}
	}
	return ahead, behind, merged, nil
}

// rewritten looks for a commit's work in other commits of the trunk, as a squash or a rebase leaves it.
func (c comparer) rewritten(commit, ref, trunkTree string) Merged {
	// The tree, the two tips, and then ^ and each merge base.
	ids := strings.Fields(c.output("rev-parse", commit+"^{tree}", commit+"..."+ref))
	if len(ids) < 4 {
		return ""
	}
	tree, fork := ids[0], strings.TrimPrefix(ids[3], "^")
	if tree == trunkTree {
		return sameTree
	}
	// From git 2.38. A merge that goes smoothly and changes something shows that the trunk lacks the work, or has reverted it.
	switch merge := c.output("merge-tree", "--write-tree", ref, commit); {
	case merge != "" && merge == trunkTree:
		return noChange
	case merge != "":
		return ""
	case c.allApplied(commit, ref) && c.sameLines(fork, commit, ref):
		return rebased
	}
	if squash, err := commitTree(c.git, "squash", tree, fork); err == nil && c.allApplied(squash, ref) && c.sameLines(fork, commit, ref) {
		return squashed
	}
	return ""
}

// allApplied reports whether the trunk has had the patch of each commit that it lacks.
func (c comparer) allApplied(tip, ref string) bool {
	marks := strings.Fields(c.output("log", "--no-show-signature", "--format=%m", "--right-only", "--cherry-mark", ref+"..."+tip))
	return len(marks) > 0 && !slices.ContainsFunc(marks, func(mark string) bool { return mark != "=" })
}

// sameLines reports whether the trunk has added exactly each line that a branch adds. Patch ids alone ignore white space.
func (c comparer) sameLines(fork, commit, ref string) bool {
	g := c.git.Literal()
	patch := []string{"--patch", "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-relative"}
	own, err := g.Output(slices.Concat([]string{"diff-tree"}, patch, []string{fork, commit})...)
	if err != nil {
		return false
	}
	paths, _ := g.Paths("diff-tree", "-r", "-z", "--name-only", fork, commit)
	if len(paths) > mostPaths {
		paths = nil // read the whole log
	}
	log := []string{"log", "--no-show-signature", "--full-history", "--format="}
	trunkPatches, _ := g.Output(slices.Concat(log, patch, []string{fork + ".." + ref, "--"}, paths)...)
	added := map[string]bool{}
	for line := range strings.SplitSeq(trunkPatches, "\n") {
		added[line] = true
	}
	return !slices.ContainsFunc(strings.Split(own, "\n"), func(line string) bool {
		return strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "+++ ") && !added[line]
	})
}
