// Command ccx keeps Claude Code sessions out of a repository's shared main
// checkout, and proves that the hooks which do so are live.
package main

import (
	"os"
	"time"

	"ccx/internal/disk"
	"ccx/internal/host"
)

// version is set for a release with -ldflags "-X main.version=1.2.3".
var version = "0.1.0"

func main() {
	// Either can fail, in a deleted folder for one; commands that need them say so.
	executable, _ := os.Executable()
	dir, _ := os.Getwd()
	os.Exit(app{host.Host{
		Version: version, Executable: disk.Resolve(executable), Dir: dir, Env: os.Environ(), Now: time.Now,
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
	}}.run(os.Args[1:]))
}
