package rules

import (
	"strings"
	"testing"
)

func TestAPullInThePrimaryOnlyFastForwards(t *testing.T) {
	t.Parallel()
	const (
		safe    = "git pull\ngit pull origin main\ngit pull --ff-only\ngit -c pull.rebase=true pull --ff-only\n"
		joins   = "git pull --rebase\ngit pull -r origin main\ngit pull --no-rebase\ngit pull --ff\ngit -c pull.rebase=false pull\n"
		commits = "git pull --no-ff\ngit pull --squash\n"
		stashes = "git pull --autostash\ngit pull --ff-only --autostash\ngit -c rebase.autoStash=true pull --rebase\n"
		local   = "git -C proj commit -q --allow-empty -m local; "
	)
	expectIn(t, "", map[string]situation{
		"level":          {"", "proj", calls{allowed: safe + joins + stashes, commitRefused: commits}},
		"with changes":   {"echo x >>proj/app.go", "proj", calls{allowed: safe + joins, commitRefused: stashes}},
		"with a commit":  {local, "proj", calls{allowed: safe, commitRefused: joins + commits}},
		"with both":      {local + "echo x >>proj/app.go", "proj", calls{allowed: "git pull --rebase", commitRefused: "git pull --no-rebase"}},
		"set to rebase":  {local + "git config --global pull.rebase true", "proj", calls{commitRefused: "git pull", allowed: "git pull --ff-only"}},
		"set to ff only": {local + "git config --global pull.ff only", "proj", calls{allowed: "git pull", commitRefused: "git pull --rebase"}},
		"in a worktree":  {"git -C wt commit -q --allow-empty -m x; echo x >>wt/app.go", "wt", calls{allowed: joins + commits + stashes}},
	})
}

func TestSubmoduleEditsInThePrimaryStay(t *testing.T) {
	t.Parallel()
	const discards = `git submodule update --force
		git submodule update --init -f lib
		git submodule foreach --recursive git reset --hard
		git submodule -q foreach 'git checkout -- . && git clean -fd'
	`
	expectIn(t, `git config --global protocol.file.allow always; git init -q lib; echo x >lib/file; git -C lib add .; git -C lib commit -qm lib
		git -C proj submodule add -q "$PWD/lib"; git -C proj commit -qm lib`, map[string]situation{
		"clean": {"", "proj", calls{allowed: strings.TrimSpace(discards)}},
		"edited": {"echo y >proj/lib/file", "proj", calls{
			discardRefused: strings.TrimSpace(discards),
			allowed:        "git submodule update --init\ngit submodule foreach git status\ngit submodule update -f app.go",
		}},
	})
}
