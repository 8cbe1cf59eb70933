// Package shims is how ccx gets started: the sh script that git runs, and the
// handler entries that Claude Code runs.
package shims

import (
	"bytes"
	_ "embed"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"ccx/internal/git"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
)

//go:embed git-hook.sh
var source string

var template = templateFor(runtime.GOOS)

// templateFor names the shell as a system needs it. Windows has no /bin/sh, which git overlooks
// but pre-commit does not. Elsewhere the full path is what works with a bare PATH.
func templateFor(system string) string {
	if system == "windows" {
		return strings.Replace(source, "#!/bin/sh", "#!/usr/bin/env sh", 1)
	}
	return source
}

// signature is the script's second line. Every release must keep it, since it
// is how a later ccx knows an older shim.
const signature = "# Written by `ccx install`, checked by `ccx verify`, removed by `ccx uninstall`."

// Script is the shim by which a git hook starts the ccx at binary.
func Script(hook git.Hook, binary string) []byte {
	return []byte(strings.NewReplacer("@BINARY@", text.POSIX(filepath.ToSlash(binary)), "@HOOK@", string(hook)).Replace(template))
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
// is not pristine counts as ccx's only where the manifest recorded one.
func Occupant(path string, hook git.Hook, binary string, recorded bool) Origin {
	info, err := os.Lstat(path)
	if disk.Absent(err) {
		return Vacant
	}
	content, err := disk.Read(path, disk.MaxText)
	if err != nil {
		return Foreign
	}
	head, tail, _ := strings.Cut(strings.ReplaceAll(template, "@HOOK@", string(hook)), "@BINARY@")
	quoted := strings.TrimSuffix(strings.TrimPrefix(string(content), head+"'"), "'"+tail)
	starts := filepath.FromSlash(strings.ReplaceAll(quoted, `'\''`, "'"))
	whole := bytes.Equal(content, Script(hook, starts))
	switch {
	case whole && disk.IsInstalled(starts) && !disk.LeadsTo(starts, binary):
		return Foreign
	case whole && info.Mode().IsRegular():
		return Pristine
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
