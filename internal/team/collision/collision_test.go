package collision

import (
	"strings"
	"testing"

	"ccx/internal/agent/sessions"
	"ccx/internal/e2e/testenv"
	"ccx/internal/git/repo"
	"ccx/internal/store/home"
)

func TestWhoElseHasChangedAFile(t *testing.T) {
	t.Parallel()
	const project = `git init -q --template= proj; mkdir proj/src; echo one >proj/src/a; echo '*.log' >proj/.gitignore
		git -C proj add .; git -C proj commit -qm first; git -C proj worktree add -q ../wt
		`
	for name, c := range map[string]struct {
		script, path string
		live         bool
		want         string
	}{
		"nobody":                       {":", "src/a", true, ""},
		"an edit":                      {"echo two >wt/src/a", "src/a", true, "src/a"},
		"a deletion":                   {"rm wt/src/a", "src/a", true, "src/a"},
		"a new file":                   {"echo two >wt/src/b", "src/b", true, "src/b"},
		"an ignored file":              {"echo two >wt/a.log", "a.log", true, ""},
		"both sides":                   {"echo two >wt/src/a; echo three >proj/src/a", "src/a", true, "src/a mine"},
		"a file in the folder":         {"echo two >wt/src/a", "src", true, "src/a"},
		"a commit that is ahead":       {"echo two >wt/src/a; git -C wt commit -qam two", "src/a", true, "src/a committed"},
		"a worktree that is behind":    {"echo two >proj/src/a; git -C proj commit -qam two", "src/a", true, ""},
		"an edit, with nobody there":   {"echo other >wt/src/a", "src/a", false, "src/a"},
		"ignored, with nobody there":   {"echo two >wt/a.log", "a.log", false, ""},
		"only mine, with nobody there": {"echo other >proj/src/a", "src/a", false, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := testenv.New(t)
			s.Sh(t, project+c.script)
			if c.live {
				if err := s.Register("peer", s.Path("wt")); err != nil {
					t.Fatal(err)
				}
			}
			clone, err := repo.Open(s.Path("proj"), s.Env)
			if err != nil {
				t.Fatal(err)
			}
			roster := sessions.Registry{Env: s.Env, Home: home.Dir(s.Path("ccx"))}.Read()
			found, err := Search{Clone: clone, Own: clone.Main(), Env: s.Env, Roster: roster, Deserted: true, Names: []string{c.path}}.Ready().For(c.path)
			var got []string
			for _, rival := range found.Rivals {
				got = append(got, rival.File)
				if rival.Committed {
					got = append(got, "committed")
				}
				if rival.Root != s.Path("wt") || rival.Live() != c.live {
					t.Errorf("the rival is %+v", rival)
				}
			}
			if found.Mine {
				got = append(got, "mine")
			}
			if err != nil || strings.Join(got, " ") != c.want {
				t.Errorf("got %q (%v), want %q", got, err, c.want)
			}
		})
	}
}
