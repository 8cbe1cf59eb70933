package disk

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestListMatchesNamesButNotTheFolder(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "[odd]")
	if got := List(dir, "*"); got != nil {
		t.Errorf("an absent folder has %q", got)
	}
	for _, name := range []string{"b.json", ".a.json", "c.json.tmp"} {
		if err := os.MkdirAll(filepath.Join(dir, name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	want := []string{filepath.Join(dir, ".a.json"), filepath.Join(dir, "b.json")}
	if got := List(dir, "*.json"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
