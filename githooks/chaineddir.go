package githooks

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"ccx/internal/git"
	"ccx/internal/sys/disk"
)

// ChainedHookDir is a folder that holds one hook whose place ccx has taken. It lies beside the hooks
// folder and links to every other file there, so the hook keeps its name and finds its files.
type ChainedHookDir struct {
	Slot
	Folder string
}

func (s Slot) chainedDir(n int) ChainedHookDir {
	return ChainedHookDir{s, filepath.Join(filepath.Dir(s.Dir), fmt.Sprintf("ccx-chained-%s-%02d", s.Hook, n))}
}

// ChainedDirs lists the slot's folders of chained hooks, oldest first, and returns the one to make next.
func (s Slot) ChainedDirs() (chainedDirs []ChainedHookDir, next ChainedHookDir) {
	next = s.chainedDir(1)
	entries, _ := os.ReadDir(filepath.Dir(s.Dir)) // a folder that cannot be listed counts as empty
	for _, entry := range entries {
		var n int
		_, _ = fmt.Sscanf(entry.Name(), "ccx-chained-"+string(s.Hook)+"-%d", &n)
		if chained := s.chainedDir(n); s.Dir != "" && entry.IsDir() && entry.Name() == filepath.Base(chained.Folder) {
			chainedDirs, next = append(chainedDirs, chained), s.chainedDir(n+1)
		}
	}
	return chainedDirs, next
}

// Chained is the path of the hook in the folder.
func (a ChainedHookDir) Chained() string { return filepath.Join(a.Folder, string(a.Hook)) }

// link is the target of the symlink for a file in the hooks folder. If that file is one of ccx's
// shims, or a link to one, the target is the hook that the shim replaced.
func (a ChainedHookDir) link(name string) string {
	const maxLinks = 40
	path := filepath.Join(a.Dir, name)
	passed := false // through a slot of ccx's
	for range maxLinks {
		from := filepath.Dir(path)
		if hook := git.Hook(filepath.Base(path)); from == a.Dir && hook.In(git.ClientHooks...) {
			if dirs, _ := (Slot{a.Dir, hook}).ChainedDirs(); len(dirs) > 0 && disk.Exists(dirs[len(dirs)-1].Chained()) {
				path, passed = dirs[len(dirs)-1].Chained(), true
			}
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		path = disk.Join(from, target)
		path = filepath.Join(disk.Resolve(filepath.Dir(path)), filepath.Base(path))
	}
	if !passed {
		path = filepath.Join(a.Dir, name)
	}
	rel, _ := filepath.Rel(filepath.Dir(filepath.Join(a.Folder, name)), path) // both are absolute
	return cmp.Or(rel, path)
}

// MirrorAll is Mirror for all the chained hooks of a hooks folder, whose links may lead to each other.
func MirrorAll(dir string) (err error) {
	for _, hook := range git.ClientHooks {
		chainedDirs, _ := Slot{dir, hook}.ChainedDirs()
		for _, chained := range chainedDirs {
			err = errors.Join(err, chained.Mirror())
		}
	}
	return err
}

// Clear removes the folder. Its hook must have been moved out first.
func (a ChainedHookDir) Clear() error {
	if err := a.sweep("", true); err != nil {
		return err
	}
	defer func() { _ = MirrorAll(a.Dir) }() // each run of a hook tries again
	return errors.Join(os.RemoveAll(a.ledger()), os.Remove(a.Folder))
}
