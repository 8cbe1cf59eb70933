package text

import (
	"strings"
	"testing"
)

func TestFitKeepsEveryKindOfAdviceWhole(t *testing.T) {
	t.Parallel()
	advice := [][2]string{{"fix: ", "chmod +x '/srv/my hooks/guard.sh'"}}
	for _, ccx := range []string{"ccx", "/opt/bin/ccx", "'/opt/my tools/ccx'", `$'/opt/a\012 b/ccx'`, "go run ./cmd/ccx"} {
		advice = append(advice,
			[2]string{"The primary is on topic, where an agent left it. It belongs on main: ", ccx + " worktree restore"},
			[2]string{"  ", ccx + " install --repo PATH"})
	}
	for _, a := range advice {
		lead, command := a[0], a[1]
		for width := 10; width <= 100; width++ {
			if got := (Screen{Width: width}).Fit(lead + command); !strings.HasSuffix(got, " "+command) {
				t.Errorf("at %d, the command is broken:\n%s", width, got)
				break
			}
		}
	}
}
