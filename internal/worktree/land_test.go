package worktree

import (
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/hint"
)

// toLand is a script that adds the worktree wt to localProject. It has two commits, and the trunk has moved on by one.
const toLand = localProject + `
git -C proj worktree add -q -b task ../wt
commit wt a 1; commit wt b 1
commit proj other 1
`

// withCheck is a script that sets land.check, in a policy that git does not track.
func withCheck(check string) string {
	return "cat >proj/ccx.config.json <<'END'\n" + `{"land": {"check": "` + check + `"}}` + "\nEND\n"
}

func (f fixture) land(options LandOptions) (Landed, error) {
	return f.open("wt").Land(f.checkout("wt"), options)
}

// subjects is a script that prints the trunk's history on one line.
const subjects = `all=$(git -C proj log --topo-order --format=%s main | tr '\n' ,); echo "${all%,}"`

func TestLand(t *testing.T) {
	t.Parallel()
	const landed = "b: 1,a: 1,other: 1,first"
	for name, c := range map[string]struct {
		quick         bool
		script        string
		squash, agent bool
		history       string
		said          string
		then          string // a script that must succeed afterwards
	}{
		"rebases, checks and fast-forwards": {
			quick: true, agent: true, script: withCheck(`test -f other && test -f b && test $CCX_WORKTREE_SLOT = 1 && touch report`), history: landed,
			then: `test -f proj/b; test -z "$(git -C proj status -suno)"; test $(git -C wt rev-parse HEAD) = $(git -C proj rev-parse main)`,
		},
		"nothing to land":                          {script: `git -C wt reset -q --hard main~` + "\n" + withCheck("false"), history: "other: 1,first"},
		"the trunk has the work already":           {script: `git -C proj cherry-pick task~ task`, history: landed},
		"the trunk has the work to squash already": {script: `git -C proj cherry-pick task~ task`, squash: true, history: landed},
		"a detached worktree":                      {script: `git -C wt switch -q --detach`, history: landed},
		"other work in the primary stays": {
			script:  `echo edit >>proj/app.go; echo new >proj/staged; git -C proj add staged; echo x >proj/loose; git -C proj status -s >before`,
			history: landed, then: `git -C proj status -s | cmp - before; test -z "$(git -C proj stash list)"`,
		},
		"the primary is in a rebase of another branch": {
			script: `git -C proj switch -qc side; GIT_SEQUENCE_EDITOR='sed -i 1ibreak' git -C proj rebase -qi HEAD~`, history: landed, then: `test ! -e proj/a`,
		},
		"the trunk is in another worktree": {
			script: `git -C proj switch -qc side; git -C proj worktree add -q ../trunk main`, history: landed,
			then: `test ! -e proj/a; test -f trunk/a; test -z "$(git -C trunk status -s)"`,
		},
		"a bare clone": {
			script: `rm -rf wt; mv proj old; git clone -q --bare old proj; git -C proj worktree add -q ../wt task`, history: landed,
		},
		"a folder becomes a file": {
			script: `mkdir proj/d; commit proj d/x 1; git -C wt rebase -q main; git -C wt rm -q d/x; commit wt d 2`, history: "d: 2,b: 1,a: 1,d/x: 1,other: 1,first",
		},
		"the user's settings change nothing": {
			script: `cd wt; git branch stacked HEAD~; git commit -q --allow-empty --cleanup=verbatim -m 'fixup! a: 1' -m '#1'
				for key in rebase.autoSquash rebase.updateRefs rebase.autoStash merge.autoStash; do git config $key true; done
				git config merge.ff false; git config branch.main.mergeOptions '--squash -s ours'; git config commit.cleanup strip; git rev-parse stacked >../before`,
			history: "fixup! a: 1," + landed, then: `git -C wt rev-parse stacked | cmp - before; test "$(git -C proj log -1 --format=%b)" = '#1'`,
		},
		"a person commits on the trunk during the check": {
			script:  withCheck(`test -f late || { cd $CCX_PRIMARY_ROOT; touch late; git add late; git commit -qm late; }`),
			history: "b: 1,a: 1,late,other: 1,first", said: "main has moved",
		},
		"a plain merge is flattened": {script: `git -C wt merge -q --no-edit main`, history: landed},
		"a merge with changes of its own is kept": {
			script: `git -C wt merge -q --no-commit main; commit wt merged 1; commit proj last 1`, said: "merge commits are kept",
			history: "Merge main,last: 1,merged: 1,other: 1,b: 1,a: 1,first", then: `test -f proj/merged`,
		},
		"squash": {
			squash: true, script: `git -C wt commit -q --allow-empty -m 'fixup! a: 1'
				printf '#!/bin/sh\nprintf "\\nChange-Id: 1\\n" >>"$1"' >proj/.git/hooks/commit-msg; chmod +x proj/.git/hooks/commit-msg`,
			history: "a: 1,other: 1,first",
			then:    `test -f proj/b; test "$(git -C proj log -1 --format=%b | xargs)" = 'b: 1 Change-Id: 1'; git -C proj log --glob=refs/ccx/landed | grep -q fixup`,
		},
		"squash does not meet a conflict that the branch has undone": {
			squash: true, script: `commit wt other 2; git -C wt rm -q other; git -C wt commit -qm undo`, history: "a: 1,other: 1,first",
		},
		"the local trunk is behind the remote": {
			script: withRemote + `git -C proj reset -q --hard main~`, squash: true, history: "a: 1,other: 1,first", said: "main is behind origin/main",
		},
		"the local trunk has diverged": {
			script: withRemote + `git -C proj reset -q --hard main~; commit proj own 1`, history: "b: 1,a: 1,own: 1,first", said: "have diverged",
		},
		"the policy lets an agent land beside a remote": {
			agent: true, script: withRemote + `echo '{"land": {"agents": true}}' >proj/ccx.config.json`, history: landed,
			then: `test $(git -C proj rev-parse origin/main) = $(git -C proj rev-parse main~2)`,
		},
		"a person may change the policy": {script: `commit wt ccx.config.json {}`, history: "ccx.config.json: {}," + landed},
		"an agent may change a file of the policy's name elsewhere": {
			agent: true, script: `mkdir wt/docs; commit wt docs/ccx.config.json {}`, history: "docs/ccx.config.json: {}," + landed,
		},
	} {
		t.Run(name, func(t *testing.T) {
			if !c.quick {
				testenv.Slow(t)
			}
			t.Parallel()
			f := newFixture(t, toLand, c.script)
			if c.agent {
				f = f.asAgent()
			}
			got, err := f.land(LandOptions{Squash: c.squash})
			if err != nil {
				t.Fatal(hint.Format(err))
			}
			f.want(subjects, c.history)
			f.want("git -C proj rev-parse main", got.To)
			f.wantSaid(c.said)
			f.sh(c.then)
		})
	}
}

