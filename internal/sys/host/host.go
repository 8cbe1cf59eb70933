// Package host describes the surroundings of one ccx process. main fills it
// in, and the other packages get the environment, the streams and the time from it.
package host

import (
	"io"
	"os/user"
	"path/filepath"
	"strings"
	"time"

	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
)

// Host is what a command may know about the process that runs it.
type Host struct {
	Version    string
	Executable string // absolute, symlinks resolved
	Dir        string // empty when the working directory is gone
	Env        Env
	Now        func() time.Time
	Stdin      io.Reader
	Stdout     io.Writer
	Stderr     io.Writer
}

// Abs resolves a path that the user typed. It expands a leading ~, which
// shells leave alone in --flag=~/path.
func (h Host) Abs(path string) string { return disk.Resolve(h.join(path)) }

// Program is Abs for a program. It leaves a link as it is, since a launcher goes by the name that it was called by.
func (h Host) Program(path string) string {
	if found, ok := h.Env.LookPath(path); ok && filepath.Base(path) == path && !disk.Exists(h.join(path)) {
		return found
	}
	return filepath.Join(h.Abs(filepath.Dir(path)), filepath.Base(path))
}

func (h Host) join(path string) string {
	if home := h.Env.UserHome(); home != "" && (path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")) {
		path = home + path[1:]
	}
	return disk.Join(h.Dir, path)
}

// User names the person at the keyboard.
func (h Host) User() string {
	for _, name := range []string{"USER", "USERNAME", "LOGNAME"} {
		if value := h.Env.Get(name); value != "" {
			return value
		}
	}
	if u, err := user.Current(); err == nil {
		return u.Username
	}
	return "unknown"
}

// Command is the shell text that starts this ccx again.
func (h Host) Command() string {
	if strings.Contains(filepath.ToSlash(h.Executable), "/go-build") {
		return "go run ./cmd/ccx"
	}
	if path, ok := h.Env.LookPath("ccx"); ok && disk.Resolve(path) == h.Executable {
		return "ccx"
	}
	return text.Program(h.Executable)
}
