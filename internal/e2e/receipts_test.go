package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"ccx/internal/store/receipts"
)

// TestNoReceiptIsLostOrTorn has 64 hooks write at once, in lines so long that the log is rotated under them.
func TestNoReceiptIsLostOrTorn(t *testing.T) {
	t.Parallel()
	const writers, each = 64, 3
	s, padding := installed(t), strings.Repeat("x", 4000)
	var wg sync.WaitGroup
	for writer := range writers {
		wg.Go(func() {
			for n := range each {
				payload := fmt.Sprintf(`{"tool_name":"Bash","session_id":"%d-%d","agent_id":%q,"cwd":"/%[3]s","tool_input":{"command":"ccx uninstall"}}`, writer, n, padding)
				if verdict, err := s.Fire("Bash", []byte(payload)); err != nil || verdict.Refusal == "" {
					t.Errorf("%v: %s", err, verdict)
				}
			}
		})
	}
	wg.Wait()
	sessions := map[string]bool{}
	for line := range strings.Lines(s.Sh(t, `test "$(ls $H/logs/receipts*.jsonl | wc -l)" -gt 1; cat $H/logs/receipts*.jsonl`)) {
		var r receipts.Receipt
		if err := json.Unmarshal([]byte(line), &r); err != nil || sessions[r.Session] || r.Subagent != padding {
			t.Fatalf("%v: %.200s", err, line)
		}
		sessions[r.Session] = true
	}
	if listed := s.Sh(t, `ccx log | grep -c self-protect`); len(sessions) != writers*each || listed != fmt.Sprint(writers*each) {
		t.Errorf("%d receipts on disk and %s listed, want %d", len(sessions), listed, writers*each)
	}
	s.Sh(t, `ccx uninstall --purge; test ! -e $H`)
}
