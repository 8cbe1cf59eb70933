package sequence

import (
	"io/fs"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dlclark/regexp2"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/team"
)

// Floor is the highest number that a file or an index row has, or a file has had, on any local or remote branch, or in any checkout.
func (s Sequence) Floor(clone repo.Clone, env host.Env) (team.Number, error) {
	names, index, err := s.onBranches(git.In(clone.Name(), env).NoTimeout())
	if err != nil {
		return 0, err
	}
	for _, root := range clone.Checkouts() {
		names = append(names, s.onDisk(git.In(root, env).NoTimeout(), root)...)
		content, _ := jsonfile.ReadText(filepath.Join(root, s.indexFile)) // it need not have one
		index += "\n" + string(content)
	}
	return max(highest(s.file, slices.Values(names)), highest(s.row, lines(index))), nil
}

// highest matches each text once, since most names and rows are on many branches.
func highest(re *regexp2.Regexp, texts iter.Seq[string]) (top team.Number) {
	seen := map[string]bool{}
	for text := range texts {
		if seen[text] {
			continue
		}
		seen[text] = true
		if n, ok := numberIn(re, text); ok {
			top = max(top, n)
		}
	}
	return top
}

// onBranches returns the names that the branches have or have had, and the text of all their indexes.
func (s Sequence) onBranches(g git.Runner) (names []string, index string, err error) {
	out, err := g.Output("for-each-ref", "--format=%(tree)", "refs/heads", "refs/remotes")
	trees := slices.Compact(slices.Sorted(strings.FieldsSeq(out)))
	if err != nil || len(trees) == 0 {
		return nil, "", err
	}
	if s.file != nil {
		present, err := s.namesIn(g, trees)
		if err != nil {
			return nil, "", err
		}
		deleted, err := s.deletedNames(g)
		if err != nil {
			return nil, "", err
		}
		names = slices.Concat(present, deleted)
	}
	if s.row != nil {
		index, err = s.indexesIn(g, trees)
	}
	return names, index, err
}

// namesIn has one git compare each tree with the one before, which names every file at least once.
func (s Sequence) namesIn(g git.Runner, trees []string) ([]string, error) {
	previous, err := g.EmptyTree()
	if err != nil {
		return nil, err
	}
	var pairs []string
	for _, tree := range trees {
		pairs = append(pairs, previous+" "+tree)
		previous = tree
	}
	out, err := g.Literal().WithLines(pairs).Output(
		"diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=A", "--", s.dir)
	// Git echoes each pair on a line of its own, even with -z, so that comes before the next name.
	echo := regexp.MustCompile(`\A([0-9a-f]{40,} [0-9a-f]{40,}(\n|\z))+`)
	names := strings.Split(out, "\x00")
	for i, name := range names {
		names[i] = strings.TrimPrefix(name, echo.FindString(name))
	}
	return names, err
}

// deletedNames lists the files that are gone, which have used their numbers too.
func (s Sequence) deletedNames(g git.Runner) ([]string, error) {
	return g.Literal().Paths("log", "--branches", "--remotes", "-z", "--format=", "--name-only",
		"--no-show-signature", "--no-follow", "--no-renames", "--no-relative", "--diff-filter=D", "--", s.dir)
}

func (s Sequence) indexesIn(g git.Runner, trees []string) (string, error) {
	var questions []string
	for _, tree := range trees {
		questions = append(questions, tree+":"+s.indexFile)
	}
	ids, err := g.IDs(questions)
	blobs := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool { return id == "" })
	if err != nil || len(blobs) == 0 {
		return "", err
	}
	out, err := g.WithLines(blobs).Output("cat-file", "--batch=")
	// Without its mark and its zero bytes, UTF-16 reads as ASCII.
	return strings.NewReplacer("\xff\xfe", "", "\x00", "").Replace(out), err
}

// onDisk counts a file that is not committed yet, or not even added.
func (s Sequence) onDisk(g git.Runner, root string) (names []string) {
	if s.file == nil {
		return nil
	}
	if s.dir == "." { // too much to walk
		names, _ = g.Paths("ls-files", "-z", "--cached", "--others", "--exclude-standard")
		return names
	}
	_ = filepath.WalkDir(filepath.Join(root, s.dir), func(path string, entry fs.DirEntry, _ error) error {
		if name, _ := disk.Within(root, path); entry != nil && !entry.IsDir() {
			names = append(names, filepath.ToSlash(name))
		}
		return nil
	})
	return names
}
