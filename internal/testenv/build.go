package testenv

import (
	"fmt"
	"os"
	"os/exec"
)

// Build compiles a package of this module to a path, as `task build` does ccx. version may be "" for the one in the source.
func Build(path, pkg, version string) error {
	ldflags := "-s -w"
	if version != "" {
		ldflags += " -X main.version=" + version
	}
	cmd := exec.Command("go", "build", "-buildvcs=false", "-tags=urfave_cli_no_docs", "-ldflags", ldflags, "-o", path, "ccx/"+pkg)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
}
