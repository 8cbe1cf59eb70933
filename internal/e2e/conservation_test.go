package e2e

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/disk"
)

var (
	seeds     = flag.Uint64("seeds", 8, "how many repositories TestNothingIsLost generates")
	firstSeed = flag.Uint64("first-seed", 0, "the seed that TestNothingIsLost starts with")
)

// generator starts each generated script. Every file that put writes has its own content, and commit notes each commit's id.
const generator = `n=0
put() { mkdir -p "$(dirname "./$1")"; rm -rf "./$1"; echo "content $((n += 1))" >"./$1"; }
commit() { git add -A; git commit -q --allow-empty -m "commit $((n += 1))"; git rev-parse HEAD >>$WORK/ids; }
git config --global protocol.file.allow always
git init -q lib; cd lib; put lib.c; commit; cd ..
git init -q proj; cd proj; printf '%s\n' build/ node_modules/ '*.env' >.gitignore
for f in a b 'c d' dir/e dir/f; do put "$f"; done; commit; put a; commit
`

// A feature is something that a checkout can have. The script runs in that checkout.
type feature struct {
	dirty  bool // git status shows it, or an operation is in progress
	script string
}

var features = []feature{
	{false, `put secret.env; chmod 600 secret.env; put build/db; put "build/$(printf 'bad\377\nname')" 2>/dev/null || :`},
	{false, `put build/unreadable; chmod 0 build/unreadable; put build/shut/inside; chmod 0 build/shut`},
	{false, `put build/fixed/file; chmod 500 build/fixed; ln -s nowhere build/link; mkfifo build/pipe; mkdir build/empty`},
	{false, `put node_modules/pkg/disposable; put build/cache/disposable; echo Signature: 8a477f597d28d172789f06886806bc55 >build/cache/CACHEDIR.TAG`},
	{false, `git clone -q ../lib node_modules/fork; cd node_modules/fork; put x; commit; git reset -q --hard HEAD~; cd ../..`},
	{false, `git clone -q --bare ../lib build/bare.git`},
	{false, `put marked; commit; git update-ref refs/worktree/mark HEAD; git reset -q --hard HEAD~`},
	{false, `git update-index --assume-unchanged b; git update-index --skip-worktree dir/f`},
	{false, `if test -e sub/.git; then cd sub; put new.c; commit; git checkout -q HEAD~; cd ..; fi`},
	{true, `put a; git add a; put a`},
	{true, `put new/deep/file; chmod 700 new; chmod 755 new/deep/file; ln -sf a link`},
	{true, `put intended; git add -N intended; put gone; git add gone; rm gone`},
	{true, `git rm -q --cached 'c d'; echo 'c d' >>.gitignore; put 'c d'`},
	{true, `rm -f dir/e; put dir/e/below`},
	{true, `git update-index --assume-unchanged b; put b`},
	{true, `test $((n % 2)) = 0 || { put private; chmod 0 private; }; put shut/inside; chmod 0 shut`},
	{true, `if test -e sub/.git; then cd sub; put work.c; commit; cd ..; fi`},
}

// endings come after the features, since they leave an operation in progress or HEAD detached.
var endings = []string{
	`git checkout -q --detach; git commit -q --allow-empty -m adrift; git rev-parse HEAD >>$WORK/ids`,
	`git checkout -q --detach; git commit -q --allow-empty -m later; git rev-parse HEAD >>$WORK/ids
	GIT_SEQUENCE_EDITOR='sh -c "echo break | cat - \$0 >\$0.new; mv \$0.new \$0"' git rebase -qi --autostash HEAD~ || :`,
	`git bisect start`,
	`git merge --no-commit --no-ff $(git commit-tree -p HEAD -m side HEAD^{tree}) || :`,
}

// A scene is the state that a command needs. The features are added in its checkout.
type scene struct {
	checkout, script, command string
	takesDirt                 bool
	moments                   int // a little more than the command has for the killSwitch
}

const (
	addWorktree = `git worktree add -q -b task ../wt; cd ../wt; git submodule -q update --init; `
	reshape     = `put a; put added; chmod +x added; rm -r dir/e; commit; `
	asSession   = `CLAUDECODE=1 CLAUDE_CODE_SESSION_ID=s `
)

