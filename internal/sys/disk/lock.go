package disk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"ccx/internal/sys/hint"
)

// Lock takes an exclusive lock on path, creating it and its folder. unlock
// deletes the file again, so a lock leaves nothing behind. delayed, if not nil,
// runs when the lock is not to be had at once.
func Lock(path string, delayed func()) (unlock func(), err error) {
	return LockWithin(path, time.Minute, delayed)
}

// LockWithin is Lock with a timeout other than a minute.
func LockWithin(path string, timeout time.Duration, delayed func()) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	for ctx.Err() == nil {
		if err := MakeShared(filepath.Dir(path)); err != nil && !Absent(err) { // another may have just removed a parent
			return nil, err
		}
		lock := flock.New(path, flock.SetPermissions(0o644)) // another user must be able to open it, to wait for it
		// Windows will not open a file that its last holder is deleting.
		err := native().retry(func() error { return acquire(ctx, lock, delayed) }, accessDenied, sharingViolation)
		switch {
		case err == nil && isAt(lock, path):
			return func() { release(lock) }, nil
		case err == nil: // the last holder deleted the file that we were waiting on
			_ = lock.Unlock()
		case !Absent(err) && !errors.Is(err, context.DeadlineExceeded):
			return nil, err
		}
	}
	return nil, hint.With(fmt.Errorf("another ccx has held %s for %v", path, timeout),
		"let it finish or end it, then try again")
}

func acquire(ctx context.Context, lock *flock.Flock, delayed func()) error {
	locked, err := lock.TryLock()
	if !locked && delayed != nil {
		delayed()
	}
	if !locked && err == nil {
		_, err = lock.TryLockContext(ctx, 5*time.Millisecond)
	}
	return err
}

// Held reports whether someone has the lock on path. It creates nothing.
func Held(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	return !free && err == nil
}

func isAt(lock *flock.Flock, path string) bool {
	held, err := lock.Stat()
	if err != nil {
		return false
	}
	current, err := os.Stat(path)
	return err == nil && os.SameFile(held, current)
}

func release(lock *flock.Flock) {
	err := os.Remove(lock.Path())
	_ = lock.Unlock()
	if err != nil { // Windows deletes a file only once nobody has it open
		_ = os.Remove(lock.Path())
	}
}
