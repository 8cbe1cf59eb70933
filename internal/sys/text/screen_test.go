package text

import (
	"os/exec"
	"strings"
	"testing"
)

func needsTilde(t *testing.T) {
	t.Helper()
	if onWindows {
		t.Skip("this test needs a system on which ccx writes the home as ~")
	}
}

func TestFitBreaksProseAndKeepsCommandsWhole(t *testing.T) {
	t.Parallel()
	needsTilde(t)
	screen := Screen{Width: 30, Home: "/home/dev"}
	for line, want := range map[Message]string{
		Prose("é é é é é é é é é é é é é é é é"):                   "é é é é é é é é é é é é é é é\n  é",
		Prose("  /home/dev/a and /home/developer/b (/home/dev/c)"): "  ~/a and /home/developer/b\n    (~/c)",
		Prose("    four spaces do not make a command"):             "    four spaces do not make a\n      command",
		Prose("hint: git status fails, so ask someone"):            "hint: git status fails, so ask\n  someone",
		Prose("git will not run ccx's hook in /home/dev/shop"):     "git will not run ccx's hook in\n  ~/shop",

		Run("    ", "/home/dev/ccx send wt 'see /home/dev/a when you can'"): "    ~/ccx send wt 'see /home/dev/a when you can'",
		Run("hint: if so, run: ", "ccx claim release --force 42"):           "hint: if so, run:\n  ccx claim release --force 42",
		Run("fix: ", "'/home/dev/a b/ccx' install --refresh"):               "fix:\n  ~/'a b/ccx' install --refresh",
		Run("if it moved, run ", "make it so").Suffix(", then try again"):   "if it moved, run make it so,\n  then try again",
	} {
		if got := screen.Fit(line); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
		if got := (Screen{}).Fit(line); got != line.String() {
			t.Errorf("for a pipe, got %q", got)
		}
	}
}

func TestACommandStaysWholeAtEveryWidth(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"chmod +x '/srv/my hooks/guard.sh'", `$'/opt/a\012 b/ccx' worktree restore`, "any program at all"} {
		for width := 10; width <= 100; width++ {
			m := Run("The primary is on topic, where an agent left it. Run ", command).Suffix(" to put it back on main.")
			if got := (Screen{Width: width}).Fit(m); !strings.Contains(got, " "+command) {
				t.Fatalf("at %d, the command is broken:\n%s", width, got)
			}
		}
	}
}

func TestNoPartOfAMessageAddsALine(t *testing.T) {
	t.Parallel()
	for _, width := range []int{0, 80} {
		if got := (Screen{Width: width}).Fit(Message{"a\n", "b\r", "c\x1b"}, Prose("d")); got != `a\nb\rc\x1b`+"\nd" {
			t.Errorf("at %d, got %q", width, got)
		}
	}
}

func TestTableFitsItsLastColumn(t *testing.T) {
	t.Parallel()
	rows := [][]string{{"A", "B"}, {"", "one two three four five six seven"}, {"a\nb", "x"}}
	for width, want := range map[int]string{
		0:  "A     B\n-     one two three four five six seven\na\\nb  x\n",
		36: "A     B\n-     one two three four five six\n      seven\na\\nb  x\n",
		35: "A\n  B\n-\n  one two three four five six seven\na\\nb\n  x\n",
	} {
		if got := (Screen{Width: width}).Table(rows); got != want {
			t.Errorf("at %d, got\n%s", width, got)
		}
	}
}

func TestAShortenedCommandMeansTheSameToAShell(t *testing.T) {
	t.Parallel()
	needsTilde(t)
	for _, home := range []string{"/home/dev", "/home/o'neil home"} {
		words := Command{home + "/bin/ccx", home + "/a b", home + "/it's", "see " + home + "/c", home + "/d", home + "2/e"}
		for first := range words {
			shown := Screen{Width: 20, Home: home}.Fit(Run("    ", "printf '%s|' "+words[first:].In(Sh)))
			shortened := Screen{Width: 20, Home: home}.Fit(Run("    ", words[first:].In(Sh)))
			for _, script := range []string{shown, "printf '%s|' " + shortened} {
				sh := exec.Command("sh", "-c", script)
				sh.Env = []string{"HOME=" + home}
				if out, err := sh.Output(); err != nil || string(out) != strings.Join(words[first:], "|")+"|" {
					t.Errorf("%s gives %s (%v)", script, out, err)
				}
			}
			if first == 0 && !strings.HasPrefix(strings.ReplaceAll(shortened, `"`, "'"), "    ~/bin/ccx ~/'a b'") {
				t.Errorf("not shortened: %s", shortened)
			}
		}
	}
}

func TestATableThatCannotFitBecomesRecords(t *testing.T) {
	t.Parallel()
	rows := [][]string{{"BRANCH", "AHEAD", "CLAIMS", "PATH"}, {"a-rather-long-name", "2", "", "/home/dev/a"}}
	if got := (Screen{Width: 30, Home: "/home/dev"}).Table(rows); got != "a-rather-long-name\n  ahead 2, path ~/a\n" {
		t.Errorf("got\n%s", got)
	}
}
