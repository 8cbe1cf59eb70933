package filter_test

import (
	"slices"
	"testing"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/filter"
	"ccx/internal/analysis/flow"
)

// The bash package compares the filters with the real programs on random input. These are the forms that must stay known.
func TestPrint(t *testing.T) {
	t.Parallel()
	const (
		list     = "worktree /a/é c\nbranch refs/heads/main\n\nworktree /a/b-x\n"
		unknown  = argv.Unknown
		anyInSrc = "src/" + unknown + "\n"
	)
	for _, c := range []struct{ command, input, want argv.Word }{
		{`head -1`, list, "worktree /a/é c\n"},
		{`head -2`, "\na\nb\n", "\na\n"},
		{`head -n -1`, "a\r\nb", "a\r\n"},
		{`tail -1`, "a\n b", " b"},
		{`tail -n +3`, list, "\nworktree /a/b-x\n"},
		{`grep -m1 worktree`, list, "worktree /a/é c\n"},
		{`grep -v '^#'`, "#a\n\nb", "\nb\n"},
		{`grep -iw B`, "a b\nab\n", "a b\n"},
		{`grep -E 'main$|-x'`, list, "branch refs/heads/main\nworktree /a/b-x\n"},
		{`sed -n 's/^worktree //p'`, list, "/a/é c\n/a/b-x\n"},
		{`sed 's|.*/||'`, "a/é", "é"},
		{`sed -E 's/([a-z]+) (.*)/\2 \1/;2q'`, "a b\n\nc d\n", "b a\n\n"},
		{`sed -e /a/d -e '$!d'`, "a\nb\nc\n", "c\n"},
		{`awk 'NR==1 {print $2}'`, list, "/a/é\n"},
		{`awk '$1=="worktree"{print substr($0,10); exit}'`, list, "/a/é c\n"},
		{`awk -F/ '/^branch/ {print $3}'`, list, "main\n"},
		{`cut -d' ' -f2-`, list, "/a/é c\nrefs/heads/main\n\n/a/b-x\n"},
		{`tr '\n' '\0'`, "a\n\n", "a\x00\x00"},

		// A line that is only partly known may be kept, but cannot be counted or cut.
		{`grep go`, "a\n" + anyInSrc, anyInSrc},
		{`head -3`, anyInSrc, anyInSrc},
		{`tail -1`, "a\n" + anyInSrc, unknown},
		{`awk '{print $2}'`, argv.Some + "\n", unknown},

		// These are not simulated, or depend on the locale or the program's version.
		{`sort`, "a\n", unknown},
		{`uniq`, "a\n", unknown},
		{`jq .`, "{}\n", unknown},
		{`sed 1,2d`, list, unknown},
		{`sed s/a/b/2`, list, unknown},
		{`sed 's/a'`, list, unknown},
		{`sed 's/a/\U&/'`, list, unknown},
		{`sed s/.//`, "é\n", unknown},
		{`awk '{n++} END {print n}'`, list, unknown},
		{`awk '{print $1}'`, "a\r\n", unknown},
		{`grep -c a`, list, unknown},
		{`grep '\d'`, "1\n", unknown},
		{`head -1 a b`, list, unknown},
		{`cut -s -d' ' -f1`, list, unknown},
		{`tr a-z A-Z`, list, unknown},
	} {
		words := bash.Split(c.command)
		if got := filter.Print(&flow.Budget{}, words[0], words[1:], argv.Fixed(c.input)); got != c.want {
			t.Errorf("%s of %q: got %q, want %q", c.command, c.input, got, c.want)
		}
	}
}

func TestFilesThatAScriptWrites(t *testing.T) {
	t.Parallel()
	sed := func(script argv.Word) []argv.Word {
		return filter.NewSed(filter.SedOptions.Parse([]argv.Word{script})).Writes()
	}
	for _, c := range []struct{ got, want []argv.Word }{
		{sed("s/a/b/w one\n/\\w/w two"), []argv.Word{"one", "two"}},
		{sed("s/new /old /"), nil},
		{filter.AwkWrites(`{ print $1 >> "log" }`), []argv.Word{"log"}},
		{filter.AwkWrites(`$1 > "m" { print ($2 > "a") }`), nil},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
