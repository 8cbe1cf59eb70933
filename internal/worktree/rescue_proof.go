package worktree

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/jsonfile"
)

// proof is what a rescue leaves in its worktree's git dir. Files is nil until the copy is proven.
type proof struct {
	Schema int    `json:"schema"`
	Files  prints `json:"files"`
}

func proofPath(c repo.Checkout) string { return filepath.Join(c.GitDir, "ccx-rescue.json") }

func writeProof(c repo.Checkout, files prints) error {
	return disk.Replace(proofPath(c), jsonfile.Marshal(proof{schema, files}, ""), 0o600)
}

// prove fails unless the worktree has each changed file, and its index entry, just as the primary has now.
func (r rescue) prove() error {
	original, err := r.git().Staged(names(r.changes))
	if err != nil {
		return err
	}
	copied, err := r.in(r.to.Path).Staged(names(r.changes))
	if err != nil {
		return err
	}
	for _, name := range names(r.changes) {
		if !original[name].SameContent(copied[name]) || !r.inPrimary(name).same(file{r.to.Path, name}) {
			return fmt.Errorf("the copy of %s differs from the primary's, which may be changing", name)
		}
	}
	return nil
}

// isUnfinishedCopy reports whether a worktree is still being made, by git or by a rescue. Nobody has been told of such a one.
func isUnfinishedCopy(info Info) bool {
	earlier, err := jsonfile.Read[proof](proofPath(info.checkout))
	return err == nil && earlier.Files == nil || info.lockReason == "initializing"
}

// earlierCopy returns what an earlier rescue under the same name has proven, if that was of this same work.
func (r rescue) earlierCopy() (prints, error) {
	checkout, _ := checkoutAt(r.to.Path)
	if checkout.CommonDir != r.CommonDir || !disk.Exists(proofPath(checkout)) {
		return nil, nil // making the worktree will say if something is in the way
	}
	earlier, _ := jsonfile.Read[proof](proofPath(checkout)) // a corrupt one proves nothing
	if earlier.Files == nil {
		return nil, hint.With(fmt.Errorf("an interrupted rescue left %s incomplete, and the primary still has all the work", r.to.Path),
			"pick another name; a person can drop that one with: "+r.Command("", "remove", r.to.Path, "--force").String())
	}
	wasCopied := func(name string) bool { return earlier.Files.has(r.inPrimary(name)) }
	sameWork := len(r.changes) == 0 || slices.ContainsFunc(names(r.changes), wasCopied)
	// Someone who may only copy must get the work as it is now.
	current := r.mustOnlyCopy() == "" || r.prove() == nil
	if sameWork && current && r.Branch(checkout) == r.to.Branch && r.hasStrays() {
		return earlier.Files, nil
	}
	return nil, nil
}

// prints is the print of each of some files, by the quoted name, since JSON cannot hold every name as it is.
type prints map[string]string

func printsOf(root string, names []string) prints {
	all := prints{}
	for _, name := range names {
		if content, err := (file{root, name}).print(); err == nil {
			all[strconv.Quote(name)] = disk.Sum([]byte(content))
		}
	}
	return all
}

// has reports whether a file is now as it was printed.
func (p prints) has(f file) bool {
	content, err := f.print()
	return err == nil && p[strconv.Quote(f.name)] == disk.Sum([]byte(content))
}
