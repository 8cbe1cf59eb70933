package rules

import "testing"

func TestTheGateJudgesWhereAPushGoes(t *testing.T) {
	t.Parallel()
	named := calls{
		pushRefused: `git push origin HEAD:main
			git push origin task:refs/heads/main
			git push origin task +@:heads/main
			git push origin :main
			git push --delete origin main
			git push -f origin 'refs/heads/ta*:refs/heads/ma*' 'refs/heads/task*:refs/heads/main*'
			git push "$(git config remote.origin.url)x" x; git push origin HEAD~0:main
			git -c push.default=upstream -c branch.task.remote=origin -c branch.task.merge=refs/heads/main push
			git -c remote.origin.push=HEAD:main push
			git config remote.origin.push refs/heads/task:refs/heads/main && git push origin task
			git switch -c new origin/main && git commit -m x && git -c push.default=upstream push
			git checkout --ignore-other-worktrees main && git merge task && git push
			git subtree push --prefix docs origin main`,
		allowed: `git push
			git push -u origin HEAD
			git commit -m x && git push --all
			git push --mirror
			git push origin main
			git push origin task:master task:main-2 task:refs/tags/main --tags
			git push --dry-run origin HEAD:main
			git switch -c new && git commit -m x && git push -u origin HEAD
			git switch -c new origin/main && git commit -m x && git push
			git checkout app.go && git push origin HEAD
			git switch -c new && git push -f origin "$(git branch --show-current)"
			git worktree add ../new -b new && cd ../new && git push -u origin HEAD
			git push origin "HEAD:backup-$(date +%s)"
			git -C ../other push origin HEAD:main`,
		pushUnsure: `git push origin "HEAD:$WHERE"
			git switch - && git push origin HEAD
			make release && git push origin main`,
	}
	ahead := calls{
		pushRefused: "git push origin main\ngit push --all\ngit push --mirror\ngit push origin :\ngit -C ../proj push\ngit -c push.default=matching push",
		allowed:     "git push\ngit push origin 'refs/heads/*' ^refs/heads/main\ngit -C ../proj -c push.default=nothing push",
	}
	expectIn(t, commitIn+"; commit wt", map[string]situation{
		"a remote on this machine": {"", "wt", named},
		"a remote elsewhere":       {offline, "wt", named},
		"main is ahead":            {"commit proj; " + offline, "wt", ahead},
		"main is behind": {"commit proj; git -C proj push -q; git -C proj reset -q --hard HEAD~", "wt", calls{
			pushRefused: "git push origin feature:main\ngit push origin main\ngit push --all --force", allowed: "git push --all",
			bypassRefused: "git push --no-verify origin HEAD:main",
		}},
		"by path": {"git init -q --bare empty.git", "wt", calls{
			pushRefused: "git push ../origin.git HEAD:main\ngit push ../origin HEAD:main", allowed: "git push ../empty.git HEAD:main",
		}},
		"by URL": {offline, "wt", calls{
			pushRefused: "git push git@host.invalid:team/proj HEAD:main",
			pushUnsure:  "git push https://host.invalid/fork HEAD:main", allowed: "git push https://host.invalid/fork task",
		}},
		"tracking main": {"git -C wt branch -qu origin/main; git config --global push.default upstream", "wt", calls{
			pushRefused: "git push\ngit push origin task", allowed: "git push origin HEAD\ngit -c push.default=simple push",
		}},
		"a fork": {"commit proj; git init -q --bare fork.git; git -C proj remote add fork ../fork.git; git -C proj config remote.pushDefault fork", "proj", calls{
			allowed: "git push", pushRefused: "git -c branch.main.pushRemote=origin push\ngit push --repo origin",
		}},
		"the remote's default branch": {"git -C proj push -q origin main:trunk; git -C proj remote set-head origin trunk", "wt", calls{
			pushRefused: "git push origin HEAD:trunk\ngit push ../origin.git HEAD:trunk\ngit push --prune origin 'refs/heads/*'",
		}},
		"by policy": {`git -C proj push -q origin main:release/1; echo '{"protectedRefs": ["release/*"]}' >proj/ccx.config.json`, "wt", calls{
			pushRefused: "git push origin HEAD:release/1", allowed: "git push origin HEAD:main HEAD:release/2",
		}},
	})
}

func TestTheHookManagersOffSwitches(t *testing.T) {
	t.Parallel()
	s := newScene(t, "touch wt/.pre-commit-config.yaml")
	s.expect(t, "wt", calls{
		bypassRefused: `HUSKY=0 git commit -m x
			export HUSKY=0; npm ci; git merge feature
			env LEFTHOOK=false git commit -m x
			LEFTHOOK_EXCLUDE=lint git commit -m x
			SKIP=ruff git commit -m x
			SKIP_SIMPLE_GIT_HOOKS=1 git commit -m x
			OVERCOMMIT_DISABLE=1 git rebase main
			npx husky@8 uninstall
			pnpm lefthook uninstall
			python3 -m pre_commit uninstall
			uvx pre-commit install -f
			./node_modules/.bin/lefthook install -f
			lefthook install --reset-hooks-path
			uv run pre-commit uninstall -t pre-push
			pre-commit install --overwrite
			bundle exec overcommit --uninstall
			echo 'export HUSKY=0' >>~/.huskyrc`,
		allowed: `HUSKY=0 npm ci && git commit -m x
			export HUSKY=0; git status
			HUSKY=2 LEFTHOOK=1 OVERCOMMIT_DISABLE=0 git commit -m x
			SKIP=ruff pre-commit validate-config
			npx husky; lefthook install; pre-commit install -t pre-push; overcommit --install; lefthook uninstall --help
			cd ../other && HUSKY=0 git commit -m x && lefthook uninstall
			echo 'export PATH=/opt/bin:$PATH' >>~/.huskyrc`,
	})
	s.Sh(t, "rm wt/.pre-commit-config.yaml")
	s.expect(t, "wt", calls{allowed: "SKIP=slow git commit -m x"})
}
