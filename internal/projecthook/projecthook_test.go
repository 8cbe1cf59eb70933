package projecthook

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/git"
	"ccx/internal/policy"
	"ccx/internal/store/approved"
	"ccx/internal/store/home"
)

func TestFilesGoOnlyWhereTheyAreSafe(t *testing.T) {
	t.Parallel()
	for run, want := range map[string]string{
		`lint`:                                  `lint`,
		`lint {files} && fmt "{files}"`:         `lint 'a b' 'c' && fmt 'a b' 'c'`,
		`test -z "$(gofmt -l {files})"`:         `test -z "$(gofmt -l 'a b' 'c')"`,
		`for f in {files}; do cat $f; done`:     `for f in 'a b' 'c'; do cat $f; done`,
		`diff "$(ls {files})" {files} ${files}`: `diff "$(ls 'a b' 'c')" 'a b' 'c' ${files}`,
		`sh -c "lint {files}"`:                  "",
		`lint --files={files}`:                  "",
		"echo `ls {files}`":                     "",
		"cat <<E\n$(ls {files})\nE":             "",
		`x={files}`:                             "",
		`lint # {files}`:                        "",
		`lint "`:                                "",
	} {
		c, err := parseCommand(run)
		if got := c.with([]string{"a b", "c"}); got != want || (err == nil) != (want != "") {
			t.Errorf("%s: got %q (%v), want %q", run, got, err, want)
		}
	}
}

func TestAnyNameReachesTheHookAsItIs(t *testing.T) {
	t.Parallel()
	testenv.Needs(t, testenv.AnyFileName)
	random, s := rand.New(rand.NewPCG(1, 2)), testenv.New(t)
	pieces := []string{"'", `"`, "$(", ")", "`", `\`, "\n", " ", "*", ";", "{files}", "é", "\xff", "-", "#", "a"}
	var names []string
	for range 20000 {
		name := []string{"f"}
		for range random.IntN(8) {
			name = append(name, pieces[random.IntN(len(pieces))])
		}
		names = append(names, strings.Join(name, ""))
	}
	c, _ := parseCommand(`printf '%s\0' {files}`)
	var got strings.Builder
	for _, batch := range batches(names, 1) {
		got.WriteString(s.Script(s.Root, "-c", c.with(batch)).Stdout)
	}
	if got.String() != strings.Join(names, "\x00")+"\x00" {
		t.Error("some name was changed, lost or run")
	}
}

func TestMissingPrograms(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	for script, want := range map[string]string{
		`git status; cd x; echo hi; [ -f a ]`: "",
		`! nope a | git x && env A=1 nada`:    "nope nada",
		`test -z "$(nope)"; ./tools/x`:        "nope ./tools/x",
		`for f in a; do nope; done; nope`:     "nope",
		`if nope; then nada; fi`:              "nope",
		`command -v nope || exit 0; nope`:     "",
		`git x || nope; [ -f a ] && nada`:     "",
		`nope() { nada; }; nope`:              "",
		`case a in b) nope;; esac; "$X" a`:    "",
		`PATH=bin nope; nada`:                 "",
		`export PATH=bin:$PATH; nope`:         "",
		`if [ -f x ]; then . ./x; fi; nope`:   "",
		`cd web && ./gradlew`:                 "",
		"#!/usr/bin/env -S nope -u\nnada":     "nope",
		"#!/usr/bin/env sh\nnada":             "nada",
	} {
		hook := approved.Hook{Hook: policy.Hook{Script: "check"}}
		if got := strings.Join(Missing(hook, []byte(script), s.Root, s.Env), " "); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestAnExampleFileMatchesThePatterns(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	s.Sh(t, "mkdir src")
	for patterns, want := range map[string]string{
		"*.go": "example.go", "src": "src/example.txt", "docs/": "docs/example.txt", "/web/**/*.[jt]s?": "web/example.jsx", "a/**": "a/example.txt",
		"go.mod": "go.mod", "[!a]*.c": "_example.c", "*.go !example* Makefile": "Makefile", "../x": "",
	} {
		if got := ExampleFile(approved.Hook{Hook: policy.Hook{Files: strings.Fields(patterns)}}, s.Root); got != want {
			t.Errorf("%s: got %q, want %q", patterns, got, want)
		}
	}
}

func TestWhatCountsAsAChange(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	read := func(hooks, script string) Declared {
		s.With("HOOKS="+hooks).Sh(t, `echo "{\"hooks\": {$HOOKS}}" >ccx.config.json; printf '`+script+`' >x.sh`)
		d, err := ReadIn(s.Root, s.Env)
		if err != nil || d.Err() != nil {
			t.Fatal(err, d.Err())
		}
		return d
	}
	const a, b, c = `"a": {"on": "pre-commit", "script": "x.sh", "fix": true}`, `"b": {"on": "pre-commit", "run": "b", "fix": true}`, `"c": {"on": "pre-push", "run": "c"}`
	before := read(a+","+b+","+c, `true\n`).Hooks
	for _, now := range []struct{ hooks, script, want string }{
		{c + "," + a + "," + b, `\357\273\277true\r\n`, ""},
		{a + "," + b + "," + c, `false\n`, "a (changed)"},
		{b + "," + a, `true\n`, "b (reordered), a (reordered), c (removed)"},
		{b + "," + strings.Replace(c, `"c"`, `"d"`, 1), ``, "d (new), a (removed), c (removed)"},
	} {
		if got := Summary(read(now.hooks, now.script).Changes(before, home.Dir(s.Root))); got != now.want {
			t.Errorf("%s: got %q, want %q", now.hooks, got, now.want)
		}
	}
}

func TestADeclarationThatCannotBeUsed(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	s.Sh(t, "mkdir p; echo secret >key; ln -s ../key p/link")
	for hook, want := range map[string]string{
		`"push": {"on": "pre-push", "run": "true"}`:       "name of one of ccx's rules",
		`"h": {"on": "pre-push", "script": "x.sh --fix"}`: "there is no such file",
		`"h": {"on": "pre-push", "script": "link"}`:       "outside the repository",
		`"h": {"on": "pre-push", "run": "if true"}`:       "the shell cannot read",
	} {
		s.With("HOOK="+hook).Sh(t, `printf '{"hooks": {\n%s}}' "$HOOK" >p/ccx.config.json`)
		if d, _ := ReadIn(s.Path("p"), s.Env); d.Err() == nil || !strings.Contains(d.Err().Error(), want) || d.Faults[0].Line != 2 {
			t.Errorf("%s: %v", hook, d.Err())
		}
	}
}

func TestAFileThatIsRunFromTheCheckoutIsNamed(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	s.Sh(t, "git init -q; echo >a.sh; echo >b.py; echo >data; echo >local; git add a.sh b.py data")
	hook := approved.Hook{Hook: policy.Hook{On: git.PreCommit, Run: "./a.sh data; python3 b.py; cat data; ./local"}}
	if got := Unapproved(hook, nil, s.Root, s.Env); !slices.Equal(got, []string{"a.sh", "b.py"}) {
		t.Error(got)
	}
}

func TestEndlessOutputKeepsItsStartAndEnd(t *testing.T) {
	t.Parallel()
	var e excerpt
	for _, part := range []string{"first\n", strings.Repeat("x", 1<<20), "\nlast"} {
		_, _ = e.Write([]byte(part))
	}
	if got := e.String(); len(got) > 2*excerptHalf+100 || !strings.HasPrefix(got, "first\n") || !strings.HasSuffix(got, "\nlast\n") || !strings.Contains(got, "left out 896") {
		t.Errorf("%d bytes", len(got))
	}
}
