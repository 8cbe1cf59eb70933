package argv

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	t.Parallel()
	const spec Spec = "message|m= sign|S? all|a force|f no-verify|n"
	describe := func(args Args) string {
		return fmt.Sprint(args.Given(), args.Values("message"), args.Values("sign"), args.Operands, args.Dashes)
	}
	// Each result lists the options, the values of -m and of -S, the operands, and the position of "--".
	for line, want := range map[Word]string{
		"":                      "[] [] [] [] -1",
		"a -f b":                "[--force] [] [] [a b] -1",
		"-am text file":         "[--all --message] [text] [] [file] -1",
		"-mone --message=two":   "[--message] [one two] [] [] -1",
		"--mess -f":             "[--message] [-f] [] [] -1",
		"-S key":                "[--sign] [] [] [key] -1",
		"-Skey":                 "[--sign] [] [key] [] -1",
		"--force --no-force":    "[] [] [] [] -1",
		"-n":                    "[--no-verify] [] [] [] -1",
		"--no-verify --verify":  "[--verify] [] [] [] -1",
		"a -- -f -":             "[] [] [] [a -f -] 1",
		"-x --unlisted operand": "[--unlisted -x] [] [] [operand] -1",
	} {
		if got := describe(spec.Parse(line.Split(" "))); got != want {
			t.Errorf("%q: got %s, want %s", line, got, want)
		}
	}
	if got, want := describe(spec.ParseLeading([]Word{"-a", "git", "-f"})), "[--all] [] [] [git -f] -1"; got != want {
		t.Errorf("ParseLeading: got %s, want %s", got, want)
	}
}

func TestLines(t *testing.T) {
	t.Parallel()
	for text, want := range map[Word][]Word{
		"":           nil,
		"\n":         {""},
		"a":          {"a"},
		"\na\n\n":    {"", "a", ""},
		"a\r\n b \n": {"a\r", " b "},
	} {
		if got := text.Lines(); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
		if text.HasSuffix("\n") && Print(want...) != text {
			t.Errorf("%q is printed as %q", text, Print(want...))
		}
	}
}

func TestWords(t *testing.T) {
	t.Parallel()
	half := Word(strings.Repeat("a", MaxSize/2+1))
	for i, c := range []struct{ got, want Word }{
		{Word(`C:\Git\cmd\Git.EXE`).Program(), "git"},
		{Word("/a/b/").Base(), "b"},
		{Word(("a/" + Unknown + "-" + Some).Shown()), "a/*-*"},
		{Character(`\n`), "\n"},
		{Character("ab"), Unknown},
		{Concat(Fixed("a"), nil).Read(), "a" + Unknown},
		{Join([]Word{half, half}, ""), Unknown},
		{half.Replace("a", "bb"), Unknown},
	} {
		if c.got != c.want {
			t.Errorf("case %d: got %.40q, want %q", i, c.got, c.want)
		}
	}
	for word, want := range map[Word]bool{"pull": true, "push": true, "pus": false, "": false, "pull push": false} {
		if word.In("pull push") != want {
			t.Errorf("%q.In is %v", word, !want)
		}
	}
	if !Some.Known() || Some.Exact() || Unknown.Known() {
		t.Error("Some must be known but not exact, and Unknown neither")
	}
}
