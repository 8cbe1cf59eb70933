package exceptions

import (
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/store/home"
)

var noon = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)

func TestAnAllowanceIsForOneCallOnceAndSoon(t *testing.T) {
	t.Parallel()
	dir, call := home.Dir(t.TempDir()), Call{Digest: DigestOf("a", "b")}
	if err := (Refusal{Call: call}).Allow(dir, noon); err != nil {
		t.Fatal(err)
	}
	if _, found := AllowanceFor(dir, DigestOf("ab", ""), noon); found {
		t.Error("it serves another call")
	}
	if _, found := AllowanceFor(dir, call.Digest, noon.Add(AllowanceLasts)); found {
		t.Error("it does not end")
	}
	allowance, found := AllowanceFor(dir, call.Digest, noon.Add(AllowanceLasts-time.Second))
	var users atomic.Int32
	var hooks sync.WaitGroup
	for range 16 {
		hooks.Go(func() {
			if allowance.Use(dir) {
				users.Add(1)
			}
		})
	}
	if hooks.Wait(); !found || users.Load() != 1 || len(Allowances(dir, noon)) != 0 {
		t.Errorf("found: %v; used %d times", found, users.Load())
	}
}

func TestTheLatestRefusalsAreKeptByID(t *testing.T) {
	t.Parallel()
	dir := home.Dir(t.TempDir())
	var ids []RefusalID
	for i := range RefusalsKept + 1 {
		r := Refusal{Call: Call{Digest: DigestOf(strconv.Itoa(i)), Objections: []Objection{{}}}, Time: noon.Add(time.Duration(i) * time.Second)}
		r.Record(dir)
		ids = append(ids, r.Digest.ID())
		if err := os.Chtimes(path(dir, refusalPrefix+string(ids[i])), r.Time, r.Time); err != nil {
			t.Fatal(err)
		}
	}
	for asked, want := range map[RefusalID]RefusalID{"": ids[RefusalsKept], ids[1]: ids[1], ids[0]: "", "../x": "", "*": ""} {
		if r, found := FindRefusal(dir, asked); r.Digest.ID() != want || found != (want != "") {
			t.Errorf("%q finds %q, not %q", asked, r.Digest.ID(), want)
		}
	}
}

func TestPauses(t *testing.T) {
	t.Parallel()
	dir, a, b := home.Dir(t.TempDir()), repo.Clone{CommonDir: "/a"}, repo.Clone{CommonDir: "/b"}
	if err := (Pauses{{Expiry: Expiry{noon.Add(time.Minute)}}, {Repository: a, Expiry: Expiry{noon.Add(time.Hour)}}}).Save(dir); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		clone       repo.Clone
		after, ends time.Duration // ends is 0 if it is not paused
	}{
		{a, 0, time.Hour}, {b, 0, time.Minute}, {repo.Clone{}, 0, time.Minute},
		{a, time.Minute, time.Hour}, {b, time.Minute, 0}, {repo.Clone{}, time.Minute, 0}, {a, time.Hour, 0},
	} {
		if pause, paused := Paused(dir, noon.Add(c.after)).Covering(c.clone); paused != (c.ends != 0) || paused && pause.Until.Sub(noon) != c.ends {
			t.Errorf("%+v: %v, %v", c, pause, paused)
		}
	}
	if err := os.WriteFile(path(dir, "pauses"), []byte(`{"pauses": [{"until": "2099`), 0o600); err != nil || len(Paused(dir, noon)) != 0 {
		t.Errorf("a damaged file pauses the guards, or %v", err)
	}
}

func TestAClearanceLastsUntilTheAgentsNextCall(t *testing.T) {
	t.Parallel()
	dir, commit := home.Dir(t.TempDir()), Pass{git.PostCommit, "/a"}
	has := func(session string, after time.Duration) bool {
		return ClearancesOf(dir, session, noon.Add(after)).Have(commit)
	}
	Clearance{Passes: []Pass{commit, commit}}.Give(dir, "s", "", noon)
	Clearance{}.Give(dir, "s", "a subagent", noon)
	if !has("s", 0) || has("another", 0) || has("s", clearanceLasts) {
		t.Error("it is not this session's alone, for a limited time")
	}
	if used := ClearancesOf(dir, "s", noon).Use(commit); !used || !has("s", 0) {
		t.Error("one commit has not used one pass of two")
	}
	if (Clearance{}).Give(dir, "s", "", noon); has("s", 0) {
		t.Error("it outlives the next call")
	}
}
