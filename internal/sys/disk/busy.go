package disk

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Windows answers with these while another process, be it only a virus scanner, has a file open or runs it.
const (
	accessDenied     syscall.Errno = 5
	sharingViolation syscall.Errno = 32
)

// leftover is the name of a program that was running when it had to go.
const leftover = ".ccx-*.old"

// system is how files are renamed and removed. It is a value so that Windows' ways can be tested anywhere.
type system struct {
	rename func(from, to string) error
	remove func(path string) error
	// timeout is how long a file may be busy. It is zero where an open file is in nobody's way.
	timeout time.Duration
}

func native() system {
	s := system{rename: os.Rename, remove: os.Remove}
	if runtime.GOOS == "windows" {
		s.timeout = 2 * time.Second
	}
	return s
}

// Rename is os.Rename, but waits for a file that is busy, and sets aside a running program that is in the way.
func Rename(from, to string) error { return native().replace(from, to) }

// Remove is os.Remove, but waits for a file that is busy, and sets aside a program that is running.
func Remove(path string) error { return native().discard(path) }

// Leftovers lists the programs that were set aside in a folder. Each can be removed once it has ended.
func Leftovers(dir string) []string { return List(dir, leftover) }

// replace waits first, because a hook soon ends, and a single rename leaves no moment without the program.
func (s system) replace(from, to string) error {
	err := s.move(from, to)
	if !s.isRunning(to, err) {
		return err
	}
	aside := sibling(to, leftover)
	if s.move(to, aside) != nil {
		return err
	}
	if err := s.move(from, to); err != nil {
		return errors.Join(err, s.move(aside, to))
	}
	return nil
}

func (s system) discard(path string) error {
	err := s.retry(func() error { return s.remove(path) }, accessDenied, sharingViolation)
	if s.isRunning(path, err) && s.move(path, sibling(path, leftover)) == nil {
		return nil
	}
	return err
}

func (s system) move(from, to string) error {
	return s.retry(func() error { return s.rename(from, to) }, accessDenied, sharingViolation)
}

// isRunning reports whether err is Windows declining to overwrite or delete a program, which it would still rename.
func (s system) isRunning(path string, err error) bool {
	return s.isBusy(err, accessDenied, sharingViolation) && strings.EqualFold(filepath.Ext(path), ".exe")
}

func (s system) isBusy(err error, codes ...syscall.Errno) bool {
	code, ok := errors.AsType[syscall.Errno](err)
	return ok && s.timeout > 0 && slices.Contains(codes, code)
}

// retry repeats an operation while it fails with one of the codes, until timeout runs out.
func (s system) retry(operation func() error, codes ...syscall.Errno) error {
	const pause = 10 * time.Millisecond
	err := operation()
	for waited := time.Duration(0); waited < s.timeout && s.isBusy(err, codes...); waited += pause {
		time.Sleep(pause)
		err = operation()
	}
	return err
}

// sibling is an unused path beside another, with a name that fits a pattern.
func sibling(path, pattern string) string {
	return filepath.Join(filepath.Dir(path), strings.Replace(pattern, "*", rand.Text(), 1))
}
