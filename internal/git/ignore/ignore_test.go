package ignore

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
)

func TestPatternsMatchWhatGitIgnores(t *testing.T) {
	t.Parallel()
	pieces := []string{
		"a", "b", "ab", "x.go", "*", "**", "***", "*.go", "a*", "*b", "a**b", "?", "[!a]", "[^b]", "[a-b]", "[!x]*", "[[:alpha:]]b", "[]a]",
		`\a`, `a\ `, "a ", "#a", `\#a`,
	}
	names := []string{"a", "b", "ab", "x.go", ".b", "a ", "#a", "]"}
	random := rand.New(rand.NewPCG(1, 1))
	some := func(of []string, most int) string {
		picked := make([]string, 1+random.IntN(most))
		for i := range picked {
			picked[i] = of[random.IntN(len(of))]
		}
		return strings.Join(picked, "/")
	}
	s := testenv.New(t)
	s.Sh(t, "git init -q repo")
	var files []string
	var patterns Patterns
	for n := range 300 {
		folder, lines := fmt.Sprint("case", n), make([]string, 1+random.IntN(3))
		for i := range lines {
			lines[i] = some([]string{"", "", "", "!", "/", "!/"}, 1) + some(pieces, 4) + some([]string{"", "", "/"}, 1)
		}
		if err := os.Mkdir(s.Path("repo/"+folder), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(s.Path("repo/"+folder+"/.gitignore"), []byte(strings.Join(lines, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
		patterns = append(patterns, Parse(folder, lines)...)
		for range 20 {
			files = append(files, folder+"/"+some(names, 5))
		}
	}
	answer := s.Exec(s.Path("repo"), []byte(strings.Join(files, "\x00")), "git", "check-ignore", "-z", "--stdin")
	ignored := strings.Split(answer.Stdout, "\x00")
	if len(ignored) < len(files)/20 {
		t.Fatalf("too few files are ignored to prove anything: %s", answer)
	}
	for _, file := range files {
		if got := patterns.Match(file); got != slices.Contains(ignored, file) {
			folder, _, _ := strings.Cut(file, "/")
			lines, _ := os.ReadFile(s.Path("repo/" + folder + "/.gitignore"))
			t.Errorf("%q under %q: got %v, unlike git", file, lines, got)
		}
	}
}
