package effects

import (
	"os"
	"slices"
	"strings"
	"testing"

	"ccx/internal/agent"
	"ccx/internal/e2e/testenv"
	"ccx/internal/git/repo"
	"ccx/internal/sys/text"
)

// toolbox is a primary with a few source files, and a worktree beside it.
type toolbox struct{ testenv.Sandbox }

func newToolbox(t *testing.T) toolbox {
	t.Helper()
	s := testenv.New(t)
	s.Sh(t, testenv.Project+"mkdir scratch proj/src; cd proj; touch package.json src/a.go src/a.ts src/a.py src/a.csproj; cp -r src ../wt")
	return toolbox{s}
}

func (s toolbox) analyse(dir, script string, dialect text.Dialect) Analysis {
	setting := Setting{Env: s.Env, Clones: repo.Clones{{CommonDir: s.Path("proj/.git"), Primary: s.Path("proj")}}}
	return Of(agent.Call{Origin: agent.Shell, Script: agent.Script{Text: script, Dialect: dialect}}, s.Path(dir), setting)
}

// inPrimary lists what a script may do to the primary: the path of each write, the kind of any other effect, and "unchecked".
func (s toolbox) inPrimary(dir, script string, dialect text.Dialect) string {
	analysis := s.analyse(dir, script, dialect)
	var all []string
	for _, e := range analysis.Effects {
		switch {
		case e.Kind == Launch || e.Kind == Mention || e.Kind == Stash:
		case e.Path == "":
			all = append(all, "unchecked")
		case e.Checkout.Root != s.Path("proj"):
		case e.Kind != Write:
			all = append(all, string(e.Kind))
		case e.Tree:
			all = append(all, strings.TrimPrefix(s.Relative(e.Shown()), "proj/")+"+")
		default:
			all = append(all, strings.TrimPrefix(s.Relative(e.Shown()), "proj/"))
		}
	}
	if analysis.Unchecked != nil {
		all = append(all, "unchecked")
	}
	return strings.Join(all, " ")
}

// pair is a command that changes the primary, what it does there, and a harmless command much like it.
type pair struct{ command, want, twin string }

func (s toolbox) check(t *testing.T, dialect text.Dialect, pairs []pair) {
	t.Helper()
	for _, p := range pairs {
		if got := s.inPrimary("proj", p.command, dialect); got != p.want {
			t.Errorf("%s: got %q, want %q", p.command, got, p.want)
		}
		if got := s.inPrimary("proj", p.twin, dialect); got != "" {
			t.Errorf("%s: got %q, want nothing", p.twin, got)
		}
		if got := s.inPrimary("wt", p.command, dialect); got != "" {
			t.Errorf("%s, in a worktree: got %q, want nothing", p.command, got)
		}
	}
}

func TestWhatToolsWrite(t *testing.T) {
	t.Parallel()
	s := newToolbox(t)
	defer s.Watch(t)()
	data, err := os.ReadFile("testdata/tools.txt")
	if err != nil {
		t.Fatal(err)
	}
	var pairs []pair
	for line := range strings.SplitSeq(string(data), "\n") {
		if line != "" && line[0] != '#' {
			fields := strings.Split(line, " ¦ ")
			pairs = append(pairs, pair{fields[0], fields[1], fields[2]})
		}
	}
	s.check(t, text.Sh, pairs)
	s.check(t, text.PowerShell, []pair{
		{`npx prettier --write .\src`, "src/*+", `npx prettier --check .\src`},
		{`& .\node_modules\.bin\eslint.cmd --fix src\a.ts`, "src/a.ts", `& .\node_modules\.bin\eslint.cmd src\a.ts`},
		{`npm.cmd install -D zod`, "package.json", `npm.cmd install --prefix ..\wt zod`},
		{`npm --prefix .\src install zod`, "src/package.json", `npm install`},
		{`py -3 -m black src`, "src/*+", `py -3 -m black ..\wt`},
		{`uv run ruff format .\src\a.py`, "src/a.py", `uv run ruff format ..\wt\src\a.py`},
		{`.\gradlew.bat spotlessApply`, "*+", `.\gradlew.bat spotlessCheck`},
		{`Set-Location src; dotnet format`, "src/*+", `Set-Location ..\wt; dotnet format`},
		{`Get-ChildItem src -Filter *.go | ForEach-Object { gofmt.exe -w $_.FullName }`, "src/a.go", `gofmt.exe -l src`},
		{`cmd /c "cargo fmt"`, "*+", `cmd /c "cargo fmt -- --check"`},
		{`.\setup.ps1; Set-Location new; Set-Content a x`, "new/a", `Get-Date; Set-Location new && Set-Content a x`},
		{`rtk git stash`, "discard", `Write-Host git stash; Write-Warning git stash; Get-Help git stash; Select-String git stash`},
	})
}

