package worktree

import (
	"errors"
	"testing"

	"ccx/internal/e2e/testenv"
)

func TestTrunk(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.Project, `cd proj
		git remote add fork ../fork.git
		git config branch.feature.remote fork`)
	r := f.open("proj")
	for named, want := range map[string]trunk{
		"":                         {"main", "origin"},
		"auto":                     {"main", "origin"},
		"release/1":                {"release/1", "origin"},
		"fork/main":                {"main", "fork"},
		"refs/remotes/fork/stable": {"stable", "fork"},
		"feature":                  {"feature", "fork"},
	} {
		r.Policy.Trunk = named
		if got, err := r.trunk(); got != want || err != nil {
			t.Errorf("with the policy's trunk %q: got %+v, %v; want %+v", named, got, err, want)
		}
	}

	r.Policy.Trunk = ""
	for _, step := range []struct {
		script string
		want   trunk
	}{
		{"git update-ref refs/remotes/origin/dev HEAD; git remote set-head origin dev", trunk{"dev", "origin"}},
		{"git update-ref -d refs/remotes/origin/dev", trunk{"main", "origin"}},
		{"git remote remove origin; git remote remove fork; git branch -m master", trunk{"master", ""}},
		{"git branch -m other", trunk{}},
	} {
		f.sh("cd proj; " + step.script)
		if got, err := r.trunk(); got != step.want || errors.Is(err, errNoTrunk) != (step.want == trunk{}) {
			t.Errorf("after %s: got %+v, %v; want %+v", step.script, got, err, step.want)
		}
	}
}
