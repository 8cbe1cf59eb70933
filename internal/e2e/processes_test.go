package e2e

import (
	"strings"
	"testing"
)

func TestTheNumberOfGitProcessesDoesNotGrowWithCommitsOrFiles(t *testing.T) {
	t.Parallel()
	for name, work := range growingWork {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			count := func(size string) int {
				s := installed(t)
				s.With("N="+size).Sh(t, "cd proj; "+work.script)
				if r := s.With("GIT_TRACE="+s.Path("trace")).Exec(s.Path("proj"), nil, work.command[0], work.command[1:]...); r.Exit != 0 {
					t.Fatal(r)
				}
				return strings.Count(s.Sh(t, "test ! -e many; cat trace"), "built-in: git")
			}
			if few, many := count("2"), count("60"); few != many {
				t.Errorf("%d processes for 2, and %d for 60", few, many)
			}
		})
	}
}
