package sessions

import (
	"fmt"
	"os"
	"testing"
	"time"
)

func TestIsStaleLock(t *testing.T) {
	self := ProcessOf(os.Getpid(), time.Now())
	const gone = 999_999_999
	for reason, want := range map[string]bool{
		fmt.Sprintf("claude session fix (pid %d start 5)", gone):                       true,
		fmt.Sprintf("claude agent agent-1 (pid %d)", gone):                             true,
		fmt.Sprintf("claude session fix (pid %d start 100000000000000000)", self.PID):  self.StartToken != "", // the pid was reused
		fmt.Sprintf("claude session fix (pid %d start %s)", self.PID, self.StartToken): false,
		fmt.Sprintf("claude session fix (pid %d)", self.PID):                           false,
		fmt.Sprintf("keep: claude session fix (pid %d start 5)", gone):                 false,
		"claude session fix (pid 0 start 5)":                                           false,
		"on a stick":                                                                   false,
		"":                                                                             false,
	} {
		if got := IsStaleLock(reason); got != want {
			t.Errorf("IsStaleLock(%q) = %t", reason, got)
		}
	}
}
