//go:build interop

package e2e

import (
	"os"
	"path"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
)

// typist has zsh's zpty type a line and a tab into a real shell on a terminal, and enter
// it. ccx is then a function that records its last argument, as the shell has understood it.
const typist = `zmodload zsh/zpty
zpty shell "$1"
zpty -w shell "$2"
zpty -w shell 'echo rea""dy'
zpty -r -m shell out '*ready*'
shift 2
for line; do
	zpty -w shell "$line"$'\t\C-a'"record "
	zpty -r -m shell out '*recorded*'
done
zpty -d shell`

func TestCompletionInRealShells(t *testing.T) {
	t.Parallel()
	const record = `record() { for last; do :; done; printf '%s\n' "$last" >>$WORK/got; echo record""ed; }; `
	type shell func(s testenv.Sandbox, lines []string) testenv.Result
	onTerminal := func(command, setup string) shell {
		return func(s testenv.Sandbox, lines []string) testenv.Result {
			return s.With("TERM=xterm").Exec(s.Path("proj"), nil, "timeout", append([]string{"60", "zsh", "-fc", typist, "-", command, record + setup}, lines...)...)
		}
	}
	for name, complete := range map[string]shell{
		"bash":            onTerminal("bash --norc -i", `eval "$(ccx completion bash)"`),
		"zsh":             onTerminal("zsh -fi", `bindkey -e; autoload compinit; compinit -uD; eval "$(ccx completion zsh)"`),
		"zsh, from fpath": onTerminal("zsh -fi", `bindkey -e; ccx completion zsh >~/_ccx; fpath+=~; autoload compinit; compinit -uD`),
		"fish": func(s testenv.Sandbox, lines []string) testenv.Result {
			const script = `ccx completion fish | source; for line in $argv; complete -C $line | cut -f1 >>$WORK/got; end`
			return s.Exec(s.Path("proj"), nil, "fish", append([]string{"-c", script}, lines...)...)
		},
		"powershell": func(s testenv.Sandbox, lines []string) testenv.Result {
			const script = `ccx completion powershell | Out-String | Invoke-Expression; foreach ($line in $env:LINES_TYPED -split ';') {
				(TabExpansion2 $line $line.Length).CompletionMatches | ForEach-Object { Invoke-Expression "Write-Output $($_.CompletionText)" } >>$env:WORK/got }`
			return s.WithPowerShell(t).With("LINES_TYPED="+strings.Join(lines, ";")).Exec(s.Path("proj"), nil, "pwsh", "-NoProfile", "-Command", script)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := completable(t)
			var lines []string
			for line := range completions {
				lines = append(lines, line)
			}
			r := complete(s, lines)
			data, _ := os.ReadFile(s.Path("got"))
			got := strings.Fields(string(data))
			if r.Exit != 0 || len(got) != len(lines) {
				t.Fatalf("for %q it gave %q\n%s", lines, got, r)
			}
			for i, line := range lines {
				if want := completions[line]; path.Clean(got[i]) != want && got[i] != s.Path("proj/"+want) {
					t.Errorf("%s: got %q, want %q", line, got[i], want)
				}
			}
		})
	}
}
