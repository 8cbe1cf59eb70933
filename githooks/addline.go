package githooks

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/git"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/shims"
)

// addedMark ends a line that ccx has added. Being a comment, it also keeps the line valid if the file gets CRLF line ends.
const addedMark = " # added by ccx"

// shebang starts a script that ccx makes, unless husky runs it.
const shebang = "#!/bin/sh\n"

// AddedLine is a line that ccx has added to someone else's hook script.
type AddedLine struct {
	Path string   `json:"path"` // behind any symlink
	Hook git.Hook `json:"hook"`
	Text string   `json:"text"`
	// Created says that the script did not exist before.
	Created bool `json:"created,omitempty"`
}

// LineToAdd is the line that makes a slot's script start the ccx at binary.
func (s Slot) LineToAdd(binary string, env host.Env) AddedLine {
	path := disk.Resolve(s.Script())
	return AddedLine{Path: path, Hook: s.Hook, Text: line(s.Hook, binary, env) + addedMark, Created: !disk.Exists(path)}
}

// NewScript is the content, without ccx's line, and the mode for a script that does not exist yet.
func (s Slot) NewScript() ([]byte, fs.FileMode) {
	if s.IsHusky() {
		return nil, 0o644
	}
	return []byte(shebang), 0o755
}

// CanAddLine reports whether ccx can add its line without changing what else the hook does.
// For example, it never makes a script executable, since that would turn on a hook that someone has turned off.
func (s Slot) CanAddLine(checkout string) bool {
	path := disk.Resolve(s.Script())
	// A tracked symlink must not lead ccx to a file outside the checkout.
	if disk.Contains(checkout, s.Script()) && !disk.Contains(checkout, path) || disk.Writable(path) != nil {
		return false
	}
	if !disk.Exists(s.Script()) {
		return disk.IsDir(filepath.Dir(path))
	}
	script, err := disk.Read(path, argv.MaxSize)
	if err != nil || bytes.IndexByte(script, 0) >= 0 || shims.IsSigned(script) || disk.HasOtherNames(path) {
		return false
	}
	isFish := regexp.MustCompile(`\A#!.*\bfish\b`).Match(script) // the one shell that does not understand the line
	return s.IsHusky() || Executable(path) && s.takesLine() && !isFish
}

// StartsWithLine reports whether the line for the ccx at binary comes before anything else that the script does.
// Unlike CallsCcx, it works before that ccx is installed.
func (s Slot) StartsWithLine(binary string, env host.Env) bool {
	script, _ := disk.Read(s.Script(), argv.MaxSize) // one that cannot be read has no line
	want := asFirstWritten(line(s.Hook, binary, env))
	return slices.ContainsFunc(leadingLines(script), func(l string) bool { return asFirstWritten(l) == want })
}

// asFirstWritten is a line as 0.1.0 wrote it, with no advice for a damaged ccx. The two forms work alike otherwise.
func asFirstWritten(line string) string {
	return regexp.MustCompile(`\{ \[ \$\? !?= 1 \] \|\| [^{}]*; \}`).ReplaceAllLiteralString(line, "exit 1")
}

// leadingLines returns ccx's lines, for any hook, that come before a script's first other command.
func leadingLines(script []byte) (lines []string) {
	for l := range strings.Lines(strings.TrimPrefix(string(script), "\uFEFF")) {
		switch l = strings.TrimSuffix(strings.TrimSpace(l), addedMark); {
		case isLine(l):
			lines = append(lines, l)
		case l != "" && l[0] != '#':
			return lines
		}
	}
	return lines
}

// isLine reports whether a text has the form that line gives.
func isLine(text string) bool {
	return strings.HasPrefix(text, `if [ "${0##*/}" = `) && strings.Contains(text, sharedVariable+"=1 ") && strings.HasSuffix(text, "; fi")
}

// AddTo returns a script with the line at the top, below any #! line. There it runs before the script can exit or read its input.
func (l AddedLine) AddTo(script []byte) []byte {
	lines, text, at := strings.Split(string(script), "\n"), l.Text, 0
	if strings.HasPrefix(strings.TrimPrefix(lines[0], "\uFEFF"), "#!") {
		at = 1
	}
	if strings.HasSuffix(lines[0], "\r") {
		text += "\r"
	}
	return []byte(strings.Join(slices.Insert(lines, at, text), "\n"))
}

// RemoveFrom gives back exactly what AddTo was given, and keeps any edits made since.
// It removes only a line of ccx's own form, whatever a tampered record says.
func (l AddedLine) RemoveFrom(script []byte) (rest []byte, found bool) {
	lines := strings.Split(string(script), "\n")
	i := slices.IndexFunc(lines, func(text string) bool { return strings.TrimSuffix(text, "\r") == l.Text })
	if call, marked := strings.CutSuffix(l.Text, addedMark); i < 0 || !marked || !isLine(call) {
		return script, false
	}
	return []byte(strings.Join(slices.Delete(lines, i, i+1), "\n")), true
}

// IsBlank reports whether a script has nothing but what NewScript gives.
func IsBlank(script []byte) bool {
	return len(script) == 0 || strings.Replace(string(script), "\r", "", 1) == shebang
}
