package e2e

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/disk"
)

const module = "../.."

func readPage(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(module + "/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// codeBlocks returns the language and the text of each block in some languages.
func codeBlocks(page, languages string) (blocks [][2]string) {
	for _, match := range regexp.MustCompile("(?s)```("+languages+")\n(.*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, [2]string{match[1], match[2]})
	}
	return blocks
}

// newcomer is a machine with Go, a copy of the source in ccx, the repository ~/src/shop, and no ccx yet.
func newcomer(t *testing.T) testenv.Sandbox {
	t.Helper()
	testenv.Slow(t)
	out, err := exec.Command("go", "env", "GOROOT", "GOCACHE", "GOMODCACHE", "GOFLAGS", "CGO_ENABLED").Output()
	if err != nil {
		t.Fatal(err)
	}
	env := strings.Split(string(out), "\n")
	s := testenv.New(t, env[0]+"/bin")
	// With -trimpath the build cache serves the copy of the source too.
	s = s.With("GOCACHE="+env[1], "GOMODCACHE="+env[2], "GOFLAGS=-trimpath "+env[3], "CGO_ENABLED="+env[4], "GOPROXY=off", "GOTOOLCHAIN=local",
		"PATH="+s.Path("home/go/bin")+":"+s.Env.Get("PATH"))
	here, _ := os.Getwd()
	s.With("SOURCE="+disk.Resolve(here+"/"+module)).Sh(t, `go telemetry off; mkdir -p ccx home/src home/.local/bin
		for part in go.mod go.sum cmd githooks install internal manifests shims; do cp -R "$SOURCE/$part" ccx; done
		git init -q home/src/shop; echo Shop >home/src/shop/README.md; git -C home/src/shop add .; git -C home/src/shop commit -qm first
		printf '#!/bin/sh\necho 2.1.358' >home/.local/bin/claude; chmod +x home/.local/bin/claude`)
	return s
}

// reader does what a page says, block by block.
type reader struct {
	t *testing.T
	s testenv.Sandbox
	// dirs has where the person is, and where the agent is.
	dirs map[bool]string
}

func (r *reader) follow(page string) {
	for _, block := range codeBlocks(readPage(r.t, page), "sh|console|json") {
		switch language, content := block[0], block[1]; {
		case language == "console":
			for _, exchange := range regexp.MustCompile(`(?m)^(agent)?\$ (.*)\n((?:[^$a].*\n|\n)*)`).FindAllStringSubmatch(content, -1) {
				r.run(exchange[2], exchange[3], exchange[1] == "agent")
			}
		case language == "sh":
			for line := range strings.Lines(content) {
				r.run(strings.TrimSpace(line), "", false)
			}
		case page == "docs/guide.md":
			r.s.With("POLICY="+content).Sh(r.t, `printf %s "$POLICY" >~/src/shop/ccx.config.json`)
		}
	}
}

// run compares what a command does with a sample of its output: whether it fails, the rules that it names, and its rows' statuses.
func (r *reader) run(command, sample string, byAgent bool) {
	if test, _, _ := strings.Cut(command, "  "); strings.HasPrefix(test, "go test") { // that is what is running now
		if !strings.Contains(readPage(r.t, "Taskfile.yml"), test+"\n") {
			r.t.Errorf("task test does not run %s", test)
		}
		return
	}
	s, got := r.s, testenv.Result{}
	if byAgent {
		s = s.Agent().With("PATH=" + s.Env.Get("PATH") + ":" + s.Path("home/.local/share/ccx/bin"))
		verdict, err := s.Call(r.dirs[byAgent], "Bash", map[string]string{"command": command})
		if err != nil || verdict.Refusal != "" {
			got = testenv.Result{Exit: 1, Stderr: fmt.Sprint(verdict.Refusal, err)}
		}
	}
	if got.Exit == 0 {
		got = s.Script(r.dirs[byAgent], "-ec", command+"\npwd >\"$WORK/pwd\"")
		r.dirs[byAgent] = cmp.Or(strings.TrimSpace(s.Try("cat pwd && rm pwd").Stdout), r.dirs[byAgent])
	}
	facts := regexp.MustCompile(`(?m)\[[a-z-]+\]|^(RED|OFF) \w+|^(Landed|FAILED)`)
	fails := strings.Contains(sample, "ccx refused") || strings.Contains(sample, "FAILED")
	if fails != (got.Exit != 0) || sample != "" && !slices.Equal(facts.FindAllString(got.Stdout+got.Stderr, -1), facts.FindAllString(sample, -1)) {
		r.t.Fatalf("%s gives %s", command, got)
	}
}

func TestTheManualsCommandsWork(t *testing.T) {
	t.Parallel()
	s := newcomer(t)
	r := reader{t, s, map[bool]string{false: s.Path("ccx"), true: s.Path("home/src/shop")}}
	r.follow("README.md")
	s.Sh(t, "git -C home/src/shop log -1 --format=%s | grep shipping")
	r.dirs[false] = s.Path("home/src/shop")
	r.follow("docs/verify.md")
	r.follow("docs/guide.md")
	if left := s.Sh(t, "ls -A home/.local; ls home/src/shop/.git/hooks | grep -v sample || :"); left != "bin" || disk.Exists(s.Path("home/.claude")) {
		t.Errorf("uninstall left %q", left)
	}
}

func TestARuleIsOneFileAndOneRow(t *testing.T) {
	t.Parallel()
	s, blocks := newcomer(t), codeBlocks(readPage(t, "docs/development.md"), "go")
	table := strings.Replace(readPage(t, "internal/rules/table.go"), "return Set{\n", "return Set{\n"+blocks[1][1], 1)
	out := s.With("FILE="+blocks[0][1], "TABLE="+table).Sh(t, `cd ccx
		printf %s "$FILE" >internal/rules/rule_generated.go; printf %s "$TABLE" >internal/rules/table.go
		go install -ldflags '-s -w' ./cmd/ccx; cd ~/src/shop; ccx install; ccx doctor --verbose; ccx __complete install --disable :gen; ccx man`)
	for _, want := range []string{"OK  effective generated: refuses editing generated code", "\ngenerated\trefuses", `.B "generated"`} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}
