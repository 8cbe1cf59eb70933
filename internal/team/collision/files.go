package collision

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"ccx/internal/git"
	"ccx/internal/git/ignore"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
)

// These look at files alone, and start no process.

// matches reports whether a checkout's file is plainly what its index entry says, or absent as that is.
func (q query) matches(c repo.Checkout, entry git.Entry) bool {
	const plain, executable = 0o100644, 0o100755
	info, err := os.Lstat(q.in(c))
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
	content, err := disk.Read(q.in(c), disk.MaxText)
	if err != nil {
		return false
	}
	// If git checked it out with CRLF, the index has the size that it had then.
	return q.format().BlobID(content) == entry.ID ||
		uint32(len(content)) == entry.Size && q.format().BlobID(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))) == entry.ID
}

// seemsChanged is a guess, good enough for a note about a worktree that nobody is in.
func (q query) seemsChanged(c repo.Checkout) bool {
	theirs, err := os.Lstat(q.in(c))
	present := err == nil
	if q.sameAsOwn(c, theirs) || present && !theirs.Mode().IsRegular() {
		return false
	}
	entry, known := q.entry(c)
	switch {
	case !known:
		return false
	case entry.ID == "":
		return present && !q.ignored(c)
	}
	// A filter may be why the content differs, so size and time count too.
	untouched := present && uint32(theirs.Size()) == entry.Size && theirs.ModTime().Equal(entry.Modified)
	if !untouched && !q.matches(c, entry) {
		return true
	}
	// Another version that was staged since the last commit or checkout is not committed yet.
	moved := disk.Modified(filepath.Join(c.GitDir, "logs", "HEAD"), filepath.Join(c.GitDir, "reftable"))
	own, _ := q.entry(q.Own)
	return entry.ID != own.ID && !moved.IsZero() && entry.Touched.After(moved)
}

// sameAsOwn reports whether another checkout's file is as this one's. theirs is nil if it has none.
func (q query) sameAsOwn(c repo.Checkout, theirs fs.FileInfo) bool {
	mine, _ := os.Lstat(q.in(q.Own))
	if theirs == nil || mine == nil {
		return theirs == nil && mine == nil
	}
	if theirs.Size() != mine.Size() {
		return false
	}
	a, _ := disk.Read(q.in(c), disk.MaxText) // two unreadable files count as equal
	b, _ := disk.Read(q.in(q.Own), disk.MaxText)
	return bytes.Equal(a, b)
}

// ignored goes by the usual places for patterns, though git's config can name another.
func (q query) ignored(c repo.Checkout) bool {
	var patterns ignore.Patterns
	read := func(file, folder string) {
		content, _ := disk.Read(file, disk.MaxText) // most are absent
		patterns = append(patterns, ignore.Parse(folder, strings.Split(strings.TrimPrefix(string(content), "\uFEFF"), "\n"))...)
	}
	read(filepath.Join(q.Env.ConfigHome(), "git", "ignore"), "")
	read(filepath.Join(c.CommonDir, "info", "exclude"), "")
	parts := strings.Split(q.name, "/")
	for depth := range parts {
		folder := strings.Join(parts[:depth], "/")
		read(filepath.Join(c.Root, folder, ".gitignore"), folder)
	}
	return patterns.Match(q.name)
}
