//go:build unix

package disk

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// readFile is os.ReadFile for a regular file of a known size. os.Open would
// start the network poller and offer it the file, which takes about a twentieth of a hook's time.
func readFile(path string, size int64) ([]byte, error) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if errors.Is(err, syscall.EINTR) {
		return os.ReadFile(path)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	file := os.NewFile(uintptr(fd), path)
	defer func() { _ = file.Close() }()
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = data.ReadFrom(file)
	return data.Bytes(), err
}