// withRemote is a script that pushes the trunk of proj to a new remote.
const withRemote = `git init -q --bare origin.git; git -C proj remote add origin ../origin.git; git -C proj push -qu origin main
`

func TestLandRefuses(t *testing.T) {
	t.Parallel()
	const (
		linkedPolicy = `mkdir proj/conf; commit proj conf/real.json {}; ln -s conf proj/via; ln -s via/real.json proj/ccx.config.json
			git -C proj add .; git -C proj commit -qm policy; git -C wt rebase -q main; `
		hook = `hook() { printf '#!/bin/sh\n%s\n' "$2" >proj/.git/hooks/$1; chmod +x proj/.git/hooks/$1; }; hook `
	)
	for name, c := range map[string]struct {
		quick         bool
		script        string
		squash, agent bool
		rebased       bool // the worktree may be left on top of the trunk
		words         string
	}{
		"a conflict": {quick: true, script: `commit proj b 2`, words: "conflicts with main in b|rebase main"},
		"a conflict that rerere knows": {
			script: `commit proj b 2; cd wt; git config rerere.enabled true; git config rerere.autoUpdate true
				git merge main || :; echo 3 >b; git commit -qam x; git reset -q --hard HEAD~`, words: "conflicts with main in b",
		},
		"a conflict in a squash":                {squash: true, script: `commit proj b 2`, words: "conflicts with main in b|merge main"},
		"a failed check":                        {script: withCheck("exit 3"), rebased: true, words: "land.check failed: exit status 3|refs/ccx/landed/task-"},
		"a check that edits a file":             {script: withCheck("echo 2 >a"), rebased: true, words: "a changed during the check"},
		"a check that commits":                  {script: withCheck("git commit -qm x --allow-empty"), rebased: true, words: "HEAD moved"},
		"a branch's own policy":                 {script: withCheck("false") + `commit wt ccx.config.json {}; git -C proj add .; git -C proj commit -qm policy; git -C wt merge -q -X ours --no-edit main`, rebased: true, words: "land.check failed"},
		"an edit in the worktree":               {script: `echo 2 >wt/a; git -C wt config rebase.autoStash true`, words: "uncommitted work, in a"},
		"a file that was not added":             {script: `touch wt/new`, words: "uncommitted work, in new"},
		"a hidden edit":                         {script: `git -C wt update-index --assume-unchanged app.go; echo 2 >wt/app.go`, words: "hides, in app.go"},
		"a merge in the worktree":               {script: `git -C wt merge -q --no-commit main`, words: "a merge is in progress"},
		"an ignored file that the trunk tracks": {script: `mkdir proj/build wt/build; commit proj build/x 1; echo mine >wt/build/x`, words: "would overwrite build/x"},
		"an ignored file that the branch once tracked": {
			script: `mkdir wt/build; commit wt build/x 1; git -C wt rm -q --cached build/x; git -C wt commit -qm untrack; echo mine >wt/build/x`, words: "would overwrite build/x",
		},
		"a hook that refuses the rebase": {script: hook + `pre-rebase 'echo not today >&2; exit 1'`, words: "not today"},
		"a hook that refuses the squash": {squash: true, script: hook + `commit-msg 'echo bad subject; exit 1'`, words: "bad subject"},
		"a hook that refuses to move the trunk": {
			script: hook + `reference-transaction '! grep -q refs/heads/main'`, rebased: true, words: "aborted by",
		},
		"work in the primary": {
			script: `commit wt app.go 2; commit wt .gitignore build/x; mkdir wt/build wt/dir; commit wt build/x 1; commit wt dir/y 1
				cd proj; git config merge.autoStash true; echo 3 >app.go; rm .gitignore; echo build >>.git/info/exclude
				echo mine >a; mkdir b build; echo mine | tee b/inner build/x dir; cd ..` + "\n" + withCheck("touch $CCX_PRIMARY_ROOT/checked"),
			rebased: true, words: "is in the way, in .gitignore, a, app.go, b/inner, build/x, dir",
		},
		"a merge on the trunk":  {script: `git -C proj merge -q --no-commit --no-ff task~`, rebased: true, words: "a merge is in progress on main"},
		"a rebase of the trunk": {script: `GIT_SEQUENCE_EDITOR='sed -i 1ibreak' git -C proj rebase -qi HEAD~`, rebased: true, words: "in progress on main"},
		"a bisect of the trunk": {script: `commit proj c 1; git -C proj bisect start main main~2`, rebased: true, words: "a bisect is in progress on main"},
		"no shared history":     {script: `git -C wt switch -q --orphan lone; commit wt x 1`, words: "shares no history"},
		"the remote's commits on a trunk that has diverged": {
			script: withRemote + `git -C wt rebase -q main; git -C proj reset -q --hard main~; commit proj own 1`, words: "has commits of origin/main",
		},
		"an agent beside a remote":          {agent: true, script: withRemote, words: "only a person|wt push -u origin task"},
		"an agent against the policy":       {agent: true, script: `echo '{"land": {"agents": false}}' >proj/ccx.config.json`, words: "ask the user|worktree land"},
		"an agent's new policy":             {agent: true, rebased: true, script: `commit wt ccx.config.json {}`, words: "change to the policy"},
		"an agent's policy in capitals":     {agent: true, rebased: true, script: `commit wt CCX.Config.json {}`, words: "change to the policy"},
		"an agent's folder for the policy":  {agent: true, rebased: true, script: `mkdir wt/ccx.config.json; commit wt ccx.config.json/x 1`, words: "change to the policy"},
		"an agent's policy in a merge":      {agent: true, rebased: true, script: `git -C wt merge -q --no-commit main; commit wt ccx.config.json {}`, words: "change to the policy"},
		"an agent's rename of the policy":   {agent: true, script: linkedPolicy + `git -C wt mv ccx.config.json old; git -C wt commit -qm mv`, words: "change to the policy"},
		"an agent's edit behind a symlink":  {agent: true, script: linkedPolicy + `commit wt conf/real.json '{ }'`, words: "changes conf/real.json"},
		"an agent's new symlink on the way": {agent: true, script: linkedPolicy + `ln -sfn docs wt/via; git -C wt commit -qam via`, words: "changes via"},
	} {
		t.Run(name, func(t *testing.T) {
			if !c.quick {
				testenv.Slow(t)
			}
			t.Parallel()
			f := newFixture(t, toLand, c.script)
			state := func(dir string) string {
				return f.sh(`cd ` + dir + `; git rev-parse main HEAD; git status -sb --ignored; git stash list; grep -r --exclude=.git --exclude-dir=.git '' . | sort`)
			}
			primary, worktree, tip := state("proj"), state("wt"), f.sh("git -C wt rev-parse HEAD")
			if c.agent {
				f = f.asAgent()
			}
			_, err := f.land(LandOptions{Squash: c.squash})
			f.wantError(err, strings.Split(c.words, "|")...)
			if after := state("proj"); after != primary {
				t.Errorf("the primary was\n%s\nand is\n%s", primary, after)
			}
			if after := state("wt"); after != worktree && !c.rebased {
				t.Errorf("the worktree was\n%s\nand is\n%s", worktree, after)
			}
			f.sh("git -C proj for-each-ref --contains " + tip + " | grep -q .")
		})
	}
}

