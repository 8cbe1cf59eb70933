package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/text"
)

var (
	differentialSeed = flag.Uint64("seed", 1, "of the commands that TestGateAgreesWithBash composes")
	differentialRuns = flag.Int("runs", 120, "how many commands TestGateAgreesWithBash composes")
)

// reality runs commands for real in the estate, and puts it back after each.
type reality struct {
	testenv.Sandbox
	before string
}

const (
	estateFolders = `proj proj-task proj-dirty other scratch origin.git`
	primaryNow    = `cd proj; git status --porcelain=v2 --branch --untracked-files=all; git diff`
)

func newReality(t *testing.T) reality {
	t.Helper()
	testenv.Slow(t)
	s := estate(t)
	return reality{s, s.Sh(t, `rm -f */.git/hooks/*.sample; tar cf saved.tar home `+estateFolders+`; `+primaryNow)}
}

func (r reality) changesPrimary(t *testing.T, dir, program string, args ...string) bool {
	t.Helper()
	r.Exec(r.Path(dir), nil, program, args...)
	return r.Sh(t, `(`+primaryNow+`); rm -rf `+estateFolders+`; tar xf saved.tar `+estateFolders) != r.before
}

// composer makes commands in which everything is knowable, and whose one verb changes whichever checkout it runs in.
type composer struct{ *rand.Rand }

func (c composer) pick(choices ...string) string { return choices[c.IntN(len(choices))] }

// folder never leads out of the estate, wherever it starts.
func (c composer) folder() string {
	return c.pick("../proj", "../proj", "../link", "../proj-task", "../other", "../scratch", "../pr?j", "src", "src/..", "tmp/wt-1", "tmp/wt-gone",
		"build", "nowhere", `"$WORK/proj"`, `$WORK/proj/src`, `$WORK/proj-task`, `~/../link/docs`, `"$(pwd)"`, `"$(dirname "$WORK/proj/x")"`)
}

func (c composer) verb() string {
	git := c.pick("git", "git", "/usr/bin/env git", `"git" --no-pager`, "git -C "+c.folder(), "git -c a.b=c")
	return c.pick(
		git+" "+c.pick("switch -q feature", "checkout -qb new", "checkout --det", "co feature", "branch -m renamed", "commit --allow-empty -m x",
			"merge feature", "cherry-pick feature", "reset --har", "stash", "clean -fd :/", "restore :/", "wipe"),
		git+" "+c.pick("status", "log -1", "stash list", "clean -nd", "commit --dry-run", "branch other", "checkout -h", "switch main", "merge --abort"),
		c.pick("tee new.txt </dev/null", "touch new.txt", "touch new.log", "cp $WORK/scratch/fix.patch .", "ln -s x link.txt", "sed -i s/e/x/ $WORK/proj/README.md",
			"cat $WORK/proj/README.md", "echo x >new.txt", "echo git stash", "rm -f notes.txt", "rm -rf docs"),
	)
}

func (c composer) wrapped() string {
	return c.pick("", "", "", "command ", "env A=1 ", "timeout 9 ", "nice -n 1 ", "time ", "env -C "+c.folder()+" ", "echo | xargs ") + c.verb()
}

func (c composer) command(depth int) string {
	if depth == 0 {
		return c.wrapped()
	}
	inner, folder := c.command(depth-1), c.folder()
	return strings.NewReplacer("@", "{ "+inner+"\n}", "QUOTED", text.POSIX(inner), "DIR", folder, "NAME", fmt.Sprint("n", depth)).Replace(c.pick(
		"cd DIR; @", "cd DIR && @", "cd DIR || @", "cd DIR || exit; @", "(cd DIR); @", "(cd DIR && @)", "{ cd DIR; }; @", "cd DIR | cat; @", "@; cd DIR",
		"cd DIR && cd -; @", "pushd DIR; @", "pushd DIR && popd; @", "if cd DIR; then @; fi", "if [ -d DIR ]; then :; else @; fi", "! cd DIR && @",
		"NAME=DIR; cd $NAME; @", "for NAME in DIR; do cd $NAME; done; @", `NAME() { cd "$1"; }; NAME DIR; @`, "NAME() @; :", "NAME() @; NAME",
		"NAME=$(cd DIR; pwd); cd $NAME; @", "echo DIR | while read NAME; do cd $NAME; @; done", "case DIR in *proj*) @;; esac", "set -e; cd DIR; @",
		"false && @", "true || @", "NAME=$(@)", "@ | cat", "bash -c QUOTED", "eval QUOTED", "echo QUOTED | bash", "bash <<<QUOTED", ": QUOTED",
		"bash <<'NAME'\n@\nNAME\n:", "cat <<'NAME'\n@\nNAME\n:", `find DIR -maxdepth 0 -exec bash -c 'cd "$0" && eval "$1"' {} QUOTED \;`,
	))
}

// TestGateAgreesWithBash runs composed commands for real. The gate must refuse exactly those that change the primary.
func TestGateAgreesWithBash(t *testing.T) {
	t.Parallel()
	r, c, refusals := newReality(t), composer{rand.New(rand.NewPCG(*differentialSeed, 0))}, 0
	for range *differentialRuns {
		dir, command := c.pick("proj", "proj", "proj-task", "proj/tmp/wt-1"), c.command(c.IntN(4))
		verdict, err := r.Call(r.Path(dir), "Bash", map[string]string{"command": command})
		changed := r.changesPrimary(t, dir, "bash", "-c", command)
		if outcome := outcomeOf(t, verdict, err); outcome == "notice" || changed != (outcome != "pass") {
			t.Errorf("in %s: %s\nchanged the primary: %t, but got %.200s", dir, command, changed, verdict)
		}
		if changed {
			refusals++
		}
	}
	if t.Logf("%d of %d commands changed the primary", refusals, *differentialRuns); refusals == 0 {
		t.Fail()
	}
}
