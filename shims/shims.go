// Package shims has the sh scripts by which git starts ccx. It also keeps the names
// by which release 0.1.0 exported Claude Code's entries.
package shims

import (
	"bytes"
	_ "embed"
	"os"
	"runtime"
	"slices"
	"strings"

	"ccx/internal/git"
	"ccx/internal/sys/disk"
)

var (
	//go:embed git-hook.sh
	source string
	// firstSource is the shim that 0.1.0 wrote. It is kept to tell such a shim from one that someone has edited.
	//go:embed git-hook-1.sh
	firstSource string
	//go:embed config-hook.sh
	configSource string
)

// onSystem names the shell as a system needs it. Windows has no /bin/sh, which git overlooks
// but pre-commit does not. Elsewhere the full path is what works with a bare PATH.
func onSystem(system, template string) string {
	if system == "windows" {
		return strings.NewReplacer("#!/bin/sh", "#!/usr/bin/env sh", "@WHERE@", " in Git Bash").Replace(template)
	}
	return strings.Replace(template, "@WHERE@", "", 1)
}

// signature is the script's second line. Every release must keep it, since it
// is how a later ccx knows an older shim.
const signature = "# Written by `ccx install`, checked by `ccx verify`, removed by `ccx uninstall`."

// Script is the shim by which a git hook starts the ccx at binary.
func Script(hook git.Hook, binary string) []byte { return SharedScript(hook, []string{binary}) }

// SharedScript is the shim that starts the first of several copies of ccx that can be run.
func SharedScript(hook git.Hook, binaries []string) []byte {
	return []byte(fill(onSystem(runtime.GOOS, source), hook, binaries))
}

// Command does the same as a hook in git's config. It is shell text, to which git adds the arguments.
func Command(hook git.Hook, binaries []string) string {
	return fill(strings.NewReplacer("\t", "", "\n", " ").Replace(strings.TrimSpace(configSource)), hook, binaries)
}

// IsUnedited reports whether a script is a shim just as some release wrote it.
func IsUnedited(content []byte, hook git.Hook) bool {
	return slices.ContainsFunc([]string{source, firstSource}, func(template string) bool {
		return string(content) == fill(onSystem(runtime.GOOS, template), hook, Binaries(string(content)))
	})
}

// Rival returns the copy of ccx from another home that a hook would choose from a list, in place of the one at binary, or "".
func Rival(binaries []string, binary string) string {
	for _, path := range binaries {
		if disk.LeadsTo(path, binary) {
			return ""
		}
		if disk.IsInstalled(path) && !disk.NoExec(path) {
			return path
		}
	}
	return ""
}

// Origin is whose script sits in a hook's place.
type Origin int

// The origins.
const (
	Vacant   Origin = iota
	Foreign         // someone else's, or that of a ccx in another home
	Altered         // ccx's, but edited, or written by another release
	Pristine        // exactly as this release writes it
)

// Occupant tells whose the hook at path is, for the ccx at binary. A shim that
// has been edited counts as ccx's only where the manifest recorded one.
func Occupant(path string, hook git.Hook, binary string, recorded bool) Origin {
	info, err := os.Lstat(path)
	if disk.Absent(err) {
		return Vacant
	}
	content, err := disk.Read(path, disk.MaxText)
	if err != nil {
		return Foreign
	}
	binaries, unedited := Binaries(string(content)), IsUnedited(content, hook)
	switch {
	case unedited && Rival(binaries, binary) != "":
		return Foreign
	case info.Mode().IsRegular() && bytes.Equal(content, SharedScript(hook, binaries)):
		return Pristine
	case info.Mode().IsRegular() && unedited:
		return Altered
	case recorded && (IsSigned(content) || info.Size() == 0):
		return Altered
	}
	return Foreign
}

// IsSigned reports whether some ccx wrote a script, whatever has become of it since.
func IsSigned(content []byte) bool {
	for line := range bytes.Lines(content) {
		if string(bytes.TrimRight(line, "\r\n")) == signature {
			return true
		}
	}
	return false
}
