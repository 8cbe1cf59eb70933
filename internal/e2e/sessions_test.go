//go:build linux

package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"ccx/internal/agent/sessions"
	"ccx/internal/worktree"
)

// registry starts a process with an awkward name, and has "record FIELDS" write the client's file for it.
const registry = `mkdir -p home/.claude/sessions; cp "$(command -v sleep)" 'a) S (b'; './a) S (b' 600 & pid=$!
trap 'kill $pid 2>/dev/null || :' EXIT
ticks=$(sed 's/.*) //' /proc/$pid/stat | cut -d' ' -f20) now=$(date +%s)000 F=home/.claude/sessions/$pid.json
domain="linux:$(cat /etc/machine-id 2>/dev/null || :):$(readlink /proc/self/ns/pid)"
record() { echo "{\"pid\": $pid, \"sessionId\": \"s\", \"cwd\": \"$WORK/wt\", $1}" >$F; }
whole() { record "\"startedAt\": $now, \"procStart\": \"$ticks\", \"pidDomain\": \"$domain\""; }
`

func TestLiveness(t *testing.T) {
	t.Parallel()
	const unplaced sessions.State = "unplaced"
	for name, c := range map[string]struct {
		script string
		want   sessions.State
	}{
		"running": {`whole`, sessions.Live},
		"killed":  {`whole; kill -9 $pid; wait $pid || :`, sessions.Dead},
		"a zombie": {`sh -c 'sleep 0.1 & echo $! >child; exec sleep 600' & parent=$!; kill $pid; until grep -qs ') Z' /proc/$(cat child 2>/dev/null)/stat; do sleep 0.01; done
			pid=$(cat child); record "\"startedAt\": $now"; pid=$parent`, sessions.Dead},
		"pid reused":                {`ticks=1; whole`, sessions.Dead},
		"an older client":           {`record "\"startedAt\": $now"`, sessions.Live},
		"an older client's reused":  {`record '"startedAt": 1000'`, sessions.Dead},
		"no start time":             {`record '"a": 1'`, sessions.Unknown},
		"another namespace":         {`domain='linux::pid:[1]'; whole; kill -9 $pid; wait $pid || :`, sessions.Unknown},
		"a changed field":           {`record "\"procStart\": $ticks"`, sessions.Unknown},
		"a changed format":          {`ticks=Monday; whole`, sessions.Unknown},
		"half written":              {`whole; truncate -s -20 $F`, sessions.Unknown},
		"empty":                     {`: >$F`, unplaced},
		"a pipe":                    {`mkfifo $F`, unplaced},
		"in another root":           {`whole; mkdir -p home/.claude-work/sessions; mv $F home/.claude-work/sessions`, sessions.Live},
		"through a symlink":         {`ln -s wt link; whole; sed -i s,/wt,/link/deleted, $F`, sessions.Live},
		"only the client's own key": {`mkfifo home/.claude/sessions/$pid.abc.key`, sessions.Dead},
		"no registry":               {`rm -r home/.claude/sessions`, sessions.Dead},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := installed(t)
			out := s.Sh(t, registry+c.script+`
				code=0; ccx worktree list --repo proj --json >list || code=$?; ccx worktree remove task --repo proj >/dev/null 2>&1 || :
				echo $code $(ls -d wt 2>/dev/null || :); cat list`)
			outcome, listed, _ := strings.Cut(out, "\n")
			var l worktree.Listing
			if err := json.Unmarshal([]byte(listed), &l); err != nil {
				t.Fatal(err, out)
			}
			got := sessions.Dead
			if found := l.Worktrees[1].Sessions; len(found) > 0 {
				got = found[0].State
			} else if len(l.Gaps) > 0 {
				got = unplaced
			}
			if want := map[sessions.State]string{sessions.Dead: "0", sessions.Live: "0 wt", sessions.Unknown: "2 wt", unplaced: "2 wt"}[c.want]; got != c.want || outcome != want {
				t.Errorf("want %s and %q, got\n%s", c.want, want, out)
			}
		})
	}
}
