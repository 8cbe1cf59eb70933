package effects

import (
	"fmt"
	"testing"

	"ccx/internal/agent"
	"ccx/internal/e2e/testenv"
	"ccx/internal/git/repo"
)

// Reading a file allocates, so this counts reads too.
func TestOtherClonesCostNothing(t *testing.T) {
	s := testenv.New(t)
	s.Sh(t, testenv.Project+"mkdir scratch")
	clones := repo.Clones{{CommonDir: s.Path("proj/.git"), Primary: s.Path("proj")}}
	for i := range 199 {
		root := s.Path(fmt.Sprint("clone-", i))
		clones = append(clones, repo.Clone{CommonDir: root + "/.git", Primary: root})
	}
	for _, command := range []string{"git commit -m x", "rm -f build/$X", "date >../proj/out-$X.log", "rm -f ../scratch/$X.log ../out-$X"} {
		call := agent.Call{Origin: agent.Shell, Script: agent.Script{Text: command}}
		allocations := func(clones repo.Clones) float64 {
			return testing.AllocsPerRun(5, func() { Of(call, s.Path("wt"), Setting{Env: s.Env, Clones: clones}) })
		}
		const noise = 20
		if one, all := allocations(clones[:1]), allocations(clones); all > one+noise {
			t.Errorf("%s allocates %.0f times with one clone and %.0f with %d", command, one, all, len(clones))
		}
	}
}
