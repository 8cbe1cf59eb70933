package marks

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func TestAMarkIsSetRefreshedAndCleared(t *testing.T) {
	t.Parallel()
	mark := Fired(home.Dir(t.TempDir()), "pre-push")
	if !mark.Time().IsZero() || mark.Clear() {
		t.Fatal("it is set from the start")
	}
	if !mark.Set(noon) || !mark.Time().Equal(noon) {
		t.Errorf("after the first Set, its time is %v", mark.Time())
	}
	if later := noon.Add(time.Hour); mark.Set(later) || !mark.Time().Equal(later) {
		t.Errorf("after the second Set, its time is %v", mark.Time())
	}
	if !mark.Clear() || !mark.Time().IsZero() {
		t.Error("it was not cleared")
	}
}

func TestAPurgedHomeStaysGone(t *testing.T) {
	t.Parallel()
	dir := home.Dir(filepath.Join(t.TempDir(), "purged"))
	Swept(dir).Write([]byte("x"))
	if Deleted(dir, "/a/.git").Set(noon) || disk.Exists(string(dir)) {
		t.Error("a mark has made the home again")
	}
}

func TestSeenMarksAreFoundByCheckoutAndSession(t *testing.T) {
	t.Parallel()
	dir := home.Dir(t.TempDir())
	for _, mark := range []Mark{Seen(dir, "one", "/a"), Seen(dir, "../two", "/a"), Seen(dir, "one", "/b"), Deleted(dir, "/a")} {
		mark.Set(noon)
	}
	for _, c := range []struct {
		gitDir     string
		all, ofOne int
	}{{"/a", 2, 1}, {"/b", 1, 1}, {"/c", 0, 0}, {"", 3, 2}} {
		all := AllSeen(dir, c.gitDir)
		ofOne := slices.DeleteFunc(slices.Clone(all), func(m Mark) bool { return !m.Of("one") })
		if len(all) != c.all || len(ofOne) != c.ofOne {
			t.Errorf("%q: got %v, of which one session has %v", c.gitDir, all, ofOne)
		}
	}
}

func TestOnlyOldPassesAreDropped(t *testing.T) {
	t.Parallel()
	dir := home.Dir(t.TempDir())
	clone := t.TempDir()
	old, recent, other := Passed(dir, clone, "old"), Passed(dir, clone, "recent"), Fired(dir, "pre-push")
	old.Set(noon.AddDate(0, 0, -91))
	recent.Set(noon.AddDate(0, 0, -89))
	other.Set(noon.AddDate(-1, 0, 0))
	DropStalePasses(dir, clone, noon)
	if old.Clear() || !recent.Clear() || !other.Clear() {
		t.Error("want the old pass dropped, and the other marks kept")
	}
}

func TestAMarkThatTheFirstReleaseKeptInTheHomeStillCounts(t *testing.T) {
	t.Parallel()
	dir, clone := home.Dir(t.TempDir()), t.TempDir()
	mark := Switched(dir, clone)
	at(dir, filepath.Base(mark.Path)).Write([]byte("earlier"))
	if !mark.IsSet() || string(mark.Read()) != "earlier" {
		t.Errorf("got %q", mark.Read())
	}
	if mark.Write([]byte("later")); string(mark.Read()) != "later" || !disk.Contains(clone, mark.Path) {
		t.Errorf("got %q at %s", mark.Read(), mark.Path)
	}
}

func TestIdentityFollowsTheBinary(t *testing.T) {
	t.Parallel()
	dir := home.Dir(t.TempDir())
	h := host.Host{Version: "1.2.3", Executable: filepath.Join(t.TempDir(), "ccx")}
	for _, content := range []string{"one build", "another build"} {
		if err := os.WriteFile(h.Executable, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, source := range []string{"computed", "cached"} {
			if got := Identity(h, dir); got != (host.Identity{Version: "1.2.3", Digest: disk.Sum([]byte(content))}) {
				t.Errorf("%s, %s: got %v", content, source, got)
			}
		}
	}
}
