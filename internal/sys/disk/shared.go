package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// What ccx keeps in a git dir is private, unless other users may write in that git dir too: then it is as open to them.

// SharedMode is the mode for a new file in a folder.
func SharedMode(dir string) fs.FileMode { return sharedDirMode(dir) & 0o666 }

func sharedDirMode(parent string) fs.FileMode {
	mode := fs.FileMode(0o700)
	info, err := os.Stat(parent)
	if err != nil || info.Mode()&fs.ModeSticky != 0 {
		return mode
	}
	if info.Mode()&0o020 != 0 {
		mode |= 0o070 | info.Mode()&fs.ModeSetgid
	}
	if info.Mode()&0o002 != 0 {
		mode |= 0o007
	}
	return mode
}

// MakeShared makes a folder and its missing parents, for all who may write in the folder above them.
func MakeShared(dir string) error {
	for _, missing := range MissingDirs(dir) {
		if err := os.Mkdir(missing, 0o700); errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return err
		}
		share(missing, sharedDirMode(filepath.Dir(missing)))
	}
	return nil
}

// WriteShared writes a small file whose loss would do no harm, for all who may write in its folder.
func WriteShared(path string, data []byte) error {
	isNew := !Exists(path)
	err := os.WriteFile(path, data, 0o600)
	if err == nil && isNew {
		share(path, SharedMode(filepath.Dir(path)))
	}
	return err
}

// share also gives what root has made, as in a container, to the owner of the folder.
func share(path string, mode fs.FileMode) {
	if uid, gid, known := ownerOf(filepath.Dir(path)); known {
		_ = os.Lchown(path, uid, gid) // only root needs to, and can
	}
	_ = os.Chmod(path, mode) // some file systems have no modes
}

// keepOwner gives f the owner of the file that it replaces, or else of its folder, so that a run
// under sudo or in a container does not take a user's files away.
func keepOwner(f *os.File, path string) {
	uid, gid, known := ownerOf(path)
	if !known {
		uid, gid, known = ownerOf(filepath.Dir(path))
	}
	if known {
		_ = f.Chown(uid, gid) // only root needs to, and can
	}
}
