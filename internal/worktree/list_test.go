package worktree

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
)

func TestListKnowsWhatIsMerged(t *testing.T) {
	t.Parallel()
	f := newFixture(t, localProject, `
		for name in fresh open picked squashed spaced reverted; do git -C proj worktree add -q ../$name; done
		echo draft >fresh/draft
		commit open a 1
		commit picked b 1
		commit squashed c 1; commit squashed c 2
		commit spaced d 'x y'
		commit reverted e 1
		commit proj later 1
		git -C proj cherry-pick picked; commit proj b 2
		commit proj c 2; commit proj c 3
		commit proj d 'x  y'
		git -C proj cherry-pick reverted; git -C proj revert --no-edit HEAD`)
	listing, err := f.open("proj").List()
	if err != nil || listing.Trunk != "main" || len(listing.Gaps) > 0 {
		t.Fatalf("got %+v, %v", listing, err)
	}
	var got []string
	for _, w := range listing.Worktrees {
		got = append(got, fmt.Sprintf("%s +%d -%d ~%d %q", filepath.Base(w.Path), w.Ahead, w.Behind, w.Changes, w.MergedAs))
	}
	const want = `proj +0 -0 ~0 "ancestor"
fresh +0 -8 ~1 ""
open +1 -8 ~0 ""
picked +1 -8 ~0 "rebased"
reverted +1 -8 ~0 ""
spaced +1 -8 ~0 ""
squashed +2 -8 ~0 "squashed"`
	if got := strings.Join(got, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestFind(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.Project, `cd proj
		git worktree add -q --detach ../proj-fix-login
		git worktree add -q -b one ../a/twin
		git worktree add -q -b two ../b/twin`)
	r := f.open("proj")
	for word, want := range map[string]string{
		"task": "wt", "wt": "wt", "../wt": "wt", f.Path("wt"): "wt", "fix/login": "proj-fix-login", "main": "proj", ".": "proj",
	} {
		if got, err := r.Find(word); got.Root != f.Path(want) || err != nil {
			t.Errorf("Find(%q) = %s, %v; want %s", word, got.Root, err, want)
		}
	}
	for word, want := range map[string]string{"twin": "both", "tsak": `the nearest is "task"`, "": "has no worktree", "main": "is the primary"} {
		_, err := r.find(word, r.Linked())
		f.wantError(err, want)
	}
}

func TestStatusShowsFilesThatOverlap(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.Project, `for file in proj/app.go wt/app.go proj/go.mod wt/go.mod wt/own; do echo x >$file; done`)
	got := f.Relative(fmt.Sprint(f.open("wt").Status().Overlaps))
	if want := "[{app.go [proj wt] false} {go.mod [proj wt] true}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
