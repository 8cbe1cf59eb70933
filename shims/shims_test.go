package shims

import (
	"os"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/git"
)

// Without ccx, the shim must find the chained hook from $0 alone.
func TestTheShimKnowsItsPlaceInEverySpellingOfWindows(t *testing.T) {
	t.Parallel()
	testenv.Needs(t, testenv.AnyFileName)
	s := testenv.New(t)
	s.Sh(t, `mkdir -p C:/proj/.git/hooks C:/proj/.git/ccx-chained-commit-msg-01; cd C:/proj/.git/ccx-chained-commit-msg-01
		printf '#!/bin/sh\necho chained "$1"\n' >commit-msg; chmod +x commit-msg`)
	if err := os.WriteFile(s.Path("shim"), Script(git.CommitMsg, s.Path("missing/ccx.exe")), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, self := range []string{
		`C:/proj/.git/hooks/commit-msg`, `C:\proj\.git\hooks\commit-msg`, `C:/proj/.git/hooks\commit-msg.legacy`,
		s.Path("C:/proj/.git/hooks/commit-msg"), // as /c/proj is to Git Bash
	} {
		r := s.Exec(s.Root, nil, testenv.Shell(), "-c", ". ./shim", self, "message")
		if r.Exit != 0 || r.Stdout != "chained message\n" || strings.Contains(r.Stderr, `\`) {
			t.Errorf("as %s: %s", self, r)
		}
	}
}

func TestOnlyTheShellsNameDiffersOnWindows(t *testing.T) {
	t.Parallel()
	first, rest, _ := strings.Cut(onSystem("windows", source), "\n")
	if first != "#!/usr/bin/env sh" || onSystem("linux", source) != "#!/bin/sh\n"+strings.Replace(rest, " in Git Bash", "", 1) {
		t.Errorf("the script for Windows starts with %q, or differs further down", first)
	}
	if strings.Contains(rest, "\r") || !IsSigned([]byte(rest)) {
		t.Error("the script has CRLF line ends, or has lost its signature")
	}
}
