package git

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
)

// An index has no table of its entries, but they start at multiples of 8 and have a shape that nothing else in the file has.
// That allows a binary search, so a look at one path reads a few pages of an index of any size.

// skipTowards moves on to an entry shortly before the one for a name.
func (r *indexReader) skipTowards(name string) {
	start, window := r.offset(), make([]byte, windowSize)
	low, high := start, r.size
	for high-low > windowSize {
		middle := low + (high-low)/16*8
		n, _ := r.file.ReadAt(window, middle) // a short window has fewer entries
		if at, found := r.format.firstEntry(window[:n]); found != nil && string(found) < name && middle+int64(at) < high {
			low = middle + int64(at)
		} else {
			high = middle
		}
	}
	if low == start {
		return
	}
	if _, err := r.file.Seek(low, io.SeekStart); err == nil {
		r.Reader = bufio.NewReaderSize(r.file, windowSize)
	}
}

// firstEntry finds the first place in a window at which two entries follow each other. It returns the name of the first.
func (f Format) firstEntry(window []byte) (at int, name []byte) {
	for ; at < len(window); at += 8 {
		if name, size := f.entryAt(window[at:]); name != nil {
			if next, _ := f.entryAt(window[at+size:]); bytes.Compare(name, next) <= 0 {
				return at, name
			}
		}
	}
	return 0, nil
}

// entryAt returns the name and the size of the entry that some bytes start with, if they have the shape of one.
func (f Format) entryAt(data []byte) (name []byte, size int) {
	const extended, nameLength = 0x4000, 0xfff
	start := statSize + int(f) + 2
	if len(data) < start || !hasEntryMode(data) {
		return nil, 0
	}
	flags := int(binary.BigEndian.Uint16(data[start-2:]))
	if flags&extended != 0 {
		start += 2
	}
	end := start + flags&nameLength
	if size = padded(end + 1); end == start || size > len(data) || bytes.IndexByte(data[start:size], 0) != end-start {
		return nil, 0
	}
	return data[start:end], size
}

func hasEntryMode(entry []byte) bool {
	const modeAt = 24
	if len(entry) < statSize {
		return false
	}
	switch binary.BigEndian.Uint32(entry[modeAt:]) {
	case 0o100644, 0o100755, 0o120000, 0o160000, 0o040000:
		return true
	}
	return false
}

func padded(size int) int { return (size + 7) / 8 * 8 }
