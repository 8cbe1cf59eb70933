package starter

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/git"
)

type files map[string]string

func projectOf(t *testing.T, all files) project {
	t.Helper()
	p := project{t.TempDir(), slices.Sorted(maps.Keys(all))}
	for name, content := range all {
		path := filepath.Join(p.root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return p
}

func TestCommands(t *testing.T) {
	t.Parallel()
	const tested = `{"scripts": {"test": "jest"}}`
	for _, c := range []struct {
		files       files
		setup, test string
	}{
		{files{"README.md": "", "sub/go.mod": ""}, "", ""},
		{files{"go.mod": ""}, "", "go test ./..."},
		{files{"go.mod": "", "Makefile": "build:\r\ntest: build\r\n"}, "", "make test"},
		{files{"go.mod": "", "Makefile": "test := x\ntests:\n"}, "", "go test ./..."},
		{files{"justfile": "test *args:\n"}, "", "just test"},
		{files{"justfile": "test name:\n"}, "", ""},
		{files{"Taskfile.yml": "tasks:\n  lint: {}\n  test:\n"}, "", "task test"},
		{files{"Cargo.toml": "[workspace]\n"}, "", "cargo test --workspace"},
		{files{"package.json": "\uFEFF" + tested, "package-lock.json": ""}, "npm ci", "npm test"},
		{files{"package.json": tested, "yarn.lock": "__metadata:\n"}, "yarn install --immutable", "yarn test"},
		{files{"package.json": tested, "bun.lockb": "\x00\xff"}, "bun install --frozen-lockfile", "bun run test"},
		{files{"package.json": `{"packageManager": "npm@11"}`, "yarn.lock": "", "package-lock.json": ""}, "npm ci", ""},
		{files{"package.json": `{"dependencies": {"a": "1"}}`}, "npm install --no-package-lock", ""},
		{files{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`}, "", ""},
		{files{"package.json": `{"scripts": {"test": "jest --watch"}}`}, "", ""},
		{files{"package.json": `{"scripts": {"test": "react-scripts test"}}`}, "", "CI=true npm test"},
		{files{"package.json": "{"}, "", ""},
		{files{"uv.lock": "", "pyproject.toml": "[tool.pytest.ini_options]"}, "uv sync --frozen", "uv run pytest"},
		{files{"requirements.txt": "flask"}, "", ""},
		{files{"package.json": tested, "pnpm-lock.yaml": "", "Gemfile.lock": "", ".rspec": ""}, "pnpm install --frozen-lockfile && bundle install", "pnpm test && bundle exec rspec"},
	} {
		if setup, test := projectOf(t, c.files).commands(); setup.script() != c.setup || test.script() != c.test {
			t.Errorf("%q: got %q and %q, want %q and %q", c.files, setup.script(), test.script(), c.setup, c.test)
		}
	}
}

func TestSequences(t *testing.T) {
	t.Parallel()
	for names, want := range map[string][]Sequence{
		"docs/adr/0001-a.md docs/adr/README.md docs/adr/template.md": {{Dir: "docs/adr", Pad: 4}},
		"ADR/099-a.md ADR/100-b.md rfcs/7-c.md":                      {{Dir: "ADR", Pad: 3}, {Dir: "rfcs"}},
		"decisions/ADR-01-a.md":                                      {{Dir: "decisions", FilePattern: `^decisions/ADR-(\d+)[^/]*$`, Pad: 2}},
		"adr/2024-01-05-a.md adr/20240105-b.md adr/README.md":        nil,
		"migrations/0001-a.md vendor/x/adr/0001-a.md":                nil,
	} {
		var got []Sequence
		for _, found := range (project{files: strings.Fields(names)}).sequences() {
			got = append(got, found.Sequence)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %+v, want %+v", names, got, want)
		}
	}
}

func TestProposeGoesByBranchesAndSkipsIgnoredFiles(t *testing.T) {
	t.Parallel()
	const commit = "git commit -q --allow-empty -m first; "
	for script, want := range map[string]string{
		":":                           `{"trunk":"work"}`,
		"git switch -qc main":         `{}`,
		commit + "git branch develop": `{"trunk":"develop"}`,
		commit + "git branch other":   `{}`,
		"git switch -qc main; echo go.mod >.gitignore; touch go.mod pom.xml": `{"land":{"check":"mvn test"}}`,
	} {
		s := testenv.New(t)
		s.Sh(t, "git init -q --template= -b work proj; cd proj; "+script)
		proposal, err := Propose(git.In(s.Path("proj"), s.Env), s.Path("proj"), false)
		if got, _ := json.Marshal(proposal.Policy); err != nil || string(got) != want {
			t.Errorf("%s: got %s (%v), want %s", script, got, err, want)
		}
	}
}
