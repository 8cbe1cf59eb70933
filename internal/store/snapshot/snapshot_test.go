package snapshot

import (
	"cmp"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"ccx/internal/e2e/testenv"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/store/holding"
	"ccx/internal/store/home"
	"ccx/internal/sys/host"
)

// taken returns a store with the snapshot "call" of proj, from after a script has run there.
func taken(t *testing.T, script string) (testenv.Sandbox, Store) {
	t.Helper()
	s := testenv.New(t)
	s.Sh(t, "mkdir ccx; git init -q proj; cd proj; echo a >a; echo b >b; echo '*.log' >.gitignore; git add .; git commit -qm first\n"+script)
	store := Store{Home: home.Dir(s.Path("ccx")), Host: host.Host{Env: s.Env, Now: time.Now}, Session: "me"}
	if err := store.Take("call", repo.Clone{CommonDir: s.Path("proj/.git"), Primary: s.Path("proj")}, false); err != nil {
		t.Fatal(err)
	}
	return s, store
}

func TestCompare(t *testing.T) {
	t.Parallel()
	const conflict = "git switch -qc other; echo 1 >a; git commit -qam 1; git switch -q main; echo 2 >a; git commit -qam 2; ! git merge other"
	for name, c := range map[string]struct{ before, during, want string }{
		"nothing":                        {"echo edit >a; echo new >c; git add -N c", "touch a b c", ""},
		"an edit that is taken back":     {"echo edit >a", "echo x >a; echo edit >a", ""},
		"an edit with the same stamp":    {"echo edit >a; touch -r a ../t", "echo tide >a; touch -r ../t a", "a"},
		"an edit that is dropped":        {"echo edit >a", "git checkout -q a", "a"},
		"a file that comes back":         {"rm a", "git checkout -q a", "a"},
		"staging":                        {"echo edit >a", "git add a", "a"},
		"untracking":                     {"", "git rm -q --cached a", "a"},
		"a conflict that stays":          {conflict, "touch a", ""},
		"a conflict that is resolved":    {conflict, "git add a", "a"},
		"a commit":                       {"echo edit >a", "echo x >b; git commit -qm x b", "b"},
		"a first commit":                 {"git switch -q --orphan new", "echo x >c; git add c; git commit -qm x", "c"},
		"an old file no longer ignored":  {"touch -d 2020-01-01T00:00:00Z x.log", ": >.gitignore", ".gitignore"},
		"an old file no longer excluded": {"echo c >.git/info/exclude; touch -d 2020-01-01T00:00:00Z c", ": >.git/info/exclude", ""},
		"a long name":                    {"echo x >" + strings.Repeat("😀", 62), "touch *", ""},
		"a file that becomes ignored":    {"echo x >c", "echo c >>.gitignore", ".gitignore"},
		"a sandbox's placeholder":        {"", ": >.bashrc; chmod 444 .bashrc", ""},
		"an empty file":                  {"", ": >.bashrc", ".bashrc"},
		"a repository of its own":        {"", "git init -q inner", "inner/ (lost)"},
		"a file too large to keep":       {"dd of=big bs=1 seek=70000000 count=0", "echo >>big", "big (lost)"},
		"a large file that is untouched": {"dd of=big bs=1 seek=70000000 count=0", "echo x >a", "a"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, store := taken(t, c.before)
			s.Sh(t, "cd proj; "+c.during)
			change, err := store.Of("call")[0].Compare(func(_, _ holding.Head) bool { return false })
			var got []string
			for _, d := range change.Files {
				if got = append(got, d.Name()); !d.CanUndo() {
					got = append(got, "(lost)")
				}
			}
			if err != nil || strings.Join(got, " ") != c.want {
				t.Errorf("got %q (%v), want %q", got, err, c.want)
			}
		})
	}
}

func TestKeepHoldsWhatWasThere(t *testing.T) {
	t.Parallel()
	const old = "echo mine >x.log; touch -d 2020-01-01T00:00:00Z x.log a"
	type testCase struct{ before, during, file, want string }
	cases := map[string]testCase{
		"an ignored file that is forced in": {old, "git add -f x.log", "x.log", "mine\n"},
		"one that is uncovered and staged":  {old, ": >.gitignore; git add -A", "x.log", "mine\n"},
		"the new name of an old file":       {old, "git mv a c", "c", ""},
	}
	if runtime.GOOS == "linux" {
		cases["a name that is not UTF-8"] = testCase{`echo mine >"$(printf 'z\377')"`, "rm z*", "z\xff", "mine\n"}
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, store := taken(t, c.before)
			s.Sh(t, "cd proj; "+c.during)
			before := store.Of("call")[0]
			change, err := before.Compare(func(_, _ holding.Head) bool { return false })
			area := holding.Area{Clone: before.Clone, Host: store.Host}
			if err = cmp.Or(err, change.Keep(area.Start(holding.Watch, "me"))); err != nil {
				t.Fatal(err)
			}
			entries, _ := area.Entries()
			if got, _ := os.ReadFile(entries[0].Earlier(holding.Path(c.file))); string(got) != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestALargeTreeIsCopiedLast(t *testing.T) {
	t.Parallel()
	s := Snapshot{Files: []File{{Name: "deps/x/y"}, {Name: "notes"}, clean("src/a/b", git.Version{ID: "1"})}}
	if got := s.byPriority(); got[0].Name != "src/a/b" || got[1].Name != "notes" {
		t.Errorf("got %s, then %s", got[0].Name, got[1].Name)
	}
}

func TestASnapshotBelongsToOneCallOfOneSession(t *testing.T) {
	t.Parallel()
	_, store := taken(t, "")
	other := store
	other.Session = "other"
	if len(store.Of("another call"))+len(other.Of("call"))+len(store.Background()) > 0 {
		t.Fatal("it was found under another name")
	}
	store.Of("call")[0].ToBackground()
	if len(store.Of("call"))+len(other.Background()) > 0 {
		t.Fatal("it did not go to the background")
	}
	if later := store.Background()[0]; !later.Drop() || later.Drop() {
		t.Error("it must be dropped exactly once")
	}
}

func TestSweepKeepsOnlyTheCopiesThatAreNeeded(t *testing.T) {
	t.Parallel()
	_, store := taken(t, "echo edit >a")
	copiesAfter := func(wait time.Duration) int {
		store.Host.Now = func() time.Time { return time.Now().Add(wait) }
		store.sweep()
		copies, _ := os.ReadDir(store.Home.SnapshotFiles())
		return len(copies)
	}
	if copiesAfter(time.Hour) != 1 {
		t.Error("the copy of a call that is still running was deleted")
	}
	if copiesAfter(holding.Lifetime+time.Hour) != 0 || len(store.Of("call")) > 0 {
		t.Error("a call that never ended is kept for ever")
	}
}
