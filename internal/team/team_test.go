package team

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/disk"
)

// twoWorktrees has the checkouts a and b, as far as the records need them.
func twoWorktrees(t *testing.T) testenv.Sandbox {
	t.Helper()
	s := testenv.New(t)
	s.Sh(t, `mkdir a b; touch a/.git b/.git`)
	return s
}

func TestSynonyms(t *testing.T) {
	t.Parallel()
	for spelling, want := range map[string][]Key{
		"Issue #12":    {"issue-12", "12"},
		"012":          {"012", "12", "issue-012", "issue-12"},
		"pr 12":        {"pr-12"},
		" Login/Fix! ": {"login-fix"},
	} {
		if got := Fold(spelling).Synonyms([]string{"issue"}); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", spelling, got, want)
		}
	}
}

func TestTakingAClaimThatSomeoneHas(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ holder, key, wantErr string }{
		"the same key":                    {"a", "Issue #12", "is claimed by"},
		"a synonym":                       {"a", "12", "is claimed by"},
		"another key":                     {"a", "13", ""},
		"its own":                         {"b", "issue 12", ""},
		"the key of a worktree that went": {"gone", "issue 12", "no longer exists"},
		"a synonym of such a key":         {"gone", "12", ""},
		"a key without a letter or digit": {"a", "..", "cannot be a claim's key"},
		"a key that is too long":          {"a", strings.Repeat("x", maxKey+1), "cannot be a claim's key"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := twoWorktrees(t)
			claims, kinds := Claims(s.Path("state")), []string{"issue"}
			if _, err := claims.Take(Claim{Key: "issue 12", Worktree: s.Path(c.holder), Note: "first"}, kinds); err != nil {
				t.Fatal(err)
			}
			_, err := claims.Take(Claim{Key: c.key, Worktree: s.Path("b")}, kinds)
			if (err == nil) != (c.wantErr == "") || err != nil && !strings.Contains(err.Error(), c.wantErr) {
				t.Errorf("got %v, want %q", err, c.wantErr)
			}
			if first, _, _ := claims.Get("issue-12"); !first.HeldBy(s.Path(c.holder)) || first.Note != "first" {
				t.Errorf("the first claim is now %+v", first)
			}
		})
	}
}

func TestReleasingAClaim(t *testing.T) {
	t.Parallel()
	s := twoWorktrees(t)
	claims := Claims(s.Path("state"))
	if released, err := claims.Release("12", s.Path("a"), false); released || err != nil || disk.Exists(s.Path("state")) {
		t.Fatalf("with no claim: %t, %v", released, err)
	}
	s.Sh(t, `mkdir -p state/claims; echo '{' >state/claims/bad.json
		for key in 12 13; do echo "{\"worktree\": \"$WORK/a\"}" >state/claims/$key.json; done`)
	if all, faults := claims.List(); len(all) != 2 || len(faults) != 1 {
		t.Errorf("listed %v and %v", all, faults)
	}
	for _, c := range []struct {
		key, by     string
		force, want bool
	}{{"12", "b", false, false}, {"12", "a", false, true}, {"13", "b", true, true}, {"bad", "a", false, false}, {"bad", "a", true, true}} {
		released, err := claims.Release(c.key, s.Path(c.by), c.force)
		if released != c.want || (err == nil) != c.want || disk.Exists(claims.path(Key(c.key))) == c.want {
			t.Errorf("%+v: got %t, %v", c, released, err)
		}
	}
}

func TestANumberIsNeverGivenTwice(t *testing.T) {
	t.Parallel()
	s := twoWorktrees(t)
	ledger := LedgerOf(s.Path("state"), "adr")
	for _, c := range []struct {
		before   string
		floor    Number
		want     string
		warnings int
	}{
		{":", 4, "005", 0},
		{":", 0, "006", 0},
		{"rm state/alloc/adr/006.json", 0, "007", 0},
		{"echo x >state/alloc/adr/.floor-highwater; echo x >state/alloc/adr/9.json", 0, "010", 1},
	} {
		s.Sh(t, c.before)
		warnings := 0
		got, err := ledger.Next(c.floor, 3, Allocation{Worktree: s.Path("a")}, func(error) { warnings++ })
		if err != nil || got.Number != c.want || warnings != c.warnings {
			t.Errorf("after %q: got %s with %d warnings (%v), want %s", c.before, got.Number, warnings, err, c.want)
		}
	}
	if a, found, err := ledger.Get(5); !found || err != nil || !a.HeldBy(s.Path("a"), "") || a.HeldBy(s.Path("b"), "") {
		t.Errorf("number 5 is %+v (%v)", a, err)
	}
	if faults := ledger.Faults(); len(faults) != 1 {
		t.Errorf("got the faults %v", faults)
	}
}

func TestNotesArriveInOrderAndOnlyOnce(t *testing.T) {
	t.Parallel()
	s := twoWorktrees(t)
	notes, to, now := Notes(s.Path("ccx-coord")), ToSession("one"), time.Now()
	err := errors.Join(notes.Post(to, Note{From: "a", Text: "second", Sent: now.Add(time.Second)}),
		notes.Post(to, Note{From: "a", Text: "the\nfirst\x1b", Sent: now}))
	if err != nil || len(notes.For(ToCheckout("one"))) > 0 || !slices.Equal(AllNotes(s.Root), []Notes{notes}) {
		t.Fatal(err, notes.Waiting())
	}
	var got []string
	for _, envelope := range notes.For(to) {
		note, err := envelope.Open()
		if err != nil || !envelope.Take() || envelope.Take() {
			t.Errorf("%s was not taken exactly once (%v)", envelope.Path, err)
		}
		got = append(got, note.Text)
	}
	if !slices.Equal(got, []string{"the first", "second"}) || disk.Exists(string(notes)) {
		t.Errorf("got %q, or the empty folders were left", got)
	}
}

func TestACorruptNoteIsKeptAndReported(t *testing.T) {
	t.Parallel()
	notes := Notes(t.TempDir())
	if err := notes.Post(ToSession("one"), Note{From: "a"}); err != nil {
		t.Fatal(err)
	}
	envelope := notes.Waiting()[0]
	if err := os.WriteFile(envelope.Path, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := envelope.Open(); err == nil || !envelope.SetAside() || len(notes.Waiting()) > 0 || len(notes.Faults()) != 1 {
		t.Errorf("got %v, with %v waiting and the faults %v", err, notes.Waiting(), notes.Faults())
	}
}
