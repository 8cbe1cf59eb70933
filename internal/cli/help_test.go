package cli

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"ccx/internal/e2e/testenv"
)

// commandLines lists what is typed to name each command and group.
func commandLines(typed string, command *cli.Command) []string {
	all := []string{typed}
	for _, sub := range command.Subcommands {
		all = append(all, commandLines(typed+" "+sub.Name, sub)...)
	}
	return all
}

func TestEveryCommandHasHelpThatFitsAndAnExampleThatParses(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	testenv.Needs(t, testenv.Go)
	bin := t.TempDir()
	if err := testenv.Build(filepath.Join(bin, testenv.Exe("ccx")), "cmd/ccx", ""); err != nil {
		t.Fatal(err)
	}
	s := testenv.New(t, bin)
	page := strings.ReplaceAll(s.Sh(t, testenv.Project+"ccx man"), `\-`, "-")
	for _, typed := range commandLines("ccx", app{}.root()) {
		help := s.Sh(t, typed+" --help")
		if other := s.Sh(t, strings.Replace(typed, "ccx", "ccx help", 1)); other != help {
			t.Errorf("the help command differs for %s:\n%s", typed, other)
		}
		if wide := regexp.MustCompile(`.{81,}`).FindString(help); wide != "" {
			t.Errorf("%s: wider than 80 columns: %s", typed, wide)
		}
		if !strings.Contains(page, typed) {
			t.Errorf("the man page lacks %s", typed)
		}
		_, example, _ := strings.Cut(help, "\nExample: ")
		example, _, _ = strings.Cut(example, "\n")
		if !strings.Contains(example, typed) {
			t.Errorf("%s has no example of its own:\n%s", typed, help)
		}
		if r := s.Try("cd wt; man() { cat; }; " + example); r.Exit == exitUsage || strings.Contains(r.Stderr, "--help") {
			t.Errorf("%s: %s", example, r)
		}
	}
}
