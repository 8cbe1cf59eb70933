package receipts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ccx/internal/policy"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func homeWithLog(t *testing.T, content string) home.Dir {
	t.Helper()
	dir := home.Dir(t.TempDir())
	if err := os.Mkdir(filepath.Dir(dir.Receipts()), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(dir.Receipts(), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

// targets reads a log, and returns the targets of the receipts that a filter picks.
func targets(t *testing.T, dir home.Dir, filter Filter) (all string, damaged int) {
	t.Helper()
	log, err := Read(dir, filter)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range log.Receipts {
		all += r.Target
	}
	return all, log.Damaged
}

func TestReceiptsAreFilteredSortedAndCounted(t *testing.T) {
	t.Parallel()
	dir := home.Dir(t.TempDir())
	Write(dir, noon.Add(13*time.Hour), Receipt{Decision: Denied, Rule: "push", Target: "c"})
	Write(dir, noon, Receipt{Decision: Denied, Rule: "push", Target: "a"})
	Write(dir, noon.Add(time.Hour), Receipt{Decision: Noticed, Rule: "banner", Target: "b"})
	for want, filter := range map[string]Filter{
		"abc": {},
		"bc":  {Since: noon.Add(time.Hour)},
		"ac":  {Rules: []policy.RuleID{"push"}},
		"b":   {Decisions: []Decision{Noticed, Repaired}},
		"":    {Rules: []policy.RuleID{"push"}, Decisions: []Decision{Noticed}},
	} {
		if got, _ := targets(t, dir, filter); got != want {
			t.Errorf("%+v picks %q, want %q", filter, got, want)
		}
	}
	log, _ := Read(dir, Filter{})
	want := []Tally{{Day: "2026-03-01", Rule: "banner", Noticed: 1, Total: 1}, {Day: "2026-03-01", Rule: "push", Denied: 2, Total: 2}}
	if got := log.Stats(time.FixedZone("west", -5*60*60)); !slices.Equal(got, want) {
		t.Errorf("five hours west of UTC, got %+v", got)
	}
	if got := log.Stats(time.UTC); len(got) != 3 || got[2].Day != "2026-03-02" {
		t.Errorf("in UTC, got %+v", got)
	}
}

func TestDamagedLinesCostOnlyThemselves(t *testing.T) {
	t.Parallel()
	const good = `{"schema":1,"decision":"deny","target":"a"}`
	for content, want := range map[string]int{
		"\uFEFF" + good + "\r\n\r\n": 0,
		"not JSON\n" + good:          1,
		"{}\n[]\n" + good:            2,
		good[:20] + good:             1,
	} {
		if got, damaged := targets(t, homeWithLog(t, content), Filter{}); got != "a" || damaged != want {
			t.Errorf("%q: got %q and %d damaged, want %d", content, got, damaged, want)
		}
	}
}

func TestAFullLogIsRotatedAndStillRead(t *testing.T) {
	t.Parallel()
	dir := homeWithLog(t, `{"decision":"deny","target":"a"}`+strings.Repeat(" ", maxFile)+"\n")
	Write(dir, noon, Receipt{Decision: Denied, Target: "b"})
	if got, _ := targets(t, dir, Filter{}); got != "ab" || len(Files(dir)) != 2 {
		t.Errorf("got %q from %v", got, Files(dir))
	}
}

func TestWriteCutsLongFieldsAndMakesNoHome(t *testing.T) {
	t.Parallel()
	dir := home.Dir(t.TempDir())
	Write(dir, noon, Receipt{Decision: Denied, Target: strings.Repeat("x", 2*maxField)})
	if got, _ := targets(t, dir, Filter{}); len(got) != maxField {
		t.Errorf("the target has %d bytes", len(got))
	}
	purged := filepath.Join(string(dir), "purged")
	Write(home.Dir(purged), noon, Receipt{Decision: Denied})
	if disk.Exists(purged) {
		t.Error("a receipt has made the home again")
	}
}