var scenes = []scene{
	{"wt", addWorktree + reshape, `ccx worktree remove wt --force`, true, 44},
	{"wt", addWorktree + reshape, `ccx worktree remove wt`, false, 28},
	{"wt", addWorktree + reshape + `git -C ../proj merge -q --squash task; git -C ../proj commit -qm squashed`, `ccx worktree prune --apply --idle 0`, false, 56},
	{"proj", ``, `ccx worktree rescue saved`, true, 48},
	{"proj", `put stray; put a; commit; git tag stray; put wanted; commit`, `ccx worktree rescue saved --commit stray`, true, 84},
	{"proj", `git switch -qc other; ` + reshape + `git rm -qf --ignore-unmatch sub; rm -rf sub; put sub/file; commit
		git switch -q main; git submodule -q update --init; git branch -qM main old; git branch -qM other main`, `ccx worktree restore`, false, 26},
	{"proj", `ccx install --repo . >/dev/null; ` + asSession + `git switch -qc other; ` + reshape,
		`echo '{"hook_event_name":"SessionStart","source":"startup","session_id":"new","cwd":"'$PWD'"}' | ccx hook session-start`, false, 32},
	{"wt", addWorktree + reshape + `put more; commit; (cd ../proj; put theirs; commit; echo mine >>b)`, `ccx worktree land wt $OPTION`, false, 76},
}

// state prints all that git knows of each checkout, and of each repository inside one.
const state = `cd $WORK/proj; git for-each-ref refs/heads refs/tags; git worktree list --porcelain; git config --local --get-regexp '^branch' || :
for dir in $(find $WORK/proj $WORK/wt -name ccx-coord -prune -o -name .git -print 2>/dev/null | sort); do
	cd $(dirname $dir); pwd; git status --porcelain=v2 --branch -uall 2>&1; git ls-files -v --stage
	git for-each-ref refs/worktree refs/bisect; ls $(git rev-parse --git-dir) | grep -E 'rebase|BISECT|MERGE_HEAD' || :
done`

// killSwitch is a git that kills its caller before or after its call number $MOMENT. With a $DELAY, the kill lands between calls too.
const killSwitch = `rm -rf $WORK/spy; mkdir $WORK/spy; echo 0 >$WORK/spy/count; cat >$WORK/spy/git <<'END'
#!/bin/sh
tick() {
	read -r n <$WORK/spy/count; echo $((n + 1)) >$WORK/spy/count
	test "$n" = "$MOMENT" || return 0
	test "$DELAY" = 0 || { (sleep $DELAY; ! kill -9 $PPID || : >$WORK/spy/killed) >/dev/null 2>&1 & return; }
	kill -9 $PPID; : >$WORK/spy/killed; exit 1
}
case " $* " in *" rev-parse "* | *" config "* | *" rev-list "* | *" ls-files "*) exec $WORK/bin/git "$@";; esac
tick; $WORK/bin/git "$@"; status=$?; tick; exit $status
END
chmod +x $WORK/spy/git
`

// TestNothingIsLost runs each command on generated checkouts, mostly killing it, and then collects git's garbage. It kills undo too.
// Every file's content and every commit must still exist, and undo must bring back the state from before.
func TestNothingIsLost(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 16))
			scene := scenes[seed%uint64(len(scenes))]
			m := newMachine(t)
			script := generate(random, scene)
			t.Log(script)
			m.sh(script)
			files, before := m.files(), m.sh(state)

			option := []string{"", "--squash", "--remove"}[random.IntN(3)]
			command := "OPTION=" + option + "; " + scene.command
			killed := m.kill(random, command, scene.moments)
			m.collectAndCheck(files)
			if killed && random.IntN(2) == 0 {
				t.Log(m.sh("cd proj; " + command + " || :"))
				m.collectAndCheck(files)
				if list := m.sh("ccx undo --list --repo proj"); strings.Contains(list, "interrupted") && !strings.Contains(list, "selfheal") &&
					option != "--remove" {
					t.Errorf("running it again did not finish it:\n%s", list)
				}
			}

			m.kill(random, "ccx undo", 30)
			m.collectAndCheck(files)
			m.undoAll(files, before)

			if killed { // so that every seed also has the command run to its end
				t.Log(m.sh("cd proj; " + command + " || :"))
				m.collectAndCheck(files)
				m.undoAll(files, before)
			}
		})
	}
}

// undoAll runs undo until there is nothing left, and compares the result with the files and the state from before.
func (m machine) undoAll(files map[string]string, before string) {
	m.t.Helper()
	m.t.Log(m.sh(`cd proj; while ccx undo 2>../why; do cat ../why; done; grep 'nothing to undo' ../why || { cat ../why; exit 1; }`))
	m.collectAndCheck(files)
	if after := m.sh(state); after != before {
		m.t.Fatalf("undo left\n%s\nin place of\n%s", after, before)
	}
	if changes := testenv.Snapshot(files).Changes(m.files()); len(changes) > 0 {
		m.t.Fatalf("after undo, these differ: %q", changes)
	}
}

