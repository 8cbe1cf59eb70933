package git

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The modes that git gives to files.
const (
	PlainMode      = "100644"
	ExecutableMode = "100755"
	SymlinkMode    = "120000"
	SubmoduleMode  = "160000"
)

// Version is one entry of an index or a tree.
type Version struct {
	Mode  string `json:"mode"`
	ID    string `json:"id"`
	Stage int    `json:"stage,omitempty"` // not 0 for a side of a conflict
}

// Staged is all that an index holds for one path. The zero Staged is a path that it lacks.
type Staged struct {
	Versions        []Version `json:"versions,omitempty"` // several for a conflict
	IntentToAdd     bool      `json:"intentToAdd,omitempty"`
	AssumeUnchanged bool      `json:"assumeUnchanged,omitempty"`
	SkipWorktree    bool      `json:"skipWorktree,omitempty"`
}

// Exists reports whether the index has the path.
func (s Staged) Exists() bool { return len(s.Versions) > 0 }

// IsSubmodule reports whether the path is a submodule.
func (s Staged) IsSubmodule() bool { return s.Exists() && s.Versions[0].Mode == SubmoduleMode }

// SameContent compares the versions, and not the flags.
func (s Staged) SameContent(other Staged) bool { return slices.Equal(s.Versions, other.Versions) }

// emptyTrees gives the id of the empty tree for that of the empty file, in each of git's hash functions.
var emptyTrees = map[string]string{
	"e69de29bb2d1d6434b8b29ae775ad8c2e48c5391":                         "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
	"473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813": "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}

// Staged returns what the index holds for some paths.
func (r Runner) Staged(paths []string) (map[string]Staged, error) {
	index := make(map[string]Staged, len(paths))
	for _, path := range paths {
		index[path] = Staged{}
	}
	lines, err := r.Paths("ls-files", "-z", "-v", "--stage")
	emptyTree := ""
	for _, line := range lines {
		meta, path, _ := strings.Cut(line, "\t")
		staged, wanted := index[path]
		if !wanted {
			continue
		}
		fields := strings.Fields(meta) // a tag, the mode, the id and the stage
		staged.Versions = append(staged.Versions, Version{fields[1], fields[2], int(fields[3][0] - '0')})
		staged.AssumeUnchanged, staged.SkipWorktree = fields[0] != strings.ToUpper(fields[0]), strings.EqualFold(fields[0], "S")
		if tree, isEmpty := emptyTrees[fields[2]]; isEmpty && fields[3] == "0" {
			staged.IntentToAdd, emptyTree = true, tree
		}
		index[path] = staged
	}
	if err != nil || emptyTree == "" {
		return index, err
	}
	// An intent to add looks like an empty file, except that a commit would leave it out.
	added, err := r.Paths("diff-index", "-z", "--cached", "--name-only", "--ita-invisible-in-index", emptyTree)
	for _, path := range added {
		if staged := index[path]; staged.IntentToAdd {
			staged.IntentToAdd = false
			index[path] = staged
		}
	}
	return index, err
}

// Stage makes the index hold exactly this for some paths. It touches no file of the checkout.
func (r Runner) Stage(index map[string]Staged) error {
	if len(index) == 0 {
		return nil
	}
	emptyTree, err := r.EmptyTree()
	if err != nil {
		return err
	}
	var removals, additions []string
	flagged, intents := map[string][]string{}, map[string]string{}
	for path, staged := range index {
		removals = append(removals, "0 "+strings.Repeat("0", len(emptyTree))+"\t"+path)
		for _, v := range staged.Versions {
			if staged.IntentToAdd {
				intents[path] = v.Mode
			} else {
				additions = append(additions, fmt.Sprintf("%s %s %d\t%s", v.Mode, v.ID, v.Stage, path))
			}
		}
		for option, set := range map[string]bool{"--assume-unchanged": staged.AssumeUnchanged, "--skip-worktree": staged.SkipWorktree} {
			if set {
				flagged[option] = append(flagged[option], path)
			}
		}
	}
	if err := r.WithPaths(slices.Concat(removals, additions)).Run("update-index", "-z", "--index-info"); err != nil {
		return err
	}
	if err := r.intendToAdd(intents); err != nil {
		return err
	}
	for option, paths := range flagged {
		if err := r.WithPaths(paths).Run("update-index", option, "-z", "--stdin"); err != nil {
			return err
		}
	}
	return nil
}

// intendToAdd takes paths with their modes. Only git add can record the intent, and it wants to see a file, so it is shown empty ones.
func (r Runner) intendToAdd(modes map[string]string) error {
	if len(modes) == 0 {
		return nil
	}
	gitDir, err := r.Output("rev-parse", "--absolute-git-dir")
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(gitDir, "ccx-intents-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for path, mode := range modes {
		if err := makeEmpty(filepath.Join(dir, path), mode); err != nil {
			return err
		}
	}
	r.dir = dir
	r = r.Using("--git-dir="+gitDir, "--work-tree="+dir, "-c", "core.sparseCheckout=false").Literal()
	return r.WithPaths(slices.Collect(maps.Keys(modes))).
		Run("add", "--force", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul")
}

func makeEmpty(path, mode string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	switch mode {
	case SymlinkMode:
		return os.Symlink("none", path)
	case ExecutableMode:
		return os.WriteFile(path, nil, 0o700)
	}
	return os.WriteFile(path, nil, 0o600)
}

// EmptyTree is the id of the tree that has no files.
func (r Runner) EmptyTree() (string, error) { return r.Output("hash-object", "-t", "tree", "--stdin") }

// StagedChanges returns what the index would have to hold for each path that differs between two trees or commits.
func (r Runner) StagedChanges(from, to string) (map[string]Staged, error) {
	differences, err := r.Diff("diff-tree", "-r", "--no-renames", "--ignore-submodules=none", from, to)
	index := map[string]Staged{}
	for _, d := range differences {
		var staged Staged
		if d.Status != 'D' {
			staged.Versions = []Version{{Mode: d.Mode, ID: d.ID}}
		}
		index[d.Path] = staged
	}
	return index, err
}
