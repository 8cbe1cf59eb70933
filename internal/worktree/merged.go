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
	ancestor Merged = "ancestor"
	sameTree Merged = "same-tree"
	noChange Merged = "merge-changes-nothing"
	rebased  Merged = "rebased"
	squashed Merged = "squashed"
)

// yardstick measures commits against the trunk.
type yardstick struct {
	trunk
	refs  []string // the local and the fetched trunk, unless one holds the other
	trees []string // of refs
	git   git.Runner
}

// yardstick has no refs if there is no trunk. The objects that it makes go to a folder that done removes.
func (r Repo) yardstick() (y yardstick, done func(), err error) {
	scratch, err := os.MkdirTemp(r.Host.Env.TempDir(), "ccx-objects-")
	if err != nil {
		return y, nil, err
	}
	// The variable is a list, so a path with the list's separator in it must be quoted.
	objects := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(filepath.Join(r.CommonDir, "objects")) + `"`
	y.git = r.git().With("GIT_OBJECT_DIRECTORY="+r.Host.Abs(scratch), "GIT_ALTERNATE_OBJECT_DIRECTORIES="+objects)
	if y.trunk, err = r.trunk(); err == nil {
		y.refs = r.refs(y.trunk)
	}
	switch {
	case len(y.refs) < 2:
	case y.git.IsAncestor(y.local(), y.fetched()):
		y.refs = []string{y.fetched()}
	case y.git.IsAncestor(y.fetched(), y.local()):
		y.refs = []string{y.local()}
	}
	for _, ref := range y.refs {
		y.trees = append(y.trees, y.ask("rev-parse", ref+"^{tree}"))
	}
	return y, func() { _ = os.RemoveAll(scratch) }, nil
}

// ask returns "" for whatever git cannot do, which proves nothing.
func (y yardstick) ask(args ...string) string {
	out, _ := y.git.Output(args...)
	return out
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
			merged = ancestor
		case merged == "" && right != "0": // a trunk that has not moved on has taken nothing in
			merged = y.rewritten(commit, ref, y.trees[i])
		}
	}
	return ahead, behind, merged, nil
}

// rewritten looks for a commit's work on the trunk under other ids.
func (y yardstick) rewritten(commit, ref, trunkTree string) Merged {
	// The tree, the two tips, and then ^ and each merge base.
	ids := strings.Fields(y.ask("rev-parse", commit+"^{tree}", commit+"..."+ref))
	if len(ids) < 4 {
		return ""
	}
	tree, fork := ids[0], strings.TrimPrefix(ids[3], "^")
	if tree == trunkTree {
		return sameTree
	}
	// From git 2.38. A merge that goes smoothly and changes something shows that the trunk lacks the work, or has reverted it.
	switch merge := y.ask("merge-tree", "--write-tree", ref, commit); {
	case merge != "" && merge == trunkTree:
		return noChange
	case merge != "":
		return ""
	case y.allApplied(commit, ref) && y.verbatim(fork, commit, ref):
		return rebased
	}
	if squash, err := commitTree(y.git, "squash", tree, fork); err == nil && y.allApplied(squash, ref) && y.verbatim(fork, commit, ref) {
		return squashed
	}
	return ""
}

// allApplied reports whether the trunk has had the patch of each commit that it lacks.
func (y yardstick) allApplied(tip, ref string) bool {
	marks := strings.Fields(y.ask("log", "--no-show-signature", "--format=%m", "--right-only", "--cherry-mark", ref+"..."+tip))
	return len(marks) > 0 && !slices.ContainsFunc(marks, func(mark string) bool { return mark != "=" })
}

// verbatim reports whether each line that a branch adds has been added to the trunk as it is. Patch ids ignore white space.
func (y yardstick) verbatim(fork, commit, ref string) bool {
	const mostPaths = 200 // for one command line; beyond that, the whole log is read
	g := y.git.Literal()
	patch := []string{"--patch", "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-relative"}
	own, err := g.Output(slices.Concat([]string{"diff-tree"}, patch, []string{fork, commit})...)
	if err != nil {
		return false
	}
	paths, _ := g.Paths("diff-tree", "-r", "-z", "--name-only", fork, commit)
	if len(paths) > mostPaths {
		paths = nil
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
