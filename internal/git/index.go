package git

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"ccx/internal/sys/disk"
)

// Entry is what an index says of one path. Its ID is empty if it has no such path.
type Entry struct {
	ID       string
	Mode     uint32
	Size     uint32
	Modified time.Time // of the file, when git last looked
	Touched  time.Time // the same for its inode, which a rename changes too
	// Overlooked says that git does not look at the file. Unsettled says that it has a conflict, or is only meant to be added.
	Overlooked, Unsettled bool
}

// Format is how a clone names its objects.
type Format int

// The formats, by the length of an id in bytes.
const (
	sha1Format   Format = sha1.Size
	sha256Format Format = sha256.Size
)

// FormatOf reads a clone's config.
func FormatOf(commonDir string) Format {
	config, _ := disk.Read(filepath.Join(commonDir, "config"), disk.MaxText) // git reports one that cannot be read
	if regexp.MustCompile(`(?i)objectformat\s*=\s*sha256`).Match(config) {
		return sha256Format
	}
	return sha1Format
}

// BlobID is the id that git would give content that no filter changes.
func (f Format) BlobID(content []byte) string {
	h := sha1.New()
	if f == sha256Format {
		h = sha256.New()
	}
	fmt.Fprintf(h, "blob %d\x00", len(content))
	h.Write(content)
	return hex.EncodeToString(h.Sum(nil))
}

var errIndexForm = errors.New("the index is in a form that only git reads")

// LookUp finds some paths in a checkout's index, in one pass, with no process and no lock. It leaves out each path that only git can
// tell about. A library would decode every entry, which in a large repository takes longer than a whole hook may.
func (f Format) LookUp(gitDir string, names ...string) map[string]Entry {
	found := make(map[string]Entry, len(names))
	r, err := openIndex(gitDir, f)
	if r != nil {
		defer func() { _ = r.file.Close() }()
	}
	for _, name := range slices.Sorted(slices.Values(names)) { // as the entries are
		if err == nil {
			err = r.advanceTo(name)
		}
		switch {
		case err != nil && !errors.Is(err, io.EOF) && !disk.Absent(err):
			return found
		case err == nil && string(r.name) == name:
			found[name] = r.entry()
		case r == nil || !r.isFolded(name):
			found[name] = Entry{}
		}
	}
	return found
}

// indexReader holds one entry at a time, as gitformat-index(5) lays it out.
type indexReader struct {
	*bufio.Reader
	file    *os.File
	size    int64
	format  Format
	version uint32

	fixed  [statSize + sha256.Size + 4]byte
	flags  uint32 // the extended ones in the upper half
	name   []byte
	folded string // the last folder that a sparse index has one entry for
}

const (
	headerSize = 12
	statSize   = 40
	windowSize = 8 << 10 // of one read
)

func openIndex(gitDir string, format Format) (*indexReader, error) {
	file, err := os.Open(filepath.Join(gitDir, "index"))
	if err != nil {
		return nil, err
	}
	r := &indexReader{Reader: bufio.NewReaderSize(file, windowSize), file: file, format: format}
	info, err := file.Stat()
	var header [headerSize]byte
	if _, readErr := io.ReadFull(r, header[:]); err != nil || readErr != nil || string(header[:4]) != "DIRC" {
		return r, errIndexForm
	}
	r.size, r.version = info.Size(), binary.BigEndian.Uint32(header[4:])
	if isSplit := len(disk.List(gitDir, "sharedindex.*")) > 0; isSplit || r.version < 2 || r.version > 4 {
		return r, errIndexForm
	}
	return r, nil
}

// advanceTo stops at the first entry that does not sort before a name, or returns io.EOF.
func (r *indexReader) advanceTo(name string) error {
	if string(r.name) < name && r.version < 4 { // from version 4 on, each name depends on the one before
		r.skipTowards(name)
	}
	for string(r.name) < name {
		if start, _ := r.Peek(statSize); !hasEntryMode(start) {
			return r.end(start)
		}
		if err := r.next(); err != nil {
			return err
		}
		if bytes.HasSuffix(r.name, []byte("/")) {
			r.folded = string(r.name)
		}
	}
	return nil
}

func (r *indexReader) isFolded(name string) bool {
	return r.folded != "" && strings.HasPrefix(name, r.folded)
}

func (r *indexReader) offset() int64 {
	read, _ := r.file.Seek(0, io.SeekCurrent) // a regular file can always tell
	return read - int64(r.Buffered())
}

// end returns io.EOF if what follows the entries is the checksum or an extension, as it must be.
func (r *indexReader) end(rest []byte) error {
	left := r.size - r.offset() - int64(r.format)
	if left == 0 || left >= 8 && len(rest) >= 8 && int64(binary.BigEndian.Uint32(rest[4:])) <= left-8 {
		return io.EOF
	}
	return errIndexForm
}

func (r *indexReader) next() error {
	const extended = 0x4000
	size := statSize + int(r.format) + 2
	_, err := io.ReadFull(r.Reader, r.fixed[:size])
	r.flags = uint32(binary.BigEndian.Uint16(r.fixed[size-2:]))
	if err == nil && r.flags&extended != 0 {
		_, err = io.ReadFull(r.Reader, r.fixed[size:size+2])
		r.flags |= uint32(binary.BigEndian.Uint16(r.fixed[size:])) << 16
		size += 2
	}
	shared := 0 // with the name before
	if r.version == 4 {
		shared = len(r.name) - r.number()
	}
	rest, restErr := r.ReadSlice(0)
	if err != nil || restErr != nil || shared < 0 || shared > len(r.name) {
		return errIndexForm
	}
	r.name = append(r.name[:shared], rest[:len(rest)-1]...)
	if r.version < 4 {
		_, err = r.Discard(padded(size+len(rest)) - size - len(rest))
	}
	return err
}

// number reads git's own kind of varint.
func (r *indexReader) number() int {
	n := -1
	for {
		b, _ := r.ReadByte() // the next read fails too
		n = (n+1)<<7 | int(b&0x7f)
		if b < 0x80 {
			return n
		}
	}
}

func (r *indexReader) entry() Entry {
	const assumeValid, stage, skipWorktree, intentToAdd = 0x8000, 0x3000, 0x4000 << 16, 0x2000 << 16
	field := func(i int) uint32 { return binary.BigEndian.Uint32(r.fixed[4*i:]) }
	return Entry{
		ID: hex.EncodeToString(r.fixed[statSize : statSize+r.format]), Mode: field(6), Size: field(9),
		Touched: time.Unix(int64(field(0)), int64(field(1))), Modified: time.Unix(int64(field(2)), int64(field(3))),
		Overlooked: r.flags&(assumeValid|skipWorktree) != 0, Unsettled: r.flags&(stage|intentToAdd) != 0,
	}
}
