package filter_test

import (
	"encoding/json"
	"testing"

	"ccx/internal/argv"
	"ccx/internal/filter"
	"ccx/internal/flow"
	"ccx/internal/shell"
	"ccx/internal/testenv"
)

func play(command, input argv.Word) argv.Word {
	words := shell.Split(command)
	return filter.Print(&flow.Budget{}, words[0], words[1:], argv.Fixed(input))
}

func TestFiltersPrintWhatTheRealOnesDo(t *testing.T) {
	const input = "worktree /a/b c\nHEAD 1+1\nbranch refs/heads/main\nworktree /a/b-x (y)\n"
	s := testenv.New(t)
	for _, command := range []argv.Word{
		`sed 's/^worktree //'`, `sed -n '1s/^worktree //p'`, `sed -e 2d -e '$d'`, `sed '/HEAD/!d'`, `sed 2q`, `sed 's|/|&&|g'`,
		`sed 's/1+1/$1/'`,
		`sed 's/\(a\)\/\(b\)/\2\1/'`, `sed -E 's/(r|e)+/<\1>/g;s/ (y)//'`, `sed -n '/(y)/p'`,
		`awk '{print $2}'`, `awk 'NR==1 {print $1}'`, `awk 'NR>2{print $0}'`, `awk -F/ '/^work/ {print $3; exit}'`, `awk '{print $9}'`,
		`awk '$1=="worktree"{print $2; exit}'`, `awk 'NR==1{print substr($0,10)}'`, `tr / -`, `grep -m 1 work`, `grep -w b`,
		`grep work`, `grep -vi head`, `grep -F 1+1`, `grep '(y)'`, `grep -E 'HEAD|main'`,
		`head -1`, `head -n -1`, `head -n 2`, `tail -n +3`, `tail -1`, `cut -d' ' -f2`, `cut -d/ -f2-`, `sort -u`,
	} {
		if got, want := play(command, input), s.Exec(s.Root, []byte(input), "sh", "-c", string(command)); string(got) != want.Stdout {
			t.Errorf("%s: got %q, want %s", command, got, want)
		}
	}
	for _, command := range []argv.Word{
		`sed 1,2d`, `sed 's/a/b/2'`, `sed '1i x'`, `sed 's/a'`, `awk '{n++} END {print n}'`, `grep -c a`, `tr a-z A-Z`,
	} {
		if got := play(command, input); got != argv.Unknown {
			t.Errorf("%s is not played, but gave %q", command, got)
		}
	}
}

func TestJqEdits(t *testing.T) {
	const input = `{"a": {"b": [1]}, "c": 2}`
	for command, want := range map[argv.Word]string{
		`jq .`: `{"a":{"b":[1]},"c":2}`,
		`jq '.a.b += [2] | .d.e = "|" | del(.c)'`: `{"a":{"b":[1,2]},"d":{"e":"|"}}`,
		`jq --arg v x '.c=$v|del(.x.y)'`:          `{"a":{"b":[1]},"c":"x"}`,
		`jq '. + {a: null}'`:                      `{"a":null,"c":2}`,

		// These are not played.
		`jq .a`: "", `jq '.c.d = 1'`: "", `jq '.c = 1 + 1'`: "", `jq -n .`: "", `jq '.c = .a'`: "", `jq '.c += 1'`: "",
	} {
		if got, _ := json.Marshal(json.RawMessage(play(command, input))); string(got) != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}
