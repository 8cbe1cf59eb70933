package worktree

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"ccx/internal/e2e/testenv"
	"ccx/internal/store/holding"
)

// later returns the clone as it is seen some days from now.
func (f fixture) later(days int) Repo {
	r := f.open("proj")
	r.Host.Now = func() time.Time { return time.Now().AddDate(0, 0, days) }
	return r
}

func (f fixture) wantKept(want ...holding.Kind) {
	f.t.Helper()
	items, err := f.open("proj").Kept()
	f.must(err)
	var got []holding.Kind
	for _, item := range items {
		got = append(got, item.Kind)
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("the clone keeps %q, want %q", got, want)
	}
}

// onFeature has the primary on a branch that differs from main in every way that a path can.
const onFeature = localProject + `cd proj; mkdir was-folder; commit . was-folder/x 1; commit . was-file 1; commit . z.dat 1; git switch -qc feature
	git rm -qr was-folder was-file; mkdir was-file; commit . was-file/x 2; commit . was-folder 2; commit . app.go 2; commit . z.dat 2; cd ..
`

const primaryState = `cd proj; git status --porcelain=v2 --branch --ignored; git ls-files -sv; git for-each-ref refs/heads
	find . -name .git -prune -o -type f -exec cksum {} + | sort`

func TestUndoLeavesNewerWork(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	for name, c := range map[string]struct{ script, words string }{
		"an edit":                     {`echo newer >proj/app.go`, "newer work in app.go"},
		"a staged edit":               {`cd proj; echo newer >app.go; git add app.go; git restore -s HEAD app.go`, "newer work in app.go"},
		"a deleted file":              {`rm proj/app.go`, "newer work in app.go"},
		"an ignored file in a folder": {`echo .env >>proj/.git/info/exclude; touch proj/was-folder/.env`, "newer work in was-folder"},
		"a commit":                    {`commit proj other 1`, "HEAD has moved"},
		"the old branch moved":        {`git -C proj branch -f feature main`, "feature has moved"},
		"the old branch in use":       {`git -C proj worktree add -q ../wt feature`, "feature is now checked out in"},
		"a bisect":                    {`git -C proj bisect start`, "a bisect is in progress"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, onFeature)
			_, err := f.open("proj").Restore()
			f.must(err)
			f.sh(c.script)
			unchanged := f.Watch(t)
			_, err = f.open("proj").Undo("", "")
			f.wantError(err, c.words, "--to PATH")
			unchanged()
			f.undo("", "../elsewhere")
			f.want(`cat elsewhere/app.go; git -C elsewhere status --porcelain`, "2")
		})
	}
}

func TestUndoOfRestoreSparesOtherFiles(t *testing.T) {
	t.Parallel()
	f := newFixture(t, onFeature)
	const unrelated = "echo newer >>proj/.gitignore; git -C proj add .gitignore\n"
	want := f.sh(unrelated + primaryState + "; git reset -q --hard")
	_, err := f.open("proj").Restore()
	f.must(err)
	f.sh(unrelated + `git -C proj branch -qD feature; ` + collect)
	f.undo("", "")
	f.want(primaryState, want)
	f.wantKept()
}

func TestAHooksEditIsNewerWork(t *testing.T) {
	t.Parallel()
	f := newFixture(t, onFeature, `printf '#!/bin/sh\necho edited >app.go' >proj/.git/hooks/post-checkout; chmod +x proj/.git/hooks/post-checkout`)
	_, err := f.open("proj").Restore()
	f.must(err)
	_, err = f.open("proj").Undo("", "")
	f.wantError(err, "newer work in app.go")
}

const brokenFilter = `
		echo '*.dat filter=broken' >proj/.git/info/attributes
		for setting in 'smudge false' 'clean cat' 'required true'; do git -C proj config filter.broken.$setting; done`

