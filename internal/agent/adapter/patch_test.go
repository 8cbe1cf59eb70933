package adapter

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAPatchNamesEachOfItsFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a"), []byte("one\n*** Delete File: quoted\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const patch = "*** Begin Patch\n  *** Add File: with: colon \n+*** Delete File: text\n" +
		"*** Update File: a\n*** Move to: b\n@@\n-one\n+two\n *** Delete File: quoted\n*** End of File\n" +
		"*** Delete File: /c\n*** Update File: b\n@@\n+three\n*** End Patch"
	want := []string{`with: colon: "*** Delete File: text\n"`, "a: deleted", `b: "two\n*** Delete File: quoted\n"`, "/c: deleted", "b: unknown"}
	for _, text := range []string{patch, strings.ReplaceAll(patch, "\n", "\r\n")} {
		edits, err := readPatch(text, dir)
		var got []string
		for _, edit := range edits {
			result := "unknown"
			if edit.Deletes {
				result = "deleted"
			} else if edit.Content != nil {
				result = fmt.Sprintf("%q", *edit.Content)
			} else if after, known := edit.Apply(""); known {
				result = fmt.Sprintf("%q", after)
			}
			got = append(got, edit.Path+": "+result)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v", got, err)
		}
	}
	for _, bad := range []string{"", "--- a\n+++ b\n", strings.Repeat("*** Delete File: x\n", 10_001)} {
		if _, err := readPatch(bad, dir); err == nil {
			t.Errorf("%.30q was taken for a patch", bad)
		}
	}
}

func TestHunks(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ before, hunks, after string }{
		{"a\nx\nb\nx\n", "@@ b|-x|+y", "a\nx\nb\ny\n"},
		{"ab\nb", "-b|+c", "ab\nc\n"},
		{"\na\n", "@@|-a", "\n"},
		{"a\r\n\r\nb\r\n", "@@| a||-b", "a\n\n"},
		{"a\n", "@@|+b", "a\nb\n"},
		{"", "@@|+b", "b\n"},
		{"  a\n", "@@|-a|+b", "unknown"},
		{"a\n", "@@ missing|-a|+b", "unknown"},
	} {
		got, known := applyHunks(c.before, strings.Split(c.hunks, "|"))
		if !known {
			got = "unknown"
		}
		if got != c.after {
			t.Errorf("%q with %q gives %q, not %q", c.before, c.hunks, got, c.after)
		}
	}
}

func TestRandomHunksGiveWhatTheyWereMadeFrom(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var before, after string
		var hunks []string
		for i := range 1 + random.IntN(12) {
			line := fmt.Sprint("line ", i)
			before += line + "\n"
			switch random.IntN(4) {
			case 0:
				hunks = append(hunks, "@@", "-"+line)
			case 1:
				hunks, after = append(hunks, "@@", " "+line, "+new"), after+line+"\nnew\n"
			default:
				after += line + "\n"
			}
		}
		if got, known := applyHunks(before, hunks); !known || got != after {
			t.Fatalf("%q with %q gives %q, not %q", before, hunks, got, after)
		}
	}
}
