package starter

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
)

// command is shell text, with the file that suggests it. The zero command means that there is none.
type command struct{ run, from string }

// commands run one after another.
type commands []command

func (all commands) script() string {
	var runs []string
	for _, c := range all {
		runs = append(runs, c.run)
	}
	return strings.Join(runs, " && ")
}

func (all commands) evidence() string {
	var files []string
	for _, c := range all {
		files = append(files, c.from)
	}
	return text.List(files)
}

// sign says that a command fits a project that has one of some files, if its text matches a pattern.
type sign struct{ files, pattern, run string }

// taskRunners hold a project's own way to run all its tests, so they come before any language's.
var taskRunners = []sign{
	{"GNUmakefile makefile Makefile", `(?m)^test\s*:([^=]|$)`, "make test"},
	{"justfile Justfile .justfile", `(?m)^@?test( +\*\w+| +\w+=\S+)*:([^=]|$)`, "just test"},
	{"Taskfile.yml Taskfile.yaml", `(?m)^tasks:(?s:.*)^  test:`, "task test"},
}

// languages has, for each language, the signs of its setup and of its tests. The first that fits counts.
// A language whose tools fetch what they need by themselves, such as Go, has no setup.
var languages = []struct{ setup, test []sign }{
	{test: []sign{{"go.mod", "", "go test ./..."}}},
	{test: []sign{{"Cargo.toml", `(?m)^\[workspace\]`, "cargo test --workspace"}, {"Cargo.toml", "", "cargo test"}}},
	{
		setup: []sign{{"Gemfile.lock", "", "bundle install"}},
		test:  []sign{{".rspec", "", "bundle exec rspec"}, {"bin/rails", "", "bin/rails test"}},
	},
	{
		setup: []sign{{"composer.lock", "", "composer install"}},
		test:  []sign{{"composer.json", `"test"\s*:`, "composer test"}, {"phpunit.xml phpunit.xml.dist", "", "vendor/bin/phpunit"}},
	},
	{setup: []sign{{"mix.lock", "", "mix deps.get"}}, test: []sign{{"mix.exs", "", "mix test"}}},
	{test: []sign{{"gradlew", "", "./gradlew test"}, {"mvnw", "", "./mvnw test"}, {"pom.xml", "", "mvn test"}}},
	{test: []sign{{"Package.swift", "", "swift test"}}},
}

func (p project) firstFit(signs []sign) command {
	for _, s := range signs {
		for name := range strings.FieldsSeq(s.files) {
			if p.has(name) && regexp.MustCompile(s.pattern).MatchString(p.read(name)) {
				return command{s.run, name}
			}
		}
	}
	return command{}
}

// commands finds what sets up a worktree, and what tests it.
func (p project) commands() (setup, test commands) {
	add := func(s, t command) { setup, test = append(setup, s), append(test, t) }
	add(p.node())
	add(p.python())
	for _, language := range languages {
		add(p.firstFit(language.setup), p.firstFit(language.test))
	}
	if own := p.firstFit(taskRunners); own.run != "" {
		test = commands{own}
	}
	none := func(c command) bool { return c.run == "" }
	return slices.DeleteFunc(setup, none), slices.DeleteFunc(test, none)
}

// nodeManagers install exactly what the lock file says, so that a new worktree starts without changes.
var nodeManagers = []struct {
	name, test string
	install    []sign
}{
	{"pnpm", "pnpm test", []sign{{"pnpm-lock.yaml", "", "pnpm install --frozen-lockfile"}}},
	{"yarn", "yarn test", []sign{
		{"yarn.lock", "(?m)^__metadata:", "yarn install --immutable"}, {"yarn.lock", "", "yarn install --frozen-lockfile"},
	}},
	{"bun", "bun run test", []sign{{"bun.lock bun.lockb", "", "bun install --frozen-lockfile"}}},
	{"npm", "npm test", []sign{{"package-lock.json npm-shrinkwrap.json", "", "npm ci"}}},
}

func (p project) node() (setup, test command) {
	const file = "package.json"
	var manifest struct {
		PackageManager                string
		Scripts                       struct{ Test string }
		Dependencies, DevDependencies map[string]string
	}
	if jsonfile.Unmarshal([]byte(p.read(file)), &manifest) != nil {
		return setup, test
	}
	named, _, _ := strings.Cut(manifest.PackageManager, "@")
	run := "npm test"
	for _, manager := range nodeManagers {
		if install := p.firstFit(manager.install); manager.name == named || named == "" && install.run != "" {
			setup, run = install, manager.test
			break
		}
	}
	if setup.run == "" && cmp.Or(named, "npm") == "npm" && len(manifest.Dependencies)+len(manifest.DevDependencies) > 0 {
		setup = command{"npm install --no-package-lock", file}
	}
	// npm's placeholder always fails, and a watcher never ends.
	script := manifest.Scripts.Test
	if script == "" || regexp.MustCompile(`no test specified|--watch(All)?( |$)`).MatchString(script) {
		return setup, test
	}
	if strings.Contains(script, "react-scripts") { // it watches unless CI is set
		run = "CI=true " + run
	}
	return setup, command{run, file}
}

func (p project) python() (setup, test command) {
	var prefix string
	for _, manager := range []struct{ lock, install, prefix string }{
		{"uv.lock", "uv sync --frozen", "uv run "},
		{"poetry.lock", "poetry install", "poetry run "},
		{"pdm.lock", "pdm sync", "pdm run "},
		{"Pipfile.lock", "pipenv sync --dev", "pipenv run "},
	} {
		if p.has(manager.lock) {
			setup, prefix = command{manager.install, manager.lock}, manager.prefix
			break
		}
	}
	return setup, p.firstFit([]sign{
		{"pytest.ini conftest.py tests/conftest.py", "", prefix + "pytest"},
		{"pyproject.toml setup.cfg tox.ini Pipfile requirements-dev.txt requirements.txt", `\bpytest\b`, prefix + "pytest"},
	})
}