func TestFailingFilterChangesNothing(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	for name, c := range map[string]struct {
		script string
		run    func(fixture) error
	}{
		"restore": {``, func(f fixture) error { _, err := f.open("proj").Restore(); return err }},
		"land": {`git -C proj switch -q main; git -C proj worktree add -q ../wt feature`, func(f fixture) error {
			_, err := f.open("proj").Land(f.checkout("wt"), LandOptions{})
			return err
		}},
		"rescue": {`echo mine | tee proj/app.go proj/z.dat >proj/new`, func(f fixture) error { _, err := f.open("proj").Rescue("saved", nil); return err }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, onFeature, c.script)
			if name == "rescue" { // the copy is made while the filter still works
				_, err := f.asAgent().open("proj").Rescue("saved", nil)
				f.must(err)
			}
			f.sh(brokenFilter)
			want := f.sh(primaryState)
			f.wantError(c.run(f), "smudge filter broken failed", "proj is as it was")
			f.want(primaryState, want)
			f.sh(`git -C proj config filter.broken.smudge cat`)
			f.must(c.run(f))
		})
	}
}

func TestFailingFilterLeavesTheLandedWorktreeWhole(t *testing.T) {
	t.Parallel()
	f := newFixture(t, withWorktree, `commit wt mine 1; commit proj app.go 2; commit proj new 2; commit proj z.dat 2`, brokenFilter)
	_, err := f.open("proj").Land(f.checkout("wt"), LandOptions{})
	f.wantError(err, "smudge filter broken failed")
	f.want(`git -C wt status --porcelain --branch`, "## task")
	f.wantKept()
}

func TestRestoreNoticesAFileThatGitDidNotReplace(t *testing.T) {
	t.Parallel()
	f := newFixture(t, onFeature)
	want := f.sh(primaryState)
	stop := f.meddle(`*switch*`, `$WORK/real-git "$@"; echo 2 >$WORK/proj/app.go; exit`)
	_, err := f.open("proj").Restore()
	stop()
	f.wantError(err, "could not replace app.go", "is as it was")
	f.want(primaryState, want)
}

func TestFilesInASubmodulesPlace(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	for name, replacement := range map[string]string{"a file": `commit . sub 1`, "a folder": `mkdir sub; commit . sub/app.go 1`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, localProject, `git clone -q proj lib; cd proj; git branch feature; `+replacement+`; git switch -q feature
				git clone -q ../lib sub; commit sub only-here 1; mkdir sub/build; echo only >sub/build/db; git add sub 2>/dev/null; git commit -qm sub`)
			want := f.sh(primaryState)
			r := f.open("proj")
			f.must(os.MkdirAll(r.Marks.Marks(), 0o700))
			s := r.lastSwitchTo(Position{Branch: "main"})
			s.At, s.ByAgent = r.position(), true
			r.recordSwitch(s)
			_, err := r.Repair("")
			f.wantError(err, "the place of the submodule sub")
			f.want(primaryState, want)

			_, err = r.Restore()
			f.must(errors.Join(err, f.later(400).Held().Expire()))
			f.want(`git -C proj status --porcelain --ignored --branch`, "## main")
			f.undo("", "")
			f.want(primaryState, want)
		})
	}
}

func TestRescueKeepsAFileThatIsNowIgnored(t *testing.T) {
	t.Parallel()
	f := newFixture(t, localProject, `cd proj; commit . .env placeholder; git rm -q --cached .env; echo .env >>.gitignore; echo only-copy >.env`)
	want := f.sh(primaryState + " | grep -v refs/heads")
	_, err := f.asAgent().open("proj").Rescue("saved", nil)
	f.must(err)
	f.sh(`echo test >proj-saved/.env`)
	_, err = f.open("proj").Rescue("saved", nil)
	f.must(errors.Join(err, f.later(400).Held().Expire()))
	f.want(`cat proj/.env; git -C proj cat-file --batch-all-objects --batch >objects; git grep --no-index -c only-copy objects || :`, "placeholder")
	f.undo("", "")
	f.sh(`git -C proj worktree remove -f ../proj-saved; git -C proj branch -qD saved`)
	f.want(primaryState, want)
}

