package git

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/sys/disk"
)

// placement is the options that git needs to work in the Runner's folder, despite two settings that would stop it.
func (r Runner) placement() []string {
	namesWorkTree := func(option string) bool { return strings.HasPrefix(option, "--work-tree=") }
	switch {
	case r.inHook || slices.ContainsFunc(r.options, namesWorkTree):
	case HasTurnedBare(filepath.Join(r.dir, ".git")):
		return []string{"--work-tree=."}
	case disk.Exists(filepath.Join(r.dir, "HEAD")) && !disk.Exists(filepath.Join(r.dir, ".git")): // a git dir that ccx has chosen
		return []string{"-c", "safe.bareRepository=all"}
	}
	return nil
}

// HasTurnedBare reports whether a git dir has core.bare set though it has been a checkout's, as its index shows.
// git init does that by accident when a test runs it with the GIT_DIR that a hook has inherited.
func HasTurnedBare(gitDir string) bool {
	config, _ := disk.Read(filepath.Join(gitDir, "config"), disk.MaxText)    // git reports one that cannot be read
	if config == nil || bytes.Contains(config, []byte("\tbare = false\n")) { // nearly always
		return false
	}
	return regexp.MustCompile(`(?im)^\s*bare\s*(=\s*(true|yes|on|1)\s*)?$`).Match(config) && disk.Exists(filepath.Join(gitDir, "index"))
}
