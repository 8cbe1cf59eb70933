package sequence

import (
	"cmp"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/coord"
	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/host"
	"ccx/internal/jsonfile"
	"ccx/internal/repo"
)

// Floor is the highest number that a file or an index row has, or a file has had, on any local or remote branch, or in any checkout.
func (s Sequence) Floor(clone repo.Clone, env host.Env) (coord.Number, error) {
	g := git.In(clone.Name(), env).Patient()
	out, err := g.Output("for-each-ref", "--format=%(tree)", "refs/heads", "refs/remotes")
	trees := slices.Compact(slices.Sorted(strings.FieldsSeq(out)))
	names, namesErr := s.onBranches(g, trees)
	index, indexErr := s.indexOnBranches(g, trees)
	if s.file != nil && len(trees) > 0 { // a file that was deleted has used its number too
		deleted, deletedErr := g.Using("--literal-pathspecs").Paths("log", "--branches", "--remotes", "-z", "--format=", "--name-only",
			"--no-show-signature", "--no-follow", "--no-renames", "--no-relative", "--diff-filter=D", "--", s.dir)
		names, namesErr = append(names, deleted...), cmp.Or(namesErr, deletedErr)
	}
	// Without its mark and its zero bytes, UTF-16 reads as ASCII.
	index = strings.NewReplacer("\xff\xfe", "", "\x00", "").Replace(index)
	for _, root := range clone.Checkouts() {
		names = append(names, s.onDisk(git.In(root, env).Patient(), root)...)
		content, _ := jsonfile.ReadText(filepath.Join(root, s.indexFile)) // it need not have one
		index += "\n" + string(content)
	}
	// Most names and rows are on many branches.
	slices.Sort(names)
	lines := map[string]bool{}
	for line := range strings.SplitSeq(index, "\n") {
		lines[line] = true
	}
	rows := s.rows(strings.Join(slices.Collect(maps.Keys(lines)), "\n"))
	numbers := slices.AppendSeq(slices.AppendSeq([]coord.Number{0}, maps.Keys(s.numbered(slices.Compact(names)))), maps.Keys(rows))
	return slices.Max(numbers), cmp.Or(err, namesErr, indexErr)
}

// onBranches has one git compare each tree with the one before, which names every file at least once.
func (s Sequence) onBranches(g git.Runner, trees []string) ([]string, error) {
	previous, err := g.Output("hash-object", "-t", "tree", "--stdin")
	if err != nil || s.file == nil || len(trees) == 0 {
		return nil, err
	}
	var pairs []string
	for _, tree := range trees {
		pairs, previous = append(pairs, previous+" "+tree), tree
	}
	out, err := g.Using("--literal-pathspecs").FedLines(pairs).Output("diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=A", "--", s.dir)
	names, heading := strings.Split(out, "\x00"), regexp.MustCompile(`\A([0-9a-f]{40,} [0-9a-f]{40,}(\n|\z))+`)
	for i, name := range names {
		names[i] = name[len(heading.FindString(name)):]
	}
	return names, err
}

func (s Sequence) indexOnBranches(g git.Runner, trees []string) (string, error) {
	if s.row == nil || len(trees) == 0 {
		return "", nil
	}
	var questions []string
	for _, tree := range trees {
		questions = append(questions, tree+":"+s.indexFile)
	}
	out, err := g.FedLines(questions).Output("cat-file", "--batch-check=%(objectname)")
	blobs := slices.DeleteFunc(slices.Compact(slices.Sorted(strings.SplitSeq(out, "\n"))), func(line string) bool { return strings.HasSuffix(line, " missing") })
	if err != nil || len(blobs) == 0 {
		return "", err
	}
	return g.FedLines(blobs).Output("cat-file", "--batch=")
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
