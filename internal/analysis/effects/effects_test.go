package effects

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"ccx/internal/agent"
	"ccx/internal/e2e/testenv"
	"ccx/internal/git/repo"
	"ccx/internal/sys/text"
)

// describe lists each effect as "KIND PATH in CHECKOUT", relative to the sandbox. A * stands for what is unknown.
func describe(s testenv.Sandbox, analysis Analysis) string {
	var all []string
	for _, e := range analysis.Effects {
		effect := fmt.Sprint(e.Kind, " ", cmp.Or(e.Shown(), "*"))
		if root := e.Checkout.Root; root != "" && root != e.Path {
			effect += " in " + filepath.Base(root)
		}
		all = append(all, s.Relative(effect))
	}
	if analysis.Unchecked != nil {
		all = append(all, "unchecked")
	}
	return strings.Join(all, "; ")
}

func TestEffectsOfACall(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	s.Sh(t, testenv.Project+"mkdir scratch; ln -s proj link; git -C proj config alias.sw switch")
	defer s.Watch(t)()
	setting := Setting{Env: s.Env, Clones: repo.Clones{{CommonDir: s.Path("proj/.git"), Primary: s.Path("proj")}}}
	bash := func(script string) agent.Call {
		return agent.Call{Origin: agent.Shell, Script: agent.Script{Text: script}}
	}
	pwsh := func(script string) agent.Call {
		return agent.Call{Origin: agent.Shell, Script: agent.Script{Text: script, Dialect: text.PowerShell}}
	}
	for _, c := range []struct {
		dir  string
		call agent.Call
		want string
	}{
		// What a git command does
		{"proj", bash(`git status; git log -3; git stash list; git clean -n; git switch --help`), ""},
		{"proj", bash(`git checkout feature`), "switch proj"},
		{"proj", bash(`git checkout main`), ""},
		{"proj", bash(`git checkout app.go`), "restore proj/app.go in proj"},
		{"proj", bash(`git reset --hard`), "discard proj"},
		{"proj", bash(`git branch -m other`), "rename proj"},
		{"proj", bash(`git sw feature`), "switch proj"},
		{"proj", bash(`gh pr checkout 1`), "switch proj"},
		{"wt", bash(`git commit -am x`), "commit wt; stage-all wt"},
		{"wt", bash(`git push --no-verify`), "bypass wt; push wt"},
		{"wt", bash(`git stash pop; git branch -D feature; git branch -d feature`), "discard wt; stash wt; delete-ref wt"},
		{"proj", bash(`git worktree prune; rm -r ../wt; git worktree prune`), "remove wt; prune-worktree wt"},
		{"wt", bash(`git config core.hooksPath x; git config core.hooksPath`), "bypass wt"},
		{"proj", bash(`git worktree remove wt`), "remove-worktree wt"},

		// Where it does it
		{"wt", bash(`git -C ../link reset --hard`), "discard proj"},
		{"wt", bash(`git update-ref refs/heads/main HEAD`), "discard proj"},
		{"wt", bash(`cd "$(git rev-parse --git-common-dir)/.." && git reset --hard`), "discard proj"},
		{"wt", bash(`cd "$(git worktree list --porcelain | sed -n '1s/^worktree //p')" && git reset --hard`), "discard proj"},
		{"wt", bash(`cd "$(printf '\n../proj\n../wt\n' | head -2 | tail -1)" && git reset --hard`), "discard proj"},
		{"proj", bash(`git worktree add ../new -b new; cd ../new; git reset --hard`), "discard new"},
		{"proj", bash(`git worktree add ../new -b feature; cd ../new; git reset --hard`), "discard proj"},
		{"proj", bash(`cd "$UNSET" && git reset --hard`), "discard *"},

		// Files
		{"wt", bash(`echo x >../link/new.txt 2>/dev/null`), "write proj/new.txt in proj"},
		{"wt", bash(`mv app.go ../scratch`), "move wt/app.go in wt; write scratch/app.go"},
		{"proj", bash(`rm *.go`), "remove proj/app.go in proj"},
		{"proj", bash(`sed s/a/b/ app.go; sed -i s/a/b/ app.go`), "write proj/app.go in proj"},
		{"proj", bash(`git ls-files -z | xargs -0 rm`), "remove proj/* in proj"},
		{"proj", bash(`git ls-files | sort | xargs rm`), "remove *"},
		{"wt", pwsh(`Set-Location ..\proj; Remove-Item app.go; git reset --hard`), "remove proj/app.go in proj; discard proj"},

		// What cannot be followed
		{"proj", bash(`git "$UNSET"`), "launch proj; unchecked"},
		{"proj", bash(`git switch 'feature`), "launch proj; unchecked"},
		{"proj", bash(`echo 'unclosed`), "launch proj; unchecked"},
		{"wt", bash(`python3 -c "open('../proj/a', 'w')"`), "launch wt; mention proj"},
		{"wt", bash(`make -C../proj`), "launch wt; mention proj"},
		{"wt", bash(`docker run -v ` + s.Path("proj") + `:/src image`), "launch wt; mention proj"},
		{"wt", bash(`tool file://` + s.Path("proj/a")), "launch wt; mention proj"},
		{"wt", bash(`python3 -c "open('../wt/a', 'w')"`), "launch wt"},
		{"wt", bash(`cat ../proj/app.go`), ""},

		// Other tools
		{"wt", agent.Call{Origin: agent.FileTool, Edits: []agent.Edit{{Path: "../link/app.go"}}}, "write proj/app.go in proj"},
		{"proj", agent.Call{Origin: agent.Subagent, Dispatch: agent.Dispatch{Shares: true}}, "dispatch proj"},
		{"proj", agent.Call{Origin: agent.Subagent}, ""},
	} {
		if got := describe(s, Of(c.call, s.Path(c.dir), setting)); got != c.want {
			t.Errorf("in %s: %s\ngot  %q\nwant %q", c.dir, cmp.Or(c.call.Script.Text, string(c.call.Origin)), got, c.want)
		}
	}
}
