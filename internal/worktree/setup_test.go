package worktree

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/policy"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/parallel"
)

// withSubmodule is a script that gives proj the submodule lib, which has the file l.
const withSubmodule = `
git config --global protocol.file.allow always
git init -q lib; commit lib l 1
git -C proj submodule add -q "$WORK/lib" lib; git -C proj commit -qm lib
`

func (f fixture) setUp(dir string) Ready {
	f.t.Helper()
	ready, err := f.open(dir).SetUp(f.checkout(dir))
	if err != nil {
		f.t.Fatal(hint.Format(err))
	}
	return ready
}

func TestSlots(t *testing.T) {
	t.Parallel()
	f := newFixture(t, localProject, `for name in a b c d e; do git -C proj worktree add -q ../$name; done`)
	r := f.open("proj")
	slot := func(dir string) int {
		record, err := r.takeSlot(f.checkout(dir))
		if err != nil {
			t.Error(err)
		}
		return record.Slot
	}
	first := []string{"a", "b", "c"}
	slots := parallel.Map(first, slot)
	if !slices.Equal(slices.Sorted(slices.Values(slots)), []int{1, 2, 3}) || !slices.Equal(parallel.Map(first, slot), slots) {
		t.Fatalf("got the slots %v, and then %v", slots, parallel.Map(first, slot))
	}
	f.sh("mv a away; git -C proj worktree lock ../b; mv b unmounted")
	if got := []int{slot("d"), slot("e")}; !slices.Equal(got, []int{slots[0], 4}) {
		t.Errorf("with slot %d free, got %v", slots[0], got)
	}
	f.sh("mv away a")
	if got := []int{slot("d"), slot("a")}; !slices.Equal(got, []int{slots[0], 5}) {
		t.Errorf("once the old holder of slot %d is back, got %v", slots[0], got)
	}
}

func TestSetUpCanBeRepeated(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	f := newFixture(t, localProject, withSubmodule, `
		commit proj/lib l unpushed; git -C proj commit -qam lib
		cd proj; git worktree add -q .claude/worktrees/x HEAD --detach; git commit -q --allow-empty -m later
		echo '{"setupHook": "test -f ../go && echo $CCX_WORKTREE_NAME $CCX_WORKTREE_SLOT $CCX_BASE_REF $(cat .env lib/l) >>$WORK/log"}' >ccx.config.json
		echo .env >.worktreeinclude; printf '# mine\r\n.env' >.git/info/exclude; echo A >.env`)
	const dir = "proj/.claude/worktrees/x"
	r, c := f.open(dir), f.checkout(dir)
	_, err := r.SetUp(c)
	f.wantError(err, "setupHook failed", "worktree setup")
	f.wantSaid("main has 1 unpushed commit")
	if !r.NeedsSetup(c) {
		t.Error("a failed setup counts as done")
	}
	f.sh("touch proj/.claude/worktrees/go")
	f.setUp(dir)
	f.sh("echo B >" + dir + "/.env; commit " + dir + "/lib l mine")
	f.setUp(dir)
	if r.NeedsSetup(c) {
		t.Error("it still needs a setup")
	}
	f.want("cat log", "x 1 main A unpushed\nx 1 main B mine")
	f.want("cat proj/.git/info/exclude; echo end", "# mine\r\n.env\r\n/.claude/worktrees/\r\nend")
	_, err = r.SetUp(r.Main())
	f.wantError(err, "is not a linked worktree")
}

func TestNeedsSetup(t *testing.T) {
	t.Parallel()
	f := newFixture(t, localProject, `
		mkdir -p proj/apps/web; commit proj apps/web/main.js 1
		git -C proj worktree add -q ../proj-byhand -b byhand
		git -C proj worktree add -q --no-track -b old ../proj-old refs/heads/main # as 0.1.0 did`)
	r, c := f.open("proj"), f.checkout("proj-byhand")
	r.Host.Env = nil
	for _, step := range []struct {
		script string
		want   bool
	}{
		{"", false},
		{`printf '# local\r\n.env*\r\n' >proj/.worktreeinclude`, false},
		{"touch proj/apps/web/.env.local", true},
		{"touch proj-byhand/apps/web/.env.local", false},
		{`printf '[submodule "x"]\npath = lib\n' >proj-byhand/.gitmodules; mkdir proj/lib proj-byhand/lib`, false},
		{"touch proj/lib/file", true},
		{"touch proj-byhand/lib/file; rm proj/.worktreeinclude", false},
	} {
		if f.sh(step.script); r.NeedsSetup(c) != step.want {
			t.Errorf("after %q, NeedsSetup is %t", step.script, !step.want)
		}
	}
	r.Policy.SetupHook = "make"
	for dir, want := range map[string]bool{"proj-byhand": true, "proj-old": false, "proj": false} {
		if r.NeedsSetup(f.checkout(dir)) != want {
			t.Errorf("with a setupHook, NeedsSetup(%s) is %t", dir, !want)
		}
	}
}

