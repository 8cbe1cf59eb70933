package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

func TestThirtyTwoAllocationsAtOnce(t *testing.T) {
	t.Parallel()
	s := installed(t)
	got := s.Sh(t, `echo '{"sequences": {"adr": {"dir": "adr", "pad": 3}}}' >proj/ccx.config.json
		for w in 1 2 3 4; do git -C proj worktree add -q ../w$w; done
		{ for n in $(seq 8); do for w in 1 2 3 4; do ccx alloc adr --title $n --repo w$w & done; done; wait; } | sort`)
	if want := s.Sh(t, "seq -f %03g 32"); got != want {
		t.Error(got)
	}
}

func TestEachNoteIsDeliveredOnceAmongParallelCalls(t *testing.T) {
	t.Parallel()
	const notes = 12
	s := installed(t)
	s.Sh(t, fmt.Sprintf(`for n in $(seq %d); do ccx send wt "note $n." --repo proj & done; wait`, notes))
	heard := make([]string, 2*notes)
	var calls sync.WaitGroup
	call := func() string {
		return fmt.Sprint(s.Call(s.Path("wt"), "Bash", map[string]string{"command": "true"}))
	}
	for i := range heard {
		calls.Go(func() { heard[i] = call() })
	}
	calls.Wait()
	heard = append(heard, call(), call()) // a call takes five at most, and all of the others may have raced for the same five
	for n := range notes {
		if count := strings.Count(strings.Join(heard, ""), fmt.Sprintf(`"note %d."`, n+1)); count != 1 {
			t.Errorf("note %d came %d times", n+1, count)
		}
	}
	s.Sh(t, "test ! -e proj/.git/ccx-coord")
}

func TestASubagentDoesNotUseUpItsSessionsNote(t *testing.T) {
	t.Parallel()
	s := installed(t)
	s.Sh(t, `git -C proj worktree add -q ../isolated; cd proj; ccx send wt shared; ccx send isolated own`)
	if err := s.Register("s", s.Path("wt")); err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]bool{"wt": false, "isolated": true} {
		verdict, err := s.Fire("Bash", fmt.Appendf(nil, `{"session_id": "s", "agent_id": "a", "cwd": %q, "tool_name": "Bash", "tool_input": {"command": "true"}}`, s.Path(dir)))
		if err != nil || (verdict.Notice != "") != want {
			t.Errorf("in %s: %v, %v", dir, verdict, err)
		}
	}
}
