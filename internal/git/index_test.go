package git_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/git"
)

func TestLookUpAgreesWithGit(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"version 2": "git init -q",
		"version 4": "git init -q; git config index.version 4",
		"SHA-256":   "git init -q --object-format=sha256",
	} {
		s := testenv.New(t)
		listing := s.Sh(t, `mkdir repo; cd repo; `+script+`
			long=$(seq -s x 80); mkdir -p a/$long a.b; for n in $(seq 12); do echo $n | tee a/$long/$n a.b/ü$n >$(seq -s y $n); done
			touch meant skipped; git add . ':!meant'; git add -N meant; git update-index --skip-worktree skipped; git ls-files -z --format='%(objectname) %(path)' 2>/dev/null ||
				git ls-files -zs | sed -z 's/^[0-9]* //; s/ 0\t/ /'`)
		gitDir := s.Path("repo/.git")
		format, entries := git.FormatOf(gitDir), strings.Split(strings.Trim(listing, "\x00"), "\x00")
		for _, line := range append(entries, " a", " a/", " zz", " 0") {
			id, path, _ := strings.Cut(line, " ")
			got, known := format.LookUp(gitDir, path)[path]
			if !known || got.ID != id || got.Unsettled != (path == "meant") || got.Overlooked != (path == "skipped") {
				t.Errorf("%s, %q: want %q, got %+v (%v)", name, path, id, got, known)
			}
		}
		if got := format.LookUp(gitDir, "1")["1"]; len(entries) != 38 || got.ID != format.BlobID([]byte("1\n")) || got.Size != 2 {
			t.Errorf("%s: %d entries, and %+v", name, len(entries), got)
		}
		for _, spoil := range []string{"git update-index --split-index", "git update-index --no-split-index; rm .git/sharedindex.*; truncate -s 500 .git/index"} {
			s.Sh(t, "cd repo; "+spoil)
			if got := format.LookUp(gitDir, "zz"); len(got) > 0 {
				t.Errorf("%s, after %s: got %+v, where only git can tell", name, spoil, got)
			}
		}
	}
}

func TestLookUpFindsAnyPathsOfALargeIndex(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"2", "4"} {
		s := testenv.New(t)
		listing := s.Sh(t, `git init -q repo; cd repo; git config index.version `+version+`; blob=$(git hash-object -w /dev/null)
			seq 6000 | awk -v b=$blob '{ printf "100644 %s\td%d/%0" ($1 % 97 ? $1 % 50 + 1 : 900) "d\n", b, $1 % 37, $1 }' | git update-index --index-info
			git write-tree >/dev/null; git ls-files`)
		gitDir, names := s.Path("repo/.git"), strings.Fields(listing)
		random := rand.New(rand.NewPCG(1, 2))
		for round := range 300 {
			var asked []string
			for range 1 + round%5 {
				name := names[random.IntN(len(names))]
				asked = append(asked, name, name+"x")
			}
			asked = append(asked, [][]string{nil, {"a", names[0]}, {"z", names[len(names)-1]}}[round%3]...)
			found := git.FormatOf(gitDir).LookUp(gitDir, asked...)
			for _, name := range asked {
				_, tracked := slices.BinarySearch(names, name)
				if entry, known := found[name]; !known || (entry.ID != "") != tracked {
					t.Fatalf("version %s, %.40q: got %+v (known: %v), but tracked is %v", version, name, entry, known, tracked)
				}
			}
		}
	}
}

func TestLookUpLeavesAFoldedFolderToGit(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	s.Sh(t, `git init -q repo; cd repo; mkdir in out; touch in/a out/b z; git add .; git commit -qm first
		git sparse-checkout set --cone --sparse-index in`)
	found := git.FormatOf(s.Path("repo/.git")).LookUp(s.Path("repo/.git"), "in/a", "out/b", "z")
	if _, known := found["out/b"]; known || found["in/a"].ID == "" || found["z"].ID == "" {
		t.Errorf("got %+v", found)
	}
}
