package e2e

import (
	"slices"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
)

// completions has lines whose last word has just one completion, in the repository that completable makes.
var completions = map[string]string{
	"ccx doc":                            "doctor",
	"ccx worktree resc":                  "rescue",
	"ccx install --dry":                  "--dry-run",
	"ccx install --refresh --enable bla": "blanket-stage",
	"ccx install --disable=pus":          "--disable=push",
	"ccx log --decision unch":            "unchecked",
	"ccx explain --tool Pow":             "PowerShell",
	"ccx worktree land ta":               "task",
	"ccx worktree new x --layout n":      "nested",
	"ccx worktree new x --base fe":       "feature",
	"ccx worktree remove ta":             "task",
	"ccx worktree remove --force fix/":   "fix/$(pwd)",
	"ccx send --repo ../other ":          "elsewhere",
	"ccx claim release ":                 "42",
	"ccx alloc ":                         "adr",
	"ccx verify --repo ../ori":           "../origin.git",
}

func completable(t *testing.T) testenv.Sandbox {
	t.Helper()
	s := newSandbox(t)
	s.Sh(t, testenv.Project+`git clone -q proj other; git -C other worktree add -q ../elsewhere; cd proj
		git worktree add -q -b 'fix/$(pwd)' ../fix; ccx claim take 42; echo '{"sequences": {"adr": {}}}' >ccx.config.json`)
	return s
}

func TestCandidates(t *testing.T) {
	t.Parallel()
	s := completable(t)
	defer s.Watch(t)()
	ask := func(line string) (words []string) {
		args := strings.Split(line, " ")
		args[0], args[len(args)-1] = "__complete", ":"+args[len(args)-1]
		r := s.Exec(s.Path("proj"), nil, "ccx", args...)
		if r.Exit != 0 || r.Stderr != "" {
			t.Errorf("%s: %s", line, r)
		}
		for answer := range strings.Lines(r.Stdout) {
			words = append(words, strings.Fields(answer)[0])
		}
		return words
	}
	for line, want := range completions {
		if strings.HasPrefix(want, "../") {
			want = ":files"
		}
		if got := ask(line); !slices.Equal(got, []string{want}) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
	if got := ask("ccx install --disable push,cla"); !slices.Equal(got, []string{"push,claim"}) {
		t.Errorf("after a comma: %q", got)
	}
	for _, line := range []string{"ccx nonsense ", "ccx uninstall -- ", "ccx worktree remove task ", "ccx send --repo /nowhere ", "ccx install --reason "} {
		if got := ask(line); len(got) > 0 {
			t.Errorf("%s: got %q, want nothing", line, got)
		}
	}
}
