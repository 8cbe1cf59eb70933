package worktree

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
)

const withWorktree = localProject + "git -C proj worktree add -q -b task ../wt\n"

// collect has git throw away all that it can in proj.
const collect = `git -C proj worktree prune; git -C proj reflog expire --expire=now --all; git -C proj gc -q --prune=now
`

func (f fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatalf("%v\n%s", err, f.said)
	}
}

func (f fixture) remove(name string, force bool) Removed {
	f.t.Helper()
	removed, err := f.open("proj").Remove(name, force)
	f.must(err)
	return removed
}

func (f fixture) undo(id, to string) {
	f.t.Helper()
	_, err := f.open("proj").Undo(id, to)
	f.must(err)
}

// meddle puts a git in the way that runs a script before each call whose arguments match a pattern.
func (f fixture) meddle(pattern, script string) (stop func()) {
	f.t.Helper()
	f.sh(fmt.Sprintf("mv bin/git real-git; cat >bin/git <<'END'\n#!/bin/sh\ncase \"$*\" in %s) %s;; esac\n"+
		"exec $WORK/real-git \"$@\"\nEND\nchmod +x bin/git", pattern, script))
	return func() { f.sh("mv real-git bin/git") }
}

func TestRemoveKeepsWhatOnlyTheGitDirNames(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	const loose = `id=$(git commit-tree -p HEAD -m loose HEAD^{tree}); `
	for name, script := range map[string]string{
		"the reflog":              `commit . x 1; id=$(git rev-parse HEAD); git reset -q --hard HEAD~`,
		"a per-worktree ref":      loose + `git update-ref refs/worktree/wip $id`,
		"a tag in such a ref":     `git tag -am note t; id=$(git rev-parse t); git update-ref refs/worktree/t t; git tag -d t`,
		"a bisect":                loose + `git bisect start; git bisect bad $id`,
		"a fetch":                 `git clone -q ../proj ../other; commit ../other x 1; git fetch -q ../other main; id=$(git rev-parse FETCH_HEAD)`,
		"a rebase's later commit": `git switch -qd; commit . app.go 1; commit . x 2; id=$(git rev-parse HEAD); commit ../proj app.go 3; ! git rebase main`,
		"a commit yet to pick":    loose + `commit . app.go 1; commit ../proj app.go 2; ! git cherry-pick main $id`,
		"a staged file":           `echo staged >x; git add x; id=$(git rev-parse :x); rm x`,
		"a side of a conflict":    `id=$(echo side | git hash-object -w --stdin); printf "100644 $id 2\tx\n" | git update-index --index-info`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, withWorktree, "cd wt; "+script+"; echo $id >../id; git status >../status")
			f.remove("wt", true)
			f.sh(`git -C proj for-each-ref --format='delete %(refname)' refs/ccx/removed | git -C proj update-ref --stdin`)
			f.sh(collect + `git -C proj cat-file -e $(cat id)`)
			f.undo("", "")
			f.sh(`git -C wt status | cmp - status; git -C wt cat-file -e $(cat id)`)
		})
	}
}

func TestRemoveReadsAReftable(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	f := newFixture(t)
	f.UseGit(t, testenv.NewGit)
	f.sh(`export GIT_DEFAULT_REF_FORMAT=reftable GIT_DEFAULT_HASH=sha256` + withWorktree + `cd wt; commit . x 1; git rev-parse HEAD >../ids
		git reset -q --hard HEAD~; git update-ref refs/worktree/wip $(git commit-tree -m loose HEAD^{tree} | tee -a ../ids)`)
	f.remove("task", false)
	f.want(collect+`git -C proj cat-file --batch-check='%(objecttype)' <ids`, "commit\ncommit")
	f.undo("", "")
	f.want(`git -C wt branch --show-current`, "task")
}

func TestRemoveDeletesOnlyWhatCanBeRebuilt(t *testing.T) {
	t.Parallel()
	f := newFixture(t, withWorktree, `cd wt; echo 'node_modules/' >>../proj/.git/info/exclude
		tag() { mkdir -p $1; echo "Signature: ${2:-8a477f597d28d172789f06886806bc55}" >$1/CACHEDIR.TAG; }
		mkdir -p node_modules/a/node_modules clone/node_modules bare/node_modules tracked/node_modules link ../elsewhere
		touch node_modules/a/node_modules/x tracked/node_modules/x ../elsewhere/x; tag build/cache; tag build/forged 0; tag committed
		git clone -q ../proj clone/node_modules/fork; git init -q --bare bare/node_modules/store; ln -s ../../elsewhere link/node_modules
		git add . ; commit . tracked/node_modules/patched 1; tag untracked; tag .venv; echo "*" >.venv/.gitignore`)
	removed := f.remove("wt", true)
	if want := []string{".venv/", "build/cache/", "node_modules/"}; !slices.Equal(removed.Dropped, want) {
		t.Errorf("deleted %q, want %q", removed.Dropped, want)
	}
	f.undo("", "")
	f.sh(`cd wt; test ! -e node_modules -a ! -e build/cache
		ls build/forged/* committed/* untracked/* clone/node_modules/fork/app.go bare/node_modules/store/HEAD tracked/node_modules/x link/node_modules/x`)
	if !strings.Contains(f.said.String(), "must be built again: .venv/, build/cache/, node_modules/") {
		t.Error(f.said)
	}
}

