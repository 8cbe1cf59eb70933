package testenv

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"

	"ccx/internal/sys/disk"
)

// coverVariable names the folder in which `task cover` collects coverage data.
const coverVariable = "CCX_TEST_COVERDIR"

// Build compiles a package of this module to a path, as `task build` does ccx. version may be "" for the one in the source.
// The program has the race detector if the test has, and records its coverage under `task cover`.
func Build(path, pkg, version string) error {
	// Unlike go build, go run keeps the linked program in the build cache. With -exec cp it copies the program and does not start it.
	args, rest := []string{"run", "-exec=cp", "-trimpath", "-buildvcs=false"}, []string{"ccx/" + pkg, path}
	if onWindows { // which has no cp
		args, rest = []string{"build", "-o", path, "-trimpath", "-buildvcs=false"}, rest[:1]
	}
	tags, ldflags, cgo := "urfave_cli_no_docs", "-s -w", "0"
	if version != "" {
		ldflags += " -X main.version=" + version
	}
	if detectsRaces() {
		args, cgo = append(args, "-race"), "1"
	}
	if dir := os.Getenv(coverVariable); dir != "" {
		args, tags, ldflags = append(args, "-cover"), tags+",cover", ldflags+" -X 'main.coverDir="+dir+"'"
	}
	cmd := exec.Command("go", slices.Concat(args, []string{"-tags", tags, "-ldflags", ldflags}, rest)...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED="+cgo)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
}

var detectsRaces = sync.OnceValue(func() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
})

// dependOnSource lists the product's folders. go test records what a test reads, and so
// does not reuse a cached result after a change to code that only the built binary has.
var dependOnSource = sync.OnceFunc(func() {
	for _, dir := range []string{"cmd", "githooks", "install", "internal", "manifests", "shims"} {
		_ = filepath.WalkDir(filepath.Join(moduleRoot(), dir), func(string, fs.DirEntry, error) error { return nil })
	}
})

func moduleRoot() string {
	root, _ := os.Getwd() // a test runs in its package's folder
	for !disk.Exists(filepath.Join(root, "go.mod")) && filepath.Dir(root) != root {
		root = filepath.Dir(root)
	}
	return root
}
