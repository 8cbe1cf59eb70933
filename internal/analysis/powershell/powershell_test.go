package powershell

import (
	"errors"
	"strings"
	"testing"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/flow"
	"ccx/internal/e2e/testenv"
)

// started simulates a script, and describes each run of git and each change to a file as "FOLDER: COMMAND".
// A ? follows one that may not happen, and * stands for what is unknown.
func started(s testenv.Sandbox, script argv.Word) (runs string, err error) {
	var all []string
	sim := bash.NewSimulator(s.Env)
	sim.Models = func(program argv.Word) bash.Model {
		if program.In("pwsh cmd") {
			return func(cmd bash.Command) bash.Outcome { return Start(sim, cmd) }
		}
		if !program.In("git tee rm mv cp") {
			return nil
		}
		return func(cmd bash.Command) bash.Outcome {
			run := s.Short((cmd.Dir + ": " + cmd.Program + " " + argv.Join(cmd.Args, ",")).Shown(), ".")
			if !cmd.Sure {
				run += "?"
			}
			all = append(all, run)
			return bash.Outcome{}
		}
	}
	Run(sim, bash.Launch{Dir: argv.Word(s.Root)}, script)
	return strings.Join(all, "; "), sim.Budget.Err()
}

func TestProgramsThatAScriptStarts(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	s.Sh(t, `mkdir a b; touch a/x.go a/z.txt; printf '1\r\n\r\n3' >lines`)
	defer s.Watch(t)()
	for script, want := range map[argv.Word]string{
		// Folders and branches
		`Set-Location .\a; git one`:                        "./a: git one",
		`Push-Location a; Pop-Location; cd none; git one`:  ".: git one",
		`if ($unset) { cd a; git one }; git two`:           "./a: git one?; *: git two",
		`if (Test-Path a) { git one } else { git two }`:    ".: git one",
		`try { throw 'x'; git 1 } catch { git 2 }`:         ".: git 2",
		`foreach ($d in 'a', 'b') { git $d }`:              ".: git a; .: git b",
		`function f($To = 'x') { git $To }; f; f -To y`:    ".: git x; .: git y",
		`$a = 'x', 'y z'; git @a "$($a[0])!" '$a' (1 + 2)`: ".: git x,y z,x!,$a,3",

		// Files
		`'x' >> a\log`:                         ".: tee -a,--,a/log",
		`Remove-Item a -Rec`:                   ".: rm -r,--,a",
		`Remove-Item a -WhatIf`:                "",
		`gci a -Filter *.go | Remove-Item`:     ".: rm --,./a/x.go",
		`Rename-Item a/x.go y.go`:              ".: mv -T,--,a/x.go,a/y.go",
		`[IO.File]::WriteAllText('new', 'hi')`: ".: tee --,new",

		// Values are exact or unknown
		`git (Get-Content lines)`:                                 ".: git 1,,3",
		`git (Get-Content lines | select -Last 1)`:                ".: git 3",
		`git (Get-Content lines -Tail 1)`:                         ".: git *",
		`git 'a//b'.Split('/')[2]`:                                ".: git b",
		`git ('a' | Out-String).Trim()`:                           ".: git a",
		`git ('b', 'a' | Sort-Object)`:                            ".: git *",
		`git ('b', 'a' | Select-Object -Index 1)`:                 ".: git *",
		`git ($null ?? 'a') ([char]97) ([char]'7') ([char]55296)`: ".: git *,a,*,*",
		`git ('a' -in 'a', 'b') ('a' -contains 'a', 'b')`:         ".: git True,False",
		`Write-Host 'git one' # git two`:                          "",
		`iex 'git one'`:                                           ".: git one",
		`pwsh -EncodedCommand ZwBpAHQAIADpAA==`:                   ".: git é",
		`cmd /c "cd /d a & git one"`:                              "./a: git one",
	} {
		if got, err := started(s, script); got != want || err != nil {
			t.Errorf("%s\ngot  %q (%v)\nwant %q", script, got, err, want)
		}
	}
}

func TestNothingRunsInAScriptThatDoesNotParse(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	for script, want := range map[string]error{
		"git one\n'unclosed":                    flow.ErrSyntax,
		"git one\n" + strings.Repeat("(", 1000): flow.ErrDeep,
	} {
		if got, err := started(s, argv.Word(script)); got != "" || !errors.Is(err, want) {
			t.Errorf("%.20q: got %q and %v, want %v", script, got, err, want)
		}
	}
}