func generate(random *rand.Rand, scene scene) string {
	lines := []string{generator}
	if random.IntN(2) == 0 {
		lines = append(lines, `git submodule -q add $WORK/lib sub; commit`)
	}
	lines = append(lines, scene.script, "cd $WORK/"+scene.checkout, `put only-in-the-reflog; commit; git reset -q --hard HEAD~`)
	dirty := scene.takesDirt || random.IntN(8) == 0 // the others should refuse
	for _, f := range features {
		if (dirty || !f.dirty) && random.IntN(5) < 2 {
			lines = append(lines, f.script)
		}
	}
	if scene.checkout == "wt" { // the branch's reflog would keep the commits that only the worktree should have
		lines = append(lines, `git reflog expire --expire=all refs/heads/task`)
	}
	if ending := random.IntN(3 * len(endings)); ending == 0 || ending < len(endings) && dirty {
		lines = append(lines, endings[ending])
	}
	return strings.Join(append(lines, `git ls-files --stage | grep -v ^160000 | cut -d" " -f2 >>$WORK/ids`), "\n")
}

// machine is a sandbox whose scripts do not run as root, who could read every file.
type machine struct {
	testenv.Sandbox
	t *testing.T
}

func newMachine(t *testing.T) machine {
	t.Helper()
	s := newSandbox(t).With("GIT_EDITOR=true", "LC_ALL=C")
	t.Cleanup(func() { _ = disk.RemoveAll(s.Root) })
	s.Sh(t, `if [ "$(id -u)" = 0 ]; then cp "$(command -v ccx)" bin; chown -hR 65534 .; chmod 755 ..; fi`)
	return machine{s, t}
}

func (m machine) sh(script string) string {
	m.t.Helper()
	return m.With("SCRIPT="+script).Sh(m.t, `test "$(id -u)" != 0 || set -- setpriv --reuid=65534 --regid=65534 --clear-groups
		"$@" sh -ec "$SCRIPT" 2>&1`)
}

// kill runs a command in proj, and kills it at a random one of its first moments. It reports whether the command got that far.
func (m machine) kill(random *rand.Rand, command string, moments int) bool {
	m.t.Helper()
	moment, delay := random.IntN(moments), []string{"0", "0.002", "0.01"}[random.IntN(3)]
	// The pipe stays open until every git that the command started has ended.
	said := m.sh(fmt.Sprintf("%sexport MOMENT=%d DELAY=%s PATH=$WORK/spy:$PATH; (cd proj; %s || :) 2>&1 9>&1 | cat; cat spy/count",
		killSwitch, moment, delay, command))
	m.t.Logf("%s, to be killed %s s after moment %d:\n%s", command, delay, moment, said)
	return disk.Exists(m.Path("spy/killed"))
}

// describe is a file's mode and content, as far as the test may read that.
func describe(path string, entry fs.DirEntry) string {
	info, _ := entry.Info()
	content, _ := os.Readlink(path)
	if entry.Type().IsRegular() {
		content, _ = disk.SumFile(path)
	}
	return fmt.Sprint(info.Mode(), " ", content)
}

// files describes all that is in the checkouts, except git's own files and the folders that can be rebuilt.
func (m machine) files() map[string]string {
	all := map[string]string{}
	for _, root := range []string{"proj", "wt", "proj-saved"} {
		_ = filepath.WalkDir(m.Path(root), func(path string, entry fs.DirEntry, _ error) error {
			switch {
			case entry == nil:
			case entry.Name() == "node_modules" && !disk.Exists(filepath.Join(path, "fork")), entry.Name() == "cache",
				entry.Name() == ".git" && entry.IsDir():
				return fs.SkipDir
			case entry.Name() != ".git":
				all[path] = describe(path, entry)
			}
			return nil
		})
	}
	return all
}

// collectAndCheck has git throw away all that it can, and then looks for each file, commit and staged file anywhere on the machine.
func (m machine) collectAndCheck(files map[string]string) {
	m.t.Helper()
	lost := m.sh(`cd proj; git worktree prune; git gc -q --prune=now; git fsck --connectivity-only --no-dangling; cd ..; sort -u ids >wanted
		for objects in $(find . -type d -name objects 2>/dev/null); do
			GIT_OBJECT_DIRECTORY=$WORK/$objects git -C lib cat-file --batch-check='%(objectname)' <wanted
		done | grep -v missing | sort -u | comm -13 - wanted`)
	if lost != "" {
		m.t.Fatalf("these objects are lost:\n%s", lost)
	}
	present := map[string]bool{}
	_ = filepath.WalkDir(m.Root, func(path string, entry fs.DirEntry, _ error) error {
		if entry.Name() == "objects" || entry.Name() == "bin" {
			return fs.SkipDir
		}
		present[describe(path, entry)] = true
		return nil
	})
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if !strings.HasPrefix(files[path], "d") && !strings.Contains(path, "/objects/") && !present[files[path]] {
			m.t.Fatalf("%s is lost", path)
		}
	}
}
