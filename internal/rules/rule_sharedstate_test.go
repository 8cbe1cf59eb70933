package rules

import (
	"slices"
	"strings"
	"testing"

	"ccx/internal/agent"
)

const stashIn = `stash() { echo "$1 $2" >>$1/app.go; git -C $1 stash -q; }`

func TestAStashEntryBelongsToTheCheckoutThatMadeIt(t *testing.T) {
	t.Parallel()
	expectIn(t, stashIn, map[string]situation{
		"theirs alone, and nothing to save": {"stash busy; touch wt/untracked", "wt", calls{
			sharedRefused: `git stash pop
				git stash drop -q stash@{0}
				git stash pop --index 0
				git stash clear
				git stash branch topic
				git stash; git stash pop
				git stash && make test && git stash pop
				git stash push -u -m x -- app.go && git stash pop
				git stash -u; git stash pop; git stash pop
				git reflog delete refs/stash@{0}
				git reflog expire --expire=now --all
				git update-ref -d refs/stash`,
			allowed: `git stash list; git stash show -p; git stash apply; git stash apply stash@{0}
				git stash -u && make test && git stash pop
				git stash -u && git stash pop && git stash -u && git stash pop
				git stash -u; git stash pop || git stash drop stash@{5}
				git stash pop stash@{1}
				git stash pop 0123456789abcdef
				git stash store "$(git stash create)"; git stash drop
				git -C ../other stash pop`,
			sharedUnsure: `git stash pop "$WHICH"
				make generate; git stash; git stash pop
				echo x >>app.go; git stash; git stash pop
				git diff --quiet || { git stash; saved=1; }; make; [ -n "$saved" ] && git stash pop`,
		}},
		"theirs alone, with changes here": {"stash busy; echo x >>wt/app.go", "wt", calls{
			allowed: `git stash && make test && git stash pop
				git status && git stash push -m wip && git rebase main; git stash pop stash@{0}
				git stash && git -C ../proj log -1 && git stash drop`,
			sharedRefused: `git stash; git stash pop stash@{1}
				git stash; git stash clear`,
			sharedUnsure: `git commit -am x; git stash; git stash pop
				git stash; git stash pop || git stash drop`,
		}},
		"theirs on top of ours": {"stash wt; stash busy", "wt", calls{
			allowed:       "git stash pop stash@{1}\ngit stash drop 1",
			sharedRefused: "git stash pop\ngit stash clear\ngit stash drop 1; git stash drop",
		}},
		"no entry":   {"", "wt", calls{allowed: "git stash pop\ngit stash clear"}},
		"ours alone": {"stash wt 1; stash wt 2", "wt", calls{allowed: "git stash pop\ngit stash clear\ngit stash drop \"$WHICH\""}},
		"ours, from before a switch and a rename": {
			"stash busy; stash wt; git -C wt branch -m renamed; git -C wt switch -qc next", "wt",
			calls{allowed: "git stash pop", sharedRefused: "git stash pop 1"},
		},
		"theirs, on a branch that was ours long ago": {
			"GIT_COMMITTER_DATE='2001-01-01 00:00' git -C wt switch -qc next; git -C busy switch -q task; stash busy", "wt",
			calls{sharedRefused: "git stash pop"},
		},
		"ours, made while detached":   {"git -C wt switch -qd; stash wt; git -C wt switch -q task", "wt", calls{allowed: "git stash pop"}},
		"theirs, made while detached": {"git -C busy switch -qd; stash busy", "wt", calls{sharedRefused: "git stash pop"}},
		"both detached at one commit": {"git -C busy switch -qd; git -C wt switch -qd; stash busy", "wt", calls{sharedUnsure: "git stash pop"}},
	})
}

func TestAStashRefusalNamesTheRightEntry(t *testing.T) {
	t.Parallel()
	s := newScene(t, stashIn+"; stash wt 1; stash busy; stash wt 2; stash busy")
	for command, want := range map[string]string{
		"git stash pop":   "git stash pop 'stash@{1}'",
		"git stash clear": "git stash drop 'stash@{3}' && git stash drop 'stash@{1}'",
	} {
		if got := s.judge("wt", run(command)); strings.ReplaceAll(advice(got), `"`, "'") != want || !strings.Contains(got.Why, s.Path("busy")) {
			t.Errorf("%s: got %s: %s", command, got.Why, advice(got))
		}
	}
}

