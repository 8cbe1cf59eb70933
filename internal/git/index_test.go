package git_test

import (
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
			got, err := format.LookUp(gitDir, path)
			if err != nil || got.ID != id || got.Unsettled != (path == "meant") || got.Overlooked != (path == "skipped") {
				t.Errorf("%s, %q: want %q, got %+v (%v)", name, path, id, got, err)
			}
		}
		if got, _ := format.LookUp(gitDir, "1"); len(entries) != 38 || got.ID != format.BlobID([]byte("1\n")) || got.Size != 2 {
			t.Errorf("%s: %d entries, and %+v", name, len(entries), got)
		}
		for _, spoil := range []string{"git update-index --split-index", "git update-index --no-split-index; rm .git/sharedindex.*; truncate -s 500 .git/index"} {
			s.Sh(t, "cd repo; "+spoil)
			if got, err := format.LookUp(gitDir, "zz"); err == nil {
				t.Errorf("%s, after %s: got %+v, where only git can tell", name, spoil, got)
			}
		}
	}
}
