package disk

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
)

// MaxText is the size of the largest settings, config or record file that ccx reads.
const MaxText = 8 << 20

// Read returns the bytes of a regular file of at most limit bytes. It never
// opens a pipe or a device, which could block a hook for ever.
func Read(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, limit>>20)
	}
	var data []byte
	err = native().retry(func() error { // on Windows, another program may have the file to itself
		data, err = os.ReadFile(path)
		return err
	}, sharingViolation)
	return data, err
}

// Absent reports whether err says that there is no such file.
func Absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Sum is the SHA-256 of data, in hex.
func Sum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// ShortSum is the start of a text's Sum, for use in a name.
func ShortSum(s string) string { return Sum([]byte(s))[:16] }

// SumFile is Sum of a file, without holding it in memory.
func SumFile(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	h := sha256.New()
	if _, err := io.Copy(h, f); err != nil {
		return "", err
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}

// Replace puts data at path in one step: a reader sees the old file or the new one.
func Replace(path string, data []byte, mode fs.FileMode) error {
	return publish(path, data, mode, Rename)
}

// ReplaceIf is Replace with a last check, made once the new file is ready to move in.
func ReplaceIf(path string, data []byte, mode fs.FileMode, check func() error) error {
	return publish(path, data, mode, func(temp, path string) error {
		if err := check(); err != nil {
			return err
		}
		return Rename(temp, path)
	})
}

// Create is Replace for a path that must be free. It fails with fs.ErrExist otherwise.
func Create(path string, data []byte, mode fs.FileMode) error {
	return publish(path, data, mode, func(temp, path string) error {
		err := os.Link(temp, path)
		if err == nil || Exists(path) {
			return err
		}
		return Rename(temp, path) // a file system without hard links
	})
}

// LinkIf is ReplaceIf for a symlink.
func LinkIf(path, target string, check func() error) error {
	temp := sibling(path, temporary)
	if err := os.Symlink(target, temp); err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp) }()
	if err := check(); err != nil {
		return err
	}
	return Rename(temp, path)
}

const temporary = ".ccx-*.tmp"

// IsTemporary reports whether a name is that of a file on its way into place.
func IsTemporary(name string) bool {
	matches, _ := filepath.Match(temporary, name)
	return matches
}

// Writable returns an error if this user could not put a new file at path.
func Writable(path string) error {
	if err := WritableDir(filepath.Dir(path)); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// WritableDir returns an error if this user could not put new files in a folder, which need not exist yet.
func WritableDir(dir string) error {
	if missing := MissingDirs(dir); len(missing) > 0 {
		dir = filepath.Dir(missing[0])
	}
	if !IsDir(dir) {
		return fmt.Errorf("%s is not a folder", dir)
	}
	if err := mayWriteIn(dir); err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	return nil
}

func publish(path string, data []byte, mode fs.FileMode, move func(temp, path string) error) error {
	f, err := os.CreateTemp(filepath.Dir(path), temporary)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(f.Name()) }()
	_, err = f.Write(data)
	keepOwner(f, path)
	if err := cmp.Or(err, f.Chmod(mode), f.Sync(), f.Close()); err != nil {
		return err
	}
	return move(f.Name(), path)
}

// WriteScript makes a file that is about to be run. It holds off this process's forks
// meanwhile: a child that inherited the open file would make running it fail as busy.
func WriteScript(path string, data []byte, mode fs.FileMode) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, data, mode)
}

// NoExec reports whether the system refuses to run a file, as it does on a noexec mount whatever the mode.
func NoExec(path string) bool {
	_, err := exec.LookPath(path)
	return err != nil && runtime.GOOS != "windows"
}
