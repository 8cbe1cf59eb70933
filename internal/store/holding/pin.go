package holding

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/git"
	"ccx/internal/sys/disk"
)

// To pin an object is to give it a ref below pinPrefix, so that git gc keeps it.
const pinPrefix = "refs/ccx/held/"

// IsPin reports whether a ref belongs to an entry, and so will go when that expires.
func IsPin(ref string) bool { return strings.HasPrefix(ref, pinPrefix) }

// pinRecorded pins what undoing the record needs.
func (e *Entry) pinRecorded() error {
	if e.Removed != nil {
		return e.pinGitDir()
	}
	ids := []string{e.Before.Commit}
	for _, f := range e.Files {
		for _, version := range f.IndexBefore.Versions {
			ids = append(ids, version.ID)
		}
	}
	return e.pin(ids)
}

// pinGitDir pins all that a worktree's git dir can reach.
func (e *Entry) pinGitDir() error {
	gitDir := e.Checkout().GitDir
	g := e.area.git(gitDir).Using("--git-dir=" + gitDir).With("GIT_NO_LAZY_FETCH=1")
	e.pinnedAt = activityIn(gitDir)
	ids, err := namedIn(gitDir)
	if err != nil {
		return err
	}
	if disk.Exists(filepath.Join(gitDir, "reftable")) { // a binary format, so git must read it
		refs, err := g.Output("for-each-ref", "--include-root-refs", "--format=%(refname)",
			"[A-Z]*", "refs/worktree", "refs/bisect", "refs/rewritten")
		if err != nil {
			return err
		}
		for ref := range strings.FieldsSeq(refs) {
			now, _ := g.Output("rev-parse", ref)
			earlier, _ := g.Output("rev-list", "--walk-reflogs", ref, "--") // it may have no reflog
			ids = append(append(ids, now), strings.Fields(earlier)...)
		}
	}
	list := []string{"rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--single-worktree", "--indexed-objects"}
	if e.Before.Commit != "" {
		list = append(list, "^"+e.Before.Commit+"^{tree}")
	}
	staged, err := g.Output(list...)
	if err != nil {
		return err
	}
	return e.pin(slices.Concat([]string{e.Before.Commit}, ids, strings.Fields(staged)))
}

// namedIn returns all that looks like an object's id in the files of a git dir. That covers reflogs, per-worktree refs and
// the state of any operation without knowing their formats.
func namedIn(gitDir string) (ids []string, err error) {
	// A list of commits to pick may abbreviate them, after the command's name.
	id := regexp.MustCompile(`(?m)\b([0-9a-f]{40,64})\b|^[a-z]{1,9} (?:-[cC] )?([0-9a-f]{4,39}) `)
	err = walkGitDir(gitDir, func(path string) error {
		if path == filepath.Join(gitDir, "index") {
			return nil
		}
		data, err := os.ReadFile(path)
		for _, match := range id.FindAllSubmatch(data, -1) {
			ids = append(ids, string(match[1])+string(match[2]))
		}
		if disk.Absent(err) { // a lock file that has gone
			return nil
		}
		return err
	})
	return ids, err
}

// walkGitDir visits the files of a git dir. It leaves out submodules, which have objects of their own.
func walkGitDir(gitDir string, visit func(path string) error) error {
	return filepath.WalkDir(gitDir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case path == filepath.Join(gitDir, "modules"):
			return fs.SkipDir
		case err != nil || !entry.Type().IsRegular():
			return err
		}
		return visit(path)
	})
}

// pin protects those of some objects that exist, with as few refs as it can.
func (e *Entry) pin(ids []string) error {
	g := e.area.shared()
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool { return id == "" })
	if len(ids) == 0 {
		return nil
	}
	found, err := g.WithLines(ids).Output("cat-file", "--batch-check=%(objecttype) %(objectname)")
	if err != nil {
		return err
	}
	var commits, targets, rows []string
	for line := range strings.SplitSeq(found, "\n") {
		switch kind, id, _ := strings.Cut(line, " "); kind {
		case "commit":
			commits = append(commits, id)
		case "tag":
			targets = append(targets, id)
		case "blob":
			rows = append(rows, "100644 blob "+id+"\t"+id)
		case "tree":
			rows = append(rows, "040000 tree "+id+"\t"+id)
		}
	}
	tips, err := tipsOf(g, commits, e.Before.Commit)
	if err != nil {
		return err
	}
	if len(rows) > 0 {
		tree, err := g.WithLines(slices.Compact(slices.Sorted(slices.Values(rows)))).Output("mktree")
		if err != nil {
			return err
		}
		targets = append(targets, tree)
	}
	return e.addPins(append(targets, tips...))
}

// tipsOf leaves out the commits that are in the history of another. base only shortens the search, and is always among the tips.
func tipsOf(g git.Runner, commits []string, base string) ([]string, error) {
	if len(commits) <= 1 {
		return commits, nil
	}
	var tips []string
	if base != "" {
		tips, commits = []string{base}, append(commits, "^"+base)
	}
	out, err := g.WithLines(commits).Output("rev-list", "--topo-order", "--parents", "--stdin")
	isParent := map[string]bool{}
	for line := range strings.Lines(out) { // children come first
		ids := strings.Fields(line)
		if !isParent[ids[0]] {
			tips = append(tips, ids[0])
		}
		for _, parent := range ids[1:] {
			isParent[parent] = true
		}
	}
	return tips, err
}

func (e *Entry) addPins(ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	if err := e.area.guardAgainstMirrors(); err != nil {
		return err
	}
	var updates []string
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		updates = append(updates, fmt.Sprintf("update %s%s/%s %[3]s", pinPrefix, e.ID, id))
	}
	if err := e.area.shared().WithLines(updates).Run("update-ref", "--stdin"); err != nil {
		return err
	}
	return e.keepLFS(ids)
}

func (e *Entry) unpin() error {
	deletions, err := e.area.shared().Output("for-each-ref", "--format=delete %(refname)", pinPrefix+e.ID)
	if err != nil || deletions == "" {
		return err
	}
	return e.area.shared().WithLines([]string{deletions}).Run("update-ref", "--stdin")
}

// guardAgainstMirrors excludes ccx's refs from each remote that mirrors them, whose fetch --prune would delete them.
func (a Area) guardAgainstMirrors() error {
	settings, _ := a.shared().Paths("config", "-z", "--get-regexp", `^remote\..*\.fetch$`) // there may be none
	for _, setting := range settings {
		key, refspec, _ := strings.Cut(setting, "\n")
		source, destination, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		start, isPattern := strings.CutSuffix(destination, "*")
		rest, covers := strings.CutPrefix("refs/ccx/*", start)
		exclusion := "^" + strings.TrimSuffix(source, "*") + rest
		if isPattern && covers && !slices.Contains(settings, key+"\n"+exclusion) {
			if err := a.shared().Run("config", "--local", "--add", key, exclusion); err != nil {
				return err
			}
			a.Host.Tell(fmt.Sprintf("Added %s to %s, so that git fetch --prune keeps what ccx sets aside.", exclusion, key))
		}
	}
	return nil
}
