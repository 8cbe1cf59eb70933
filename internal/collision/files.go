package collision

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/repo"
)

// These look at files alone, and start no process.

func (p path) in(c repo.Checkout) string { return filepath.Join(c.Root, p.name) }

// matches reports whether a checkout's file is plainly what its index entry says, or absent as that is.
func (p path) matches(c repo.Checkout, entry git.Entry) bool {
	const plain, executable = 0o100644, 0o100755
	info, err := os.Lstat(p.in(c))
	switch {
	case entry.Unsettled:
		return false
	case entry.Overlooked && err != nil:
		return true
	case entry.ID == "" || err != nil:
		return entry.ID == "" && disk.Absent(err)
	case !info.Mode().IsRegular() || entry.Mode != plain && entry.Mode != executable:
		return false
	case (info.Mode()&0o100 != 0) != (entry.Mode == executable) && runtime.GOOS != "windows":
		return false
	}
	content, err := disk.Read(p.in(c), disk.MaxText)
	if err != nil {
		return false
	}
	// If git checked it out with CRLF, the index has the size that it had then.
	return p.format.BlobID(content) == entry.ID ||
		uint32(len(content)) == entry.Size && p.format.BlobID(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))) == entry.ID
}

// seemsChanged is a guess, good enough for a note about a worktree that nobody is in.
func (p path) seemsChanged(c repo.Checkout) bool {
	theirs, err := os.Lstat(p.in(c))
	if mine, myErr := os.Lstat(p.in(p.Own)); err != nil && myErr != nil || err == nil && myErr == nil && p.sameContent(c, theirs, mine) {
		return false
	}
	entry, lookErr := p.format.LookUp(c.GitDir, p.name)
	switch {
	case lookErr != nil || err == nil && !theirs.Mode().IsRegular():
		return false
	case entry.ID == "":
		return err == nil && !p.ignored(c)
	}
	// A filter may be why the content differs, so size and time count too.
	if !p.matches(c, entry) && (err != nil || uint32(theirs.Size()) != entry.Size || !theirs.ModTime().Equal(entry.Modified)) {
		return true
	}
	// Another version that was staged since the last commit or checkout is not committed yet.
	moved := disk.Modified(filepath.Join(c.GitDir, "logs", "HEAD"), filepath.Join(c.GitDir, "reftable"))
	own, _ := p.format.LookUp(p.Own.GitDir, p.name)
	return entry.ID != own.ID && !moved.IsZero() && entry.Touched.After(moved)
}

func (p path) sameContent(c repo.Checkout, theirs, mine fs.FileInfo) bool {
	if theirs.Size() != mine.Size() {
		return false
	}
	a, _ := disk.Read(p.in(c), disk.MaxText) // two that cannot be read pass for the same
	b, _ := disk.Read(p.in(p.Own), disk.MaxText)
	return bytes.Equal(a, b)
}

// ignored goes by the usual places for patterns, though git's config can name another.
func (p path) ignored(c repo.Checkout) bool {
	var patterns []gitignore.Pattern
	read := func(file string, domain []string) {
		content, _ := disk.Read(file, disk.MaxText) // most are absent
		for line := range strings.Lines(string(content)) {
			if line = strings.TrimRight(line, "\r\n"); line != "" && line[0] != '#' {
				patterns = append(patterns, gitignore.ParsePattern(line, domain))
			}
		}
	}
	read(filepath.Join(p.Env.ConfigHome(), "git", "ignore"), nil)
	read(filepath.Join(c.CommonDir, "info", "exclude"), nil)
	parts := strings.Split(p.name, "/")
	for depth := range parts {
		read(filepath.Join(c.Root, filepath.Join(parts[:depth]...), ".gitignore"), parts[:depth])
	}
	return gitignore.NewMatcher(patterns).Match(parts, false)
}
