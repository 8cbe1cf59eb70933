package sequence

import (
	"slices"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/team"
)

var adr = policy.Sequence{Dir: "adr", Pad: 2, IndexFile: "index.md", IndexRowPattern: `^- (\d+)`}

// project has record 01 on main, and stands on a branch. Its scripts can call `record NAME`.
func project(t *testing.T, script string) (testenv.Sandbox, Sequence) {
	t.Helper()
	s := testenv.New(t)
	s.Sh(t, `record() { mkdir -p adr; echo "about $1" >"adr/$1.md"; echo "- $1" >>index.md; }
		git init -q --template= proj; cd proj; record 01-first; git add .; git commit -qm first; git switch -qc topic
		`+script)
	sequence, err := compile("adr", adr)
	if err != nil {
		t.Fatal(err)
	}
	return s, sequence
}

func TestAFaultySequenceIsNamed(t *testing.T) {
	t.Parallel()
	for want, c := range map[string]policy.Sequence{
		"pad must be":                {Dir: "adr", Pad: 19},
		"must lie in the repository": {Dir: "a/../../adr"},
		"has no group":               {FilePattern: `\d+`},
		"indexRowPattern: ":          {Dir: "adr", IndexFile: "index.md", IndexRowPattern: "("},
	} {
		_, err := All(policy.Policy{Sequences: map[string]policy.Sequence{"adr": c}})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), `"adr"`) {
			t.Errorf("%+v: got %v, want %q", c, err, want)
		}
	}
}

func TestCheck(t *testing.T) {
	t.Parallel()
	for script, want := range map[string][]Problem{
		"record 02-next":                       nil,
		"echo x >adr/README.md":                nil,
		"git mv adr/01-first.md adr/01-new.md": nil,
		"echo other >adr/01-again.md":          {reused},
		"record 02-a; echo other >adr/02-b.md": {duplicate, duplicate},
		"echo x >adr/02-next.md":               {unindexed},
		"echo '- 01' >>index.md":               {duplicateRow},
		"record 09-far":                        {unallocated},
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			s, sequence := project(t, script+"; git add .")
			faults, err := sequence.Check(Change{
				Git: git.In(s.Path("proj"), s.Env), Parent: "HEAD", Trunks: func() []string { return []string{"main"} },
				Owner: func(_ string, n team.Number) string { return map[team.Number]string{9: "is not yours"}[n] },
			})
			var got []Problem
			for _, fault := range faults {
				got = append(got, fault.Problem)
			}
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("got %+v (%v), want %v", faults, err, want)
			}
		})
	}
}

func TestFloor(t *testing.T) {
	t.Parallel()
	const commit = "; git add .; git commit -qm more"
	for script, want := range map[string]team.Number{
		"echo x >adr/notes-77.md":                                    1,
		"echo x >adr/03-untracked.md":                                3,
		"echo '- 04' >>index.md" + commit + "; git switch -q main":   4,
		"echo x >adr/05-a.md" + commit + "; git switch -q main":      5,
		"echo x >adr/06-a.md" + commit + "; rm adr/06-a.md" + commit: 6,
		"git worktree add -q ../wt; echo x >../wt/adr/07-a.md":       7,
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			s, sequence := project(t, script)
			clone, err := repo.Open(s.Path("proj"), s.Env)
			if err != nil {
				t.Fatal(err)
			}
			if got, err := sequence.Floor(clone, s.Env); got != want || err != nil {
				t.Errorf("got %d (%v), want %d", got, err, want)
			}
		})
	}
}
