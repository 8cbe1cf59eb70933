package repo_test

import (
	"slices"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/git/repo"
)

const layouts = `
git init -q proj
git -C proj commit -q --allow-empty -m first
git -C proj worktree add -q ../wt
git -C proj worktree add -q --detach nested
git -C proj worktree add -q ../gone && rm -r gone
git init -q proj/inner
git init -q --bare bare.git
git init -q --separate-git-dir apart.git apart
mkdir -p proj/src proj/broken plain
echo 'gitdir: /nowhere' >proj/broken/.git
`

func TestLayouts(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	s.Sh(t, layouts)
	short := func(paths ...string) string { return s.Relative(strings.Join(paths, " ")) }

	t.Run("Find gives the root, git dir, common dir and branch", func(t *testing.T) {
		for path, want := range map[string]string{
			"proj/src/not/yet": "proj proj/.git proj/.git main",
			"wt":               "wt proj/.git/worktrees/wt proj/.git wt",
			"proj/nested":      "proj/nested proj/.git/worktrees/nested proj/.git",
			"proj/inner":       "proj/inner proj/inner/.git proj/inner/.git main",
			"apart":            "apart apart.git apart.git main",
			"proj/.git/refs":   "proj/.git proj/.git main",
			"bare.git":         "bare.git bare.git main",
			"proj/broken":      "",
			"plain":            "",
		} {
			c, found := repo.Find(s.Path(path))
			if got := strings.TrimSpace(short(c.Root, c.GitDir, c.CommonDir, c.Branch())); got != want || found != (want != "") {
				t.Errorf("%s: got %q, %v; want %q", path, got, found, want)
			}
		}
	})

	proj := repo.Clone{CommonDir: s.Path("proj/.git"), Primary: s.Path("proj")}
	t.Run("Open gives one clone from each of its checkouts", func(t *testing.T) {
		for path, want := range map[string]repo.Clone{
			"proj/src": proj,
			"wt":       proj,
			"bare.git": {CommonDir: s.Path("bare.git"), Bare: true},
			"apart":    {CommonDir: s.Path("apart.git"), Primary: s.Path("apart")},
		} {
			if got, err := repo.Open(s.Path(path), s.Env); got != want || err != nil {
				t.Errorf("%s: got %+v, %v", path, got, err)
			}
		}
		for path, want := range map[string]string{"plain": "is not in a git repository", "proj/none": "is not a folder"} {
			if _, err := repo.Open(s.Path(path), s.Env); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", path, err, want)
			}
		}
	})

	t.Run("a deleted worktree is remembered, but is no checkout", func(t *testing.T) {
		if remembered, present := short(proj.Worktrees()...), short(proj.Checkouts()...); remembered != "gone proj/nested wt" || present != "proj proj/nested wt" {
			t.Errorf("git remembers %s, and %s exist", remembered, present)
		}
	})

	t.Run("only a governed clone has a primary", func(t *testing.T) {
		clones := repo.Clones{proj, {CommonDir: s.Path("bare.git"), Bare: true}}
		for _, path := range []string{"proj", "proj/src", "wt", "proj/nested", "proj/inner", "bare.git", "plain"} {
			checkout, _ := repo.Find(s.Path(path))
			if want := slices.Contains([]string{"proj", "proj/src"}, path); clones.IsPrimary(checkout) != want {
				t.Errorf("%s: IsPrimary is %v", path, !want)
			}
		}
	})
}