// offline makes origin a remote that only the clone's copies of its refs tell anything about.
const offline = "git -C proj remote set-url origin https://host.invalid/team/proj.git"

const commitIn = `commit() { echo "$1 $2" >"$1/$1$2.txt"; git -C $1 add .; git -C $1 commit -qm "$1 $2"; }`

func TestAPeersBranchIsNotOverwritten(t *testing.T) {
	t.Parallel()
	want := calls{
		sharedRefused: `git push -f origin HEAD:busy
			git push origin +task:refs/heads/busy
			git push --force-with-lease origin HEAD:busy
			git push origin :busy
			git push -d origin busy
			git branch -D busy`,
		allowed: `git push -f origin task
			git commit --amend -m x && git push --force-with-lease
			git push origin HEAD:busy
			git push -f origin busy
			git push -fn origin HEAD:busy
			git push -f origin HEAD:feature`,
	}
	expectIn(t, commitIn+"; commit busy; commit wt; git -C wt push -qu origin task busy feature", map[string]situation{
		"a remote on this machine": {"", "wt", want},
		"a remote elsewhere":       {offline, "wt", want},
		"under another name":       {"git -C busy push -qu origin busy:review", "wt", calls{sharedRefused: "git push -f origin HEAD:review"}},
		"stacked on ours":          {"git -C busy branch -qu origin/task", "wt", calls{allowed: "git commit --amend -m x; git push -f origin task"}},
	})
}

func TestTheOnlyRefToUnmergedWorkStays(t *testing.T) {
	t.Parallel()
	expectIn(t, commitIn+"; commit wt 1; commit wt 2; git -C wt switch -qc next main", map[string]situation{
		"unmerged": {"", "wt", calls{
			sharedRefused: `git branch -D task
				git branch --delete --force feature task
				git update-ref -d refs/heads/task
				echo 'delete refs/heads/task' | git update-ref --stdin
				git switch feature && git branch -df task`,
			allowed: "git branch -d task\ngit branch -D feature missing\ngit branch -m task other",
			sharedUnsure: `git merge task && git branch -D task
				git push origin task && git branch -D task
				gh pr merge task --squash && git branch -D task
				git branch -D "$WHICH"`,
		}},
		"squashed":           {"git -C proj merge -q --squash task; git -C proj commit -qm squash; commit proj", "wt", calls{allowed: "git branch -D task"}},
		"rebased":            {"commit proj; git -C proj cherry-pick main..task", "wt", calls{allowed: "git branch -D task"}},
		"squashed into ours": {"git -C wt merge -q --squash task; git -C wt commit -qm squash", "wt", calls{allowed: "git branch -D task"}},
		"tagged": {"git -C wt tag v1 task", "wt", calls{
			allowed: "git branch -D task\ngit tag -d v1", sharedRefused: "git branch -D task; git tag -d v1",
		}},
		"pushed": {"git -C wt push -q origin task", "wt", calls{
			allowed:       "git branch -D task\ngit push origin --delete task",
			sharedRefused: "git branch -D task && git push origin --delete task\ngit push origin :task && git branch -D task",
		}},
	})
}

func TestPruneForgetsOnlyWhatIsGone(t *testing.T) {
	t.Parallel()
	const prune = "git worktree prune"
	expectIn(t, "", map[string]situation{
		"all are there": {"", "proj", calls{
			allowed:       prune + "\nrm -rf ../wt && " + prune + "\nmv ../wt ../moved; git worktree repair ../moved; " + prune,
			sharedRefused: "mv ../wt ../other/ && " + prune,
		}},
		"deleted": {"rm -r wt", "proj", calls{allowed: prune}},
		"renamed": {"mv wt moved", "proj", calls{sharedRefused: prune, allowed: prune + " --dry-run\n" + prune + " -nv"}},
		"with staged work": {"echo x >>wt/app.go; git -C wt add .; mv wt other/wt", "proj", calls{
			sharedRefused: prune + "\n" + prune + " --expire now",
			sharedUnsure:  prune + " --expire 1.month.ago",
			allowed:       "git worktree lock ../wt && " + prune + "\ngit worktree remove ../wt && " + prune,
		}},
		"with a detached commit": {"git -C wt switch -qd; git -C wt commit -q --allow-empty -m x; rm -r wt", "proj", calls{sharedRefused: prune}},
		"on a missing disk":      {"git -C proj worktree add -q ../disk/far; mv disk other/disk", "proj", calls{sharedRefused: prune}},
		"locked":                 {"git -C proj worktree lock ../wt; mv wt moved", "proj", calls{allowed: prune}},
	})
}