func TestLandDoesNotBringBackWhatLeftTheTrunk(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	f := newFixture(t, toLand, withCheck(`! test -f other || git -C \"$CCX_PRIMARY_ROOT\" reset -q --hard HEAD~`))
	_, err := f.land(LandOptions{})
	f.wantError(err, "main was rewritten")
	_, advice, _ := strings.Cut(hint.Of(err), ": ")
	f.sh(advice)
	if _, err := f.land(LandOptions{}); err != nil {
		t.Fatal(err)
	}
	f.want(subjects, "b: 1,a: 1,first")
}

func TestLandWithSubmodules(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	f := newFixture(t, localProject, withSubmodule, withCheck("test $(cat lib/l) != 1"))
	for _, name := range []string{"early", "late"} {
		if _, err := f.open("proj").New(name, Base{}); err != nil {
			t.Fatal(err)
		}
	}
	f.sh(`commit proj-early/lib l 2; git -C proj-early commit -qam lib; commit proj-late a 1`)
	for _, name := range []string{"proj-early", "proj-late"} {
		if _, err := f.open(name).Land(f.checkout(name), LandOptions{}); err != nil {
			t.Fatal(err)
		}
	}
	// The commit was never pushed, and outlives the worktree that made it.
	f.want(`rm -rf proj-* proj/.git/worktrees; cd proj; cat lib/l; git -C lib gc -q --prune=now; git submodule update -q --no-fetch; cat lib/l`, "1\n2")
}
