package e2e

import (
	"os"
	"os/exec"
	"regexp"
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
		git init -q home/src/shop; git -C home/src/shop commit -q --allow-empty -m first
		printf '#!/bin/sh\necho 2.1.358' >home/.local/bin/claude; chmod +x home/.local/bin/claude`)
	return s
}

func TestTheREADMEsCommandsWorkAndItsSamplesAreReal(t *testing.T) {
	t.Parallel()
	s, dir := newcomer(t), "$WORK/ccx"
	before, _ := testenv.Snap(s.Path("home/src"))
	// A terminal breaks lines and shortens the home, and a digest differs with each build.
	gist := func(output string) string {
		output = regexp.MustCompile(`\b[0-9a-f]{12}\b`).ReplaceAllString(strings.ReplaceAll(output, s.Path("home"), "~"), "DIGEST")
		return strings.Join(strings.Fields(output), " ")
	}
	for _, block := range codeBlocks(readPage(t, "README.md"), "sh|console") {
		if block[0] == "sh" {
			for line := range strings.Lines(block[1]) {
				if command, _, _ := strings.Cut(line, "  "); !strings.HasPrefix(command, "go test") {
					s.Sh(t, "cd "+dir+"; "+line)
				} else if !strings.Contains(readPage(t, "Taskfile.yml"), command+"\n") { // it is what is running now
					t.Errorf("task test does not run %s", command)
				}
			}
			continue
		}
		for _, exchange := range strings.Split("\n"+block[1], "\n$ ")[1:] {
			command, want, _ := strings.Cut(exchange, "\n")
			if r := s.Try("cd " + dir + "; " + command); gist(r.Stdout+r.Stderr) != gist(want) {
				t.Errorf("%s gives %s", command, r)
			}
			if next, moves := strings.CutPrefix(command, "cd "); moves {
				dir = next
			}
		}
	}
	after, _ := testenv.Snap(s.Path("home/src"))
	if left := s.Sh(t, "ls -A home/.local"); len(before) == 0 || len(before.Changes(after)) > 0 || left != "bin" || disk.Exists(s.Path("home/.claude")) {
		t.Errorf("uninstall left %q, and %q", before.Changes(after), left)
	}
}

func TestARuleIsOneFileAndOneRow(t *testing.T) {
	t.Parallel()
	s, blocks := newcomer(t), codeBlocks(readPage(t, "docs/architecture.md"), "go")
	table := strings.Replace(readPage(t, "internal/rules/table.go"), "return Set{\n", "return Set{\n"+blocks[1][1], 1)
	out := s.With("FILE="+blocks[0][1], "TABLE="+table).Sh(t, `cd ccx
		printf %s "$FILE" >internal/rules/rule_generated.go; printf %s "$TABLE" >internal/rules/table.go
		go install -ldflags '-s -w' ./cmd/ccx; cd ~/src/shop; ccx install; ccx doctor; ccx __complete install --disable :gen; ccx man`)
	for _, want := range []string{"OK  effective generated: refuses editing generated code", "\ngenerated\trefuses", `.B "generated"`} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}
