package holding

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"ccx/internal/e2e/testenv"
	"ccx/internal/git/repo"
	"ccx/internal/sys/host"
)

func TestPathsSurviveJSON(t *testing.T) {
	for _, path := range []Path{"a/b", `C:\x`, "ü\n", "bad\xff", `"quoted"`, `"`} {
		var got Entry
		data, err := json.Marshal(Entry{Root: path, Before: Head{Branch: string(path)}})
		if err != nil || json.Unmarshal(data, &got) != nil || got.Root != path || got.Before.Branch != string(path) {
			t.Errorf("%q came back as %q, by way of %s", path, got.Root, data)
		}
	}
}

func TestNamedIn(t *testing.T) {
	const id = "0123456789abcdef0123456789abcdef01234567"
	for content, want := range map[string][]string{
		id + "\n":                              {id},
		id + " " + id + " Dev 1700000000\tx\n": {id, id},
		"pick 12ab subject\nfixup -C 34cd5 x":  {"12ab", "34cd5"},
		"ref: refs/heads/cafe\n":               nil,
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "state"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := namedIn(dir); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q names %q (%v), want %q", content, got, err, want)
		}
	}
}

// TestRevertLeavesChangedFiles undoes a change of which one file has been edited since. The entry keeps that file's first version.
func TestRevertLeavesChangedFiles(t *testing.T) {
	s := testenv.New(t)
	s.Sh(t, `git init -q proj; cd proj; echo committed | tee a >b; git add .; git commit -qm first; echo mine | tee a >b`)
	clone, err := repo.Open(s.Path("proj"), s.Env)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(err)
	area := Area{clone, host.Host{Env: s.Env, Now: time.Now}}
	head := Head{"main", s.Sh(t, `git -C proj rev-parse HEAD`)}
	e := area.Start(Rescue, "").Entry(clone.Main(), head, head)
	index, err := e.git().Staged([]string{"a", "b"})
	must(err)
	must(e.Plan(index))
	must(e.Begin())
	must(e.SetAside())
	s.Sh(t, `git -C proj restore .`)
	must(e.Finish())
	s.Sh(t, `echo newer >proj/b`)

	entries, _ := area.Entries()
	changed, err := entries[0].Revert()
	must(err)
	if got := s.Sh(t, `cat proj/a proj/b proj/.git/ccx-coord/held/*/files/*`); got != "mine\nnewer\nmine" || !slices.Equal(changed, []string{"b"}) {
		t.Errorf("left %q alone, and the files have %q", changed, got)
	}
}
