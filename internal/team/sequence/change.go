package sequence

import (
	"strings"

	"ccx/internal/git"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/team"
)

// Change is the staged tree, compared with an earlier commit. Problems that the earlier commit already had are not reported.
type Change struct {
	Git    git.Runner
	Parent string          // the commit that it is a change to; "" for none
	Trunks func() []string // the commits whose numbers are taken
	// Unrelated says that Parent need not be an ancestor. Two files from one template must then not pass for a rename.
	Unrelated bool
	// Owner says why a number is not this checkout's, or "". It is nil where allocations cannot be known.
	Owner func(kind string, n team.Number) string
}

// addition is a file that a change brings under a new name.
type addition struct{ name, blob, renamedFrom string }

func (s Sequence) additions(c Change) (added []addition, indexChanged bool, err error) {
	args := []string{"--cached", "--find-renames", "--no-relative"}
	if c.Unrelated {
		args = append(args, "--find-renames=100%")
	}
	if c.Parent != "" {
		args = append(args, c.Parent)
	}
	args = append(args, "--", s.dir)
	if s.row != nil {
		args = append(args, s.indexFile)
	}
	files, err := c.Git.Diff("diff", args...)
	for _, file := range files {
		indexChanged = indexChanged || file.Path == s.indexFile
		if _, ok := numberIn(s.file, file.Path); ok && (file.Status == 'A' || file.Status == 'R') {
			added = append(added, addition{name: file.Path, blob: file.ID, renamedFrom: file.RenamedFrom})
		}
	}
	return added, indexChanged, err
}

// index reads the index file in a commit or, given "", as it is staged. One that is missing has no rows.
func (s Sequence) index(g git.Runner, commit string) string {
	if s.row == nil {
		return ""
	}
	out, _ := g.Raw("cat-file", "blob", commit+":"+s.indexFile)
	content, _, _ := jsonfile.Decode(out)
	return string(content)
}

// onTrunk returns the ids of the trunk's files by name.
func (s Sequence) onTrunk(c Change) (map[string][]string, error) {
	blobs := map[string][]string{}
	for _, trunk := range c.Trunks() {
		lines, err := c.Git.Paths("ls-tree", "-r", "-z", "--full-tree", trunk, "--", s.dir)
		if err != nil {
			return nil, err
		}
		for _, line := range lines {
			meta, name, _ := strings.Cut(line, "\t")
			blobs[name] = append(blobs[name], meta[strings.LastIndexByte(meta, ' ')+1:])
		}
	}
	return blobs, nil
}
