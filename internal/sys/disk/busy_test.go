package disk

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// likeWindows imposes that system's rules on a real folder. A file whose content is "running" can be
// renamed, but not overwritten or deleted, and one that is open cannot be touched at all.
type likeWindows struct {
	dir  string
	open map[string]int // by name, for how many more attempts
}

func (w likeWindows) refusal(moved, destroyed string) error {
	for _, path := range []string{moved, destroyed} {
		if name := filepath.Base(path); w.open[name] > 0 {
			w.open[name]--
			return &fs.PathError{Path: path, Err: sharingViolation}
		}
	}
	if data, _ := os.ReadFile(destroyed); string(data) == "running" {
		return &fs.PathError{Path: destroyed, Err: accessDenied}
	}
	return nil
}

func (w likeWindows) rename(from, to string) error {
	if err := w.refusal(from, to); err != nil {
		return err
	}
	return os.Rename(from, to)
}

func (w likeWindows) remove(path string) error {
	if err := w.refusal("", path); err != nil {
		return err
	}
	return os.Remove(path)
}

// files gives each file's content by its name, and a leftover's by "leftover".
func (w likeWindows) files(t *testing.T) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(w.dir)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(w.dir, entry.Name()))
		files[entry.Name()] = string(data)
	}
	for _, path := range Leftovers(w.dir) {
		files["leftover"] += files[filepath.Base(path)]
		delete(files, filepath.Base(path))
	}
	return files
}

func TestBusyFilesOnWindows(t *testing.T) {
	t.Parallel()
	type files = map[string]string
	const forEver = 1000
	for name, c := range map[string]struct {
		target        string // replaced by the file "new" if there is one, else removed
		before, after files
		open          map[string]int
		fails         bool
	}{
		"an idle program is replaced in one step": {
			target: "a.exe", before: files{"a.exe": "idle", "new": "2"}, after: files{"a.exe": "2"},
		},
		"a running program makes way": {
			target: "a.exe", before: files{"a.exe": "running", "new": "2"}, after: files{"a.exe": "2", "leftover": "running"},
		},
		"a running program is removed from its place": {
			target: "a.EXE", before: files{"a.EXE": "running"}, after: files{"leftover": "running"},
		},
		"a running program comes back if the new one cannot move in": {
			target: "a.exe", before: files{"a.exe": "running", "new": "2"}, open: map[string]int{"new": forEver},
			after: files{"a.exe": "running", "new": "2"}, fails: true,
		},
		"a program that stays open is left": {
			target: "a.exe", before: files{"a.exe": "idle"}, open: map[string]int{"a.exe": forEver}, after: files{"a.exe": "idle"}, fails: true,
		},
		"replacing waits for a reader": {
			target: "a.json", before: files{"a.json": "1", "new": "2"}, open: map[string]int{"a.json": 3}, after: files{"a.json": "2"},
		},
		"removing waits for a reader": {
			target: "a.json", before: files{"a.json": "1"}, open: map[string]int{"a.json": 3}, after: files{},
		},
		"only a program is set aside": {
			target: "a.json", before: files{"a.json": "running", "new": "2"}, after: files{"a.json": "running", "new": "2"}, fails: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := likeWindows{t.TempDir(), c.open}
			for name, content := range c.before {
				if err := os.WriteFile(filepath.Join(w.dir, name), []byte(content), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			s := system{rename: w.rename, remove: w.remove, timeout: 50 * time.Millisecond}
			var err error
			if c.before["new"] != "" {
				err = s.replace(filepath.Join(w.dir, "new"), filepath.Join(w.dir, c.target))
			} else {
				err = s.discard(filepath.Join(w.dir, c.target))
			}
			if got := w.files(t); (err != nil) != c.fails || !maps.Equal(got, c.after) {
				t.Errorf("error %v, and files %v; want %v", err, got, c.after)
			}
		})
	}
}

func TestOtherSystemsTryOnce(t *testing.T) {
	t.Parallel()
	calls := 0
	s := system{rename: func(string, string) error {
		calls++
		return syscall.Errno(5) // which means a failing disk there
	}}
	if err := s.replace("new", "a.exe"); !errors.Is(err, syscall.Errno(5)) || calls != 1 {
		t.Errorf("error %v after %d calls", err, calls)
	}
}
