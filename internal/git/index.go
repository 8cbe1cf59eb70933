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

// LookUp finds one path in a checkout's index, with no process and no lock. A library would
// decode every entry, which in a large repository takes longer than a whole hook may.
func (f Format) LookUp(gitDir, name string) (Entry, error) {
	file, err := os.Open(filepath.Join(gitDir, "index"))
	if disk.Absent(err) {
		return Entry{}, nil
	} else if err != nil {
		return Entry{}, err
	}
	defer func() { _ = file.Close() }()
	r := indexReader{Reader: bufio.NewReaderSize(file, 64<<10), format: f}
	count, ok := r.header()
	if isSplit := len(disk.List(gitDir, "sharedindex.*")) > 0; !ok || isSplit {
		return Entry{}, errIndexForm
	}
	for range count {
		switch err := r.next(); {
		case err != nil:
			return Entry{}, errIndexForm
		case string(r.name) == name:
			return r.entry(), nil
		case string(r.name) > name: // the entries are sorted
			return Entry{}, nil
		case bytes.HasSuffix(r.name, []byte("/")) && strings.HasPrefix(name, string(r.name)): // a sparse index has folded its folder
			return Entry{}, errIndexForm
		}
	}
	return Entry{}, nil
}

// indexReader holds one entry at a time, as gitformat-index(5) lays it out.
type indexReader struct {
	*bufio.Reader
	format  Format
	version uint32

	fixed [statSize + sha256.Size + 4]byte
	flags uint32 // the extended ones in the upper half
	name  []byte
}

const statSize = 40

// header returns the number of entries, and whether the index is of a version that next can read.
func (r *indexReader) header() (count uint32, ok bool) {
	var header [12]byte
	if _, err := io.ReadFull(r, header[:]); err != nil || string(header[:4]) != "DIRC" {
		return 0, false
	}
	r.version = binary.BigEndian.Uint32(header[4:])
	return binary.BigEndian.Uint32(header[8:]), 2 <= r.version && r.version <= 4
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
		_, err = r.Discard((8 - (size+len(rest))%8) % 8)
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