func TestIncludedSymlinksStayOutOfThePrimary(t *testing.T) {
	t.Parallel()
	f := newFixture(t, localProject, `mkdir cache; cd proj; git worktree add -q ../deep/wt
		mkdir -p build store/sub; echo store >>.git/info/exclude; echo build/ >.worktreeinclude
		echo A | tee store/one store/two store/sub/three build/plain; ln -s . store/sub/self
		cd build; ln -s ../store/one relative; ln -s $WORK/proj/store/two absolute; ln -s ../store/sub folder
		ln -s $WORK/proj/app.go tracked; ln -s plain included; ln -s ../../cache outside; ln -s nowhere dangling; ln -s loop loop`)
	if err := f.open("proj").include(f.Path("deep/wt")); err != nil {
		t.Fatal(err)
	}
	f.want(`cd deep/wt/build; cat relative absolute folder/three; find . -mindepth 1 -printf '%P %y %l\n' | sed "s|$WORK||" | sort | xargs`,
		"A\nA\nA\nabsolute f folder d folder/self l . folder/three f included l plain outside l /cache plain f relative f tracked l ../app.go")
	f.wantSaid("build/dangling is not copied")
}

func TestNewStartsFromTheRightCommit(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	f := newFixture(t, localProject, withRemote, `
		git -C proj tag v1; git -C proj worktree add -q ../wt; commit wt a wt; git -C wt push -q origin HEAD:release HEAD:theirs
		commit proj a pushed; git -C proj push -q; commit proj a local
		git clone -q --depth 1 "file://$WORK/origin.git" shallow`)
	yes := true
	for i, c := range []struct {
		dir, base  string
		agents     *bool
		want, said string
	}{
		{dir: "proj", want: "a: pushed", said: "main has 1 unpushed commit"},
		{dir: "proj", agents: &yes, want: "a: local"},
		{dir: "proj", base: "main", want: "a: local"},
		{dir: "proj", base: "v1", want: "first"},
		{dir: "wt", base: "HEAD", want: "a: wt"},
		{dir: "shallow", want: "a: pushed"},
		{dir: "shallow", base: "origin/release", want: "a: wt"},
		{dir: "shallow", base: "release", want: "a: wt"},
	} {
		r := f.open(c.dir)
		r.Policy.Land.Agents = c.agents
		f.said.Reset()
		made, err := r.New(fmt.Sprint("n", i), Base{c.base, f.Path(c.dir)})
		if err != nil || (c.said == "") != (f.said.Len() == 0) {
			t.Fatalf("%+v: %v, and it said %q", c, err, f.said)
		}
		f.wantSaid(c.said)
		f.want("cd "+made.Path+"; git log -1 --format=%s; ! git config branch."+made.Branch+".merge", c.want)
	}
	if _, err := f.open("shallow").New("theirs", Base{}); err != nil {
		t.Fatal(err)
	}
	f.want("cd shallow-theirs; commit . a more; git push -q; git -C ../origin.git log -1 --format=%s theirs", "a: more")

	r := f.open("proj")
	for _, c := range [][3]string{{"x", "absent", "names no commit"}, {"x", "--all", "names no commit"}, {"theirs", "v1", "exists, so it cannot start"}} {
		_, err := r.New(c[0], Base{Revision: c[1]})
		f.wantError(err, c[2])
		f.sh("test ! -e proj-" + c[0])
	}
}

func TestNewInTheNestedLayoutLeavesThePrimaryClean(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	f := newFixture(t, localProject, "rm -r proj/.git/info")
	r := f.open("proj")
	r.Policy.WorktreeLayout = policy.Nested
	for _, name := range []string{"a", "b"} {
		if _, err := r.New(name, Base{}); err != nil {
			t.Fatal(err)
		}
	}
	f.want("cd proj; ls .claude/worktrees; git status -s; cat .git/info/exclude", "a\nb\n/.claude/worktrees/")
}

func TestNewWithAFilterWhoseKeyIsInTheGitDir(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for name, key := range map[string]string{"git-crypt": "git-crypt/keys/default", "other": "secret.key"} {
		f := newFixture(t, localProject, `cd proj; mkdir -p .git/git-crypt/keys; touch .git/`+key+`
			filter='git config --list >/dev/null && test -f "$(git rev-parse --git-dir)/`+key+`" && tr a-z n-za-m'
			git config filter.`+name+`.smudge "$filter"; git config filter.`+name+`.clean "$filter"; git config filter.`+name+`.required true
			commit . .gitattributes 'secret filter=`+name+`'; commit . secret plain
			printf '#!/bin/sh\ntouch $WORK/hooked' >.git/hooks/post-checkout; chmod +x .git/hooks/post-checkout`)
		r := f.open("proj")
		if _, err := r.New("task", Base{}); err != nil {
			t.Fatal(err)
		}
		f.want("test -f hooked; cd proj-task; cat secret; git show HEAD:secret; touch secret; git status -s; test ! -e $(git rev-parse --git-dir)/config", "plain\ncynva")

		if err := os.Remove(f.Path("proj/.git/" + key)); err != nil {
			t.Fatal(err)
		}
		_, err := r.New("locked", Base{})
		f.wantError(err, "cannot make the worktree")
		f.want("test ! -e proj-locked; git -C proj branch --list locked", "")
	}
}