func TestPruneKeepsAWorktreeWithASession(t *testing.T) {
	t.Parallel()
	s := newScene(t, "")
	s.Sh(t, "mv busy other/busy")
	s.expect(t, "proj", calls{sharedRefused: "git worktree prune"})
}

func TestPruneRemembersWhatAnEarlierCallDeleted(t *testing.T) {
	t.Parallel()
	s := newScene(t, "git -C proj worktree add -q ../trees/one")
	session := s.session("proj", agent.Event{Moment: agent.BeforeCall, Call: run("rm -rf ../trees")})
	session.Effects, _ = session.Judge()
	rule, _ := Find(SharedState)
	steps := rule.Speak(session)[0].Steps
	s.Sh(t, "rm -rf trees")
	s.expect(t, "proj", calls{sharedRefused: "git worktree prune"})
	steps[0].(SetMark).Mark.Set(s.Host.Now())
	s.expect(t, "proj", calls{allowed: "git worktree prune"})
}

func TestAWorktreeWithTheOnlyCopyOfSomethingStays(t *testing.T) {
	t.Parallel()
	const removals = "git worktree remove ../wt\ngit worktree remove --force wt\nrm -rf ../wt"
	const submodule = `git config --global protocol.file.allow always; git init -q lib; git -C lib commit -q --allow-empty -m lib
		git -C wt submodule add -q "$PWD/lib"; git -C wt commit -qm lib; `
	expectIn(t, `printf '.env\nnode_modules\n' >proj/.git/info/exclude`, map[string]situation{
		"an ignored file": {"echo secret >wt/.env; echo other >proj/.env", "proj", calls{
			sharedRefused: removals,
			allowed:       "rm ../wt/.env && git worktree remove ../wt\ngit worktree move ../wt ../moved\nrm -rf ../wt/build",
			sharedUnsure:  "cp ../wt/.env ../other && rm -rf ../wt\ngit -C ../wt clean -fdX; git worktree remove ../wt",
		}},
		"from inside":        {"mkdir wt/build; echo rows >wt/build/db", "wt", calls{sharedRefused: "git worktree remove ."}},
		"the primary's copy": {"echo secret | tee wt/.env >proj/.env", "proj", calls{allowed: removals}},
		"what can be rebuilt": {`mkdir -p wt/node_modules/x wt/build/cache; echo x | tee wt/node_modules/x/y >wt/build/cache/y; ln -s ../proj/.env wt/.env
			echo 'Signature: 8a477f597d28d172789f06886806bc55' >wt/build/cache/CACHEDIR.TAG`, "proj", calls{allowed: removals}},
		"build output": {`printf 'dist\n.venv\n*.tsbuildinfo\n' >>proj/.git/info/exclude; cd wt; mkdir dist .venv build
			echo x | tee dist/app.js .venv/pyvenv.cfg build/app.o >app.tsbuildinfo`, "proj", calls{allowed: removals}},
		"an inner repository": {"git init -q wt/node_modules/patched", "proj", calls{sharedRefused: removals}},
		"a detached commit":   {"git -C wt switch -qd; echo x >>wt/app.go; git -C wt commit -qam x", "proj", calls{sharedRefused: removals}},
		"a submodule":         {submodule, "proj", calls{allowed: removals}},
		"a submodule's commit": {submodule + "git -C wt/lib commit -q --allow-empty -m only; git -C wt commit -qam bump", "proj", calls{
			sharedRefused: removals, sharedUnsure: "git -C ../wt/lib push origin HEAD:kept && git worktree remove -f ../wt",
		}},
	})
}

func TestOrdinaryCallsInAWorktreeStartNoGit(t *testing.T) {
	t.Parallel()
	s := newScene(t, `mkdir spy; printf '#!/bin/sh\n: >"%s/started"\n' "$PWD" >spy/git; chmod +x spy/git`)
	s.Host.Env = s.With("PATH=" + s.Path("spy")).Env
	s.Guards.Rules = slices.DeleteFunc(s.Guards.Rules, func(id ID) bool { return id == Collision }) // which asks about the peer's worktree
	defer s.Watch(t)()
	s.expect(t, "wt", calls{allowed: `git stash; git stash list; git stash apply; git pull --rebase --autostash; git branch -d feature; git tag v1
		git worktree prune; git submodule update --force; rm -rf build; git commit -m x; git -C ../other push`})
}