func TestRemoveNoticesALateEdit(t *testing.T) {
	t.Parallel()
	f := newFixture(t, withWorktree)
	stop := f.meddle(`*update-ref*`, `! test -d $WORK/wt || echo late >$WORK/wt/app.go`) // after every check that comes before the move
	_, err := f.open("proj").Remove("wt", false)
	stop()
	f.wantError(err, "as it is", "someone is working there")
	f.want(`cat wt/app.go; git -C wt status --porcelain; git -C proj for-each-ref refs/ccx; ls proj/.git/worktrees/wt/locked proj/.git/ccx-coord 2>/dev/null || :`,
		"late\n M app.go")
}

func TestRemoveChangesNothingIfItCannotSetAside(t *testing.T) {
	t.Parallel()
	f := newFixture(t, withWorktree, `mkdir proj/.git/ccx-coord; touch proj/.git/ccx-coord/held`)
	unchanged := f.Watch(t)
	_, err := f.open("proj").Remove("wt", false)
	f.wantError(err, "as it is")
	unchanged()
}

func TestRemoveInAMirror(t *testing.T) {
	t.Parallel()
	f := newFixture(t, localProject, `mv proj upstream; git clone -q --mirror upstream proj
		git -C proj worktree add -q -b task ../wt; commit wt x 1; echo staged >wt/y; git -C wt add y`)
	f.remove("wt", true)
	f.want(`git -C proj fetch -q --prune; `+collect+`git -C proj for-each-ref --format=x refs/ccx/removed refs/heads/task`, "x\nx")
	f.undo("", "")
	f.want(`git -C wt log -1 --format=%s task; git -C wt show :y`, "x: 1\nstaged")
}

func TestSubmoduleCommitNeverExpires(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	f := newFixture(t, localProject, `git config --global protocol.file.allow always; git clone -q proj lib
		git -C proj submodule -q add ../lib sub; git -C proj commit -qm sub; git -C proj worktree add -q -b task ../wt; cd wt
		git submodule -q update --init; commit sub x 1; git commit -qam bump; git switch -qc other main; git submodule -q update`)
	f.remove("wt", false)
	f.sh(collect + `git -C proj worktree add -q ../newer/wt -b newer`) // it takes the name of the git dir
	f.must(f.later(400).Held().Expire())
	f.undo("", "../back")
	f.want(`cd back; git switch -q task; git submodule -q update; cat sub/x; git status --porcelain; git -C ../newer/wt branch --show-current`, "1\nnewer")
}

func TestRemoveOnAnotherDisk(t *testing.T) {
	t.Parallel()
	f := newFixture(t, localProject)
	other, err := os.MkdirTemp("/dev/shm", "ccx") //nolint:usetesting // it must be on another disk
	if err != nil {
		t.Skip("this machine has no /dev/shm")
	}
	t.Cleanup(func() { _ = os.RemoveAll(other) })
	if !disk.IsOtherDisk(os.Rename(f.Path("missing"), other+"/missing")) {
		t.Skip("/dev/shm is on the same disk as the test")
	}
	f.Sandbox = f.With("OTHER=" + other)
	f.sh(`git -C proj worktree add -q $OTHER/wt; mkdir $OTHER/wt/build; echo only >$OTHER/wt/build/db`)
	f.remove("wt", false)
	f.want(`ls -A $OTHER; cat $OTHER/.ccx-held/.gitignore $OTHER/.ccx-held/*/worktree/build/db; mv $OTHER/.ccx-held $OTHER/away`, ".ccx-held\n*\nonly")
	_, err = f.open("proj").Undo("", "")
	f.wantError(err, "is missing from", "not mounted")
	f.sh(`mv $OTHER/away $OTHER/.ccx-held`)
	_, err = f.open("proj").Undo("", f.Path("here"))
	f.wantError(err, "another disk")
	f.undo("", "")
	f.want(`ls -A $OTHER; cat $OTHER/wt/build/db; git -C $OTHER/wt status --porcelain`, "wt\nonly")
}

func TestAnEntryDoesNotCountAsKeepingABranch(t *testing.T) {
	t.Parallel()
	f := newFixture(t, withWorktree, `commit wt x 1`)
	f.remove("wt", false)
	strands, err := f.open("proj").Strands(f.sh(`git -C proj rev-parse task`), []string{"refs/heads/task"}, repo.Checkout{})
	if err != nil || !strands {
		t.Errorf("deleting the branch would strand its commit once the entry expires, but got %t, %v", strands, err)
	}
}