func TestAProgramIsALaunchWhateverIsPredicted(t *testing.T) {
	t.Parallel()
	s := newToolbox(t)
	for _, script := range []string{
		"gofmt -w . app.go", "npm install zod", "npm run fix", "uv add x", "npx prettier -w src", "go mod tidy", "rtk git log",
		"ruby fix.rb", "ls | xargs fixer", "find . -exec fixer {} +",
	} {
		if got := describe(s.Sandbox, s.analyse("wt", script, text.Sh)); got != "launch wt" {
			t.Errorf("%s, in a worktree: got %q", script, got)
		}
		if !slices.ContainsFunc(s.analyse("proj", script, text.Sh).Effects, func(e Effect) bool { return e.Kind == Launch }) {
			t.Errorf("%s, in the primary: no launch", script)
		}
	}
}

func TestGitBehindAnUnknownProgram(t *testing.T) {
	t.Parallel()
	newToolbox(t).check(t, text.Sh, []pair{
		{`rtk git commit -m x`, "commit", `rtk git log -3`},
		{`rtk git -C src switch feature`, "switch", `rtk git -C ../wt switch feature`},
		{`rtk proxy /usr/bin/git stash`, "discard", `rtk grep git stash`},
		{`op run --env-file=package.json -- git stash`, "discard", `op run -- ssh host git stash`},
		{`aws-vault exec prod -- git commit`, "commit", `aws-vault exec prod -- docker exec app git commit`},
		{`infisical run --env dev -- git reset --hard`, "discard", `infisical run -- echo git reset --hard`},
		{`nix develop -c git commit`, "commit", `nix search git commit`},
		{`retry -t 3 git checkout feature`, "switch", `retry -t 3 'git checkout feature' --dry-run`},
		{`./scripts/with-env.sh git stash`, "discard", `./scripts/in-folder.sh ../wt git stash`},
		{`devbox run git stash`, "discard", `devbox add git stash`},
		{`runner --cwd src git stash`, "discard", `runner --cwd=../wt git stash; runner "$WHERE" git stash`},
		{`proxychains4 -q git merge feature`, "commit", `remote dev@host git merge feature`},
		{`sudo rtk git clean -fd`, "discard", `sudo apt-get install -y git rebase; brew install git svn`},
		{`rtk torsocks git stash`, "discard", `tldr git stash; man git stash; gh copilot explain git stash`},
		{`pixi run git stash`, "discard", `npm run git stash; cargo run -- git stash; go run . git stash`},
		{`pnpm -C src exec git stash`, "discard", `pnpm -C ../wt exec git stash`},
		{`wrap git commit`, "commit", `python3 hook.py git commit; node cli.js git commit; pytest -k git commit; make git commit`},
		{`wrap git clone ../origin.git`, "origin/*", `jj git clone ../origin.git; chezmoi git commit; pass git commit`},
		{`wrap -- git stash`, "discard", `kubectl exec pod -- git stash; podman run image git stash; vagrant ssh -- git stash`},
		{`wrap git stash`, "discard", `wrap git worktree add -b new ../new && cd ../new && git stash`},
	})
}

func TestANewFolderMayBeAWorktree(t *testing.T) {
	t.Parallel()
	s := newToolbox(t)
	s.Sh(t, "git -C proj worktree add -q -b nested trees/one")
	for script, want := range map[string]string{
		`./setup.sh && cd new && git commit`:                  "unchecked",
		`./setup.sh && cd trees/two && touch a`:               "unchecked",
		`./setup.sh && cd .claude/worktrees/two && touch a`:   "unchecked",
		`./new-worktree.sh && cd new && touch a`:              "unchecked",
		`make worktree NAME=new && cd new && touch a`:         "unchecked",
		`ln -s "$ELSEWHERE" new && cd new && touch a`:         "new unchecked",
		`./setup.sh; cd ../new; git commit`:                   "",
		`cat setup.sh; cd ../new; git commit`:                 "commit",
		`./setup.sh; rm -r ../scratch; cd ../scratch; git am`: "commit",
	} {
		if got := s.inPrimary("proj", script, text.Sh); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}
