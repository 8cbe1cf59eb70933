//go:build interop

package packages

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/disk"
)

// target is the only one that the tests build, since they can run no other.
const target = runtime.GOOS + "_" + runtime.GOARCH

// workshop is a machine with Go, and with the checkout's files as one commit in src, which has no tag and no remote.
type workshop struct{ testenv.Sandbox }

func newWorkshop(t *testing.T) workshop {
	t.Helper()
	checkout := disk.Resolve(goSays(t, ".", "list", "-m", "-f", "{{.Dir}}"))
	task, err := exec.LookPath(os.Getenv("TASK"))
	if err != nil {
		t.Fatal("run these tests with task packages: ", err)
	}
	s := testenv.New(t, goSays(t, checkout, "env", "GOROOT")+"/bin").
		With("CHECKOUT="+checkout, "TASK="+task, "GOPROXY=off", "GOTOOLCHAIN=local")
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOFLAGS", "CGO_ENABLED"} { // so that nothing is compiled again
		s = s.With(name + "=" + goSays(t, checkout, "env", name))
	}
	s.Sh(t, `test -x "$CHECKOUT/.tools/goreleaser/bin/goreleaser" || { echo goreleaser is not installed: run task packages; exit 1; }
		go telemetry off
		git init -q src
		git -C src --work-tree "$CHECKOUT" add -A
		GIT_COMMITTER_DATE=2020-02-03T04:05:06+09:00 git -C src commit -qm all
		git -C src reset -q --hard`)
	return workshop{s}
}

func goSays(t *testing.T, dir string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// release is the folder that `task dist` has filled.
type release struct{ dir, version string }

func (r release) archive() string   { return r.dir + "/ccx_" + r.version + "_" + target + ".tar.gz" }
func (r release) deb() string       { return r.dir + "/ccx_" + r.version + "_" + runtime.GOARCH + ".deb" }
func (r release) checksums() string { return r.dir + "/ccx_" + r.version + "_checksums.txt" }

// dist runs `task dist` with some variables, after a script that enters a clone.
func (w workshop) dist(t *testing.T, enter, variables string) release {
	t.Helper()
	dir := t.TempDir()
	version := w.With("OUT="+dir).Sh(t, enter+`
		ln -sfn "$CHECKOUT/.tools/goreleaser" .tools/goreleaser
		"$TASK" dist TARGETS=`+target+" "+variables+` >&2
		cp bin/dist/* "$OUT"
		bin/ccx --version`)
	return release{dir, strings.TrimPrefix(version, "ccx version ")}
}