func TestUndoOfRescueLeavesACopyThatHasChanged(t *testing.T) {
	t.Parallel()
	f := newFixture(t, localProject, `echo mine >proj/app.go`)
	_, err := f.open("proj").Rescue("saved", nil)
	f.must(err)
	f.sh(`echo newer >proj-saved/app.go`)
	f.undo("", "")
	f.want(`cat proj/app.go proj-saved/app.go`, "mine\nnewer")
	if !strings.Contains(f.said.String(), "proj-saved stays as it is") {
		t.Error(f.said)
	}
}

func TestUndoIntoAnExistingWorktree(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	f := newFixture(t, withWorktree, `cd proj; echo staged >app.go; git add app.go; echo unstaged >>app.go; echo loose >new; echo theirs >../wt/new`)
	_, err := f.open("proj").Rescue("saved", nil)
	f.must(err)
	_, err = f.open("proj").Undo("", "task")
	f.wantError(err, "has uncommitted work in new")
	f.sh(`mv wt/new wt/other`)
	f.undo("", "task")
	f.want(`git -C wt status --porcelain; git -C proj status --porcelain`, "MM app.go\n?? new\n?? other")
}

func TestUndoOfRemoveWhenItsPlaceOrBranchIsTaken(t *testing.T) {
	t.Parallel()
	f := newFixture(t, withWorktree, `echo mine >wt/app.go`)
	f.remove("wt", true)
	f.sh(`git -C proj worktree add -q ../wt task; commit wt newer 1`)
	_, err := f.open("proj").Undo("", "")
	f.wantError(err, "wt exists", "--to PATH")
	f.undo("", "again")
	f.want(`git -C proj-again status --porcelain --branch; git -C wt status --porcelain --branch`, "## HEAD (no branch)\n M app.go\n## task")
}

func TestUndoOfLand(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	for name, script := range map[string]string{"the trunk is checked out": ``, "it is not": `git -C proj switch -qc other`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, withWorktree, `commit wt app.go 1; commit wt x 2; commit proj y 3; echo mine >>proj/y`, script)
			const state = `git -C wt status --porcelain=v2 --branch; ` + primaryState
			want := f.sh(state)
			landed, err := f.open("proj").Land(f.checkout("wt"), LandOptions{Squash: true, Remove: true})
			f.must(err)
			f.sh(collect)
			f.undo(landed.Undo, "")
			f.want(state, want)
			f.wantKept()
		})
	}
}

func TestAgentCannotUndoIntoThePrimary(t *testing.T) {
	t.Parallel()
	f := newFixture(t, withWorktree, `commit wt app.go 1`).asAgent()
	_, err := f.open("wt").Land(f.checkout("wt"), LandOptions{})
	f.must(err)
	_, err = f.open("wt").Undo("", f.Path("proj"))
	f.wantError(err, "is not this session's to change")
	f.undo("", "")
	f.want(`cat proj/app.go`, "package app")
}

func TestExpiry(t *testing.T) {
	t.Parallel()
	f := newFixture(t, withWorktree, `cd proj; git update-ref refs/ccx/removed/old-tip-20200101-120000 HEAD
		mkdir -p .git/acme-coord/removed/old-20200102-120000-123 .git/ccx-coord/held/later-1; echo only >.git/acme-coord/removed/old-20200102-120000-123/.env
		echo '{"schema": 2, "id": "later-1"}' >.git/ccx-coord/held/later-1/record.json; touch -d 2020-01-03T12:00:00Z .git/ccx-coord/held/later-1`)
	f.remove("wt", false)
	f.must(f.later(13).Held().Expire())
	f.wantKept(holding.Remove, holding.Unreadable, holding.SavedFiles, holding.SavedRef)
	_, err := f.open("proj").Undo("refs/ccx/removed/old-tip-20200101-120000", "")
	f.wantError(err, "worktree add --detach PATH refs/ccx/removed/old-tip")

	f.sh(`git -C proj worktree add -q ../wt task`)
	_, err = f.later(15).Remove("wt", false)
	f.must(err)
	f.wantKept(holding.Remove, holding.Unreadable, holding.SavedFiles, holding.SavedRef)
	f.want(`git -C proj for-each-ref --format=x refs/ccx/held`, "x")

	_, err = f.later(16).Forget(48 * time.Hour)
	f.must(err)
	f.wantKept(holding.Remove)
}
