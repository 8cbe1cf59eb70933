package testenv

import (
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// Snapshot is the type, mode and content of everything below a folder.
type Snapshot map[string]string

// Snap records a folder.
func Snap(dir string) (Snapshot, error) {
	snapshot := Snapshot{}
	return snapshot, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			content, err = digest(path)
		}
		snapshot[path] = fmt.Sprintf("%v %s", info.Mode(), content)
		return err
	})
}

// Changes lists the paths at which two snapshots differ.
func (before Snapshot) Changes(after Snapshot) []string {
	paths := maps.Clone(before)
	maps.Copy(paths, after)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(paths)), func(path string) bool { return before[path] == after[path] })
}

// Watch records the sandbox, and returns a check that fails the test if anything has changed since.
func (s Sandbox) Watch(t testing.TB) (unchanged func()) {
	t.Helper()
	before, err := Snap(s.Root)
	if err != nil {
		t.Fatal(err)
	}
	return func() {
		t.Helper()
		if after, err := Snap(s.Root); err != nil || len(before.Changes(after)) > 0 {
			t.Errorf("changed: %q (%v)", before.Changes(after), err)
		}
	}
}

var seed = maphash.MakeSeed()

// digest is several times as fast as SHA-256, which counts because most sandboxes hold a copy of ccx.
func digest(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	var hash maphash.Hash
	hash.SetSeed(seed)
	_, err = io.Copy(&hash, f)
	return fmt.Sprintf("%x", hash.Sum64()), err
}
