//go:build interop

package settings

import (
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"ccx/internal/agent/claude/driver"
	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/disk"
)

// TestClientAgreesWithFlaw starts the client on each file of the flaw table,
// and on a seeded sample of the schema's keys with values of every class.
func TestClientAgreesWithFlaw(t *testing.T) {
	cases := slices.Sorted(maps.Keys(loadable))
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(schema())), func(key string) bool {
		return strings.ContainsAny(key, ".[<") || key == "hooks" || key == "disableAllHooks"
	})
	values := []string{"null", "false", `"nope"`, "-1", "0", "1", "[]", "{}"}
	random := rand.New(rand.NewPCG(1, 1))
	for range 60 {
		cases = append(cases, `"`+keys[random.IntN(len(keys))]+`": `+values[random.IntN(len(values))])
	}
	for _, members := range cases {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			s := testenv.New(t)
			s.Sh(t, "mkdir home/.claude work")
			if err := os.WriteFile(s.Path("home/.claude/settings.json"), file(members), 0o600); err != nil {
				t.Fatal(err)
			}
			_, err := driver.Session{Program: testenv.Client(t), Dir: s.Path("work"), Env: s.Env, Subcommand: []string{"--init-only"}}.Run(t.Context(), nil, time.Minute)
			if flaw, loaded := mustParse(t, file(members)).Flaw(), disk.Exists(s.Path("home/fired")); loaded != (flaw == nil) {
				t.Errorf("%s: flaw %v, but the client loaded it: %t (%v)", members, flaw, loaded, err)
			}
		})
	}
}
