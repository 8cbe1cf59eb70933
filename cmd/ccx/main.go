// Command ccx keeps coding agents out of a repository's shared main
// checkout, and proves that the hooks which do so are live.
package main

import (
	"os"
	"time"

	"ccx/internal/cli"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

// version is set for a release with -ldflags "-X main.version=1.2.3".
var version = "0.2.0"

func main() {
	// Either can fail, in a deleted folder for one; commands that need them say so.
	executable, _ := os.Executable()
	dir, _ := os.Getwd()
	os.Exit(cli.Main(host.Host{
		Version: version, Executable: disk.Resolve(executable), Dir: dir, Env: os.Environ(), Now: time.Now,
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
	}, os.Args[1:]))
}
