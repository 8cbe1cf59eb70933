package githooks

import (
	"os"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/git"
)

func TestALineIsAddedFirstAndRemovedExactly(t *testing.T) {
	t.Parallel()
	line := Slot{t.TempDir(), git.PrePush}.LineToAdd("/opt/my tools/ccx", nil)
	for script, want := range map[string]string{
		"":                        "LINE\n",
		"npm test":                "LINE\nnpm test",
		"#!/bin/sh":               "#!/bin/sh\nLINE",
		"#!/bin/sh\nexit 0\n":     "#!/bin/sh\nLINE\nexit 0\n",
		"#!/bin/sh\r\nexit 0\r\n": "#!/bin/sh\r\nLINE\r\nexit 0\r\n",
		"\uFEFF#!/bin/sh\n\xff\n": "\uFEFF#!/bin/sh\nLINE\n\xff\n",
		"\n#!/bin/sh\n":           "LINE\n\n#!/bin/sh\n",
	} {
		added := line.AddTo([]byte(script))
		if got := strings.Replace(string(added), line.Text, "LINE", 1); got != want || len(leadingLines(added)) != 1 {
			t.Errorf("%q becomes %q, want %q", script, got, want)
		}
		if rest, found := line.RemoveFrom(added); !found || string(rest) != script {
			t.Errorf("%q comes back as %q", script, rest)
		}
	}
}

func TestOnlyALineOfCcxsFormIsRemoved(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "npm test", "npm test" + addedMark, line(git.PrePush, "/ccx", nil)} {
		if rest, found := (AddedLine{Text: text}).RemoveFrom([]byte(text + "\n")); found {
			t.Errorf("%q was removed, leaving %q", text, rest)
		}
	}
}

func TestCanAddLine(t *testing.T) {
	t.Parallel()
	const script = `echo '#!/bin/sh' >$F; chmod +x $F; `
	for setup, want := range map[string]bool{
		":":                                     true,
		script:                                  true,
		script + "mv $F proj/a; ln -s ../a $F":  true,
		script + "mv $F a; ln -s ../../a $F":    false,
		script + "ln $F proj/a":                 false,
		script + "chmod -x $F":                  false,
		script + "echo '#!/bin/node' >$F":       false,
		script + "echo '#!/usr/bin/fish' >$F":   false,
		script + `printf '\177ELF\000\001' >$F`: false,
		"ln -s nowhere $F":                      false,
		"mkdir $F":                              false,
		"rmdir proj/hooks":                      false,
	} {
		t.Run("", func(t *testing.T) {
			s := testenv.New(t)
			s.Sh(t, "mkdir -p proj/hooks; F=proj/hooks/pre-push; "+setup)
			if got := (Slot{s.Path("proj/hooks"), git.PrePush}).CanAddLine(s.Path("proj")); got != want {
				t.Errorf("%s: got %t", setup, got)
			}
		})
	}
}

// Verify must be green after --add-lines, whatever the script goes on to do.
func TestAScriptWithTheLineAddedCallsCcx(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	ccx := testenv.Exe("ccx")
	s.With("CCX="+ccx).Sh(t, `mkdir -p .husky/_; touch $CCX .husky/_/pre-push; chmod +x $CCX .husky/_/pre-push`)
	slot := Slot{s.Path(".husky/_"), git.PrePush}
	for _, script := range []string{
		"", "exit 0", "cat >/dev/null\n", "npm test\r\n", "if true; then\r\n npm test\r\nfi\r\n", "trap 'exit 0' EXIT\n",
		"#!/usr/bin/env sh\n. \"$(dirname -- \"$0\")/_/husky.sh\"\nnpx lint-staged\n", "eval \"$(some-tool init)\"\n", "exec other \"$@\"\n",
	} {
		if err := os.WriteFile(slot.Script(), slot.LineToAdd(s.Path(ccx), s.Env).AddTo([]byte(script)), 0o600); err != nil {
			t.Fatal(err)
		}
		if !slot.CallsCcx(s.Root, s.Env) {
			t.Errorf("%q does not call ccx", script)
		}
	}
}
