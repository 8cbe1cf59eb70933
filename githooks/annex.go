package githooks

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/disk"
	"ccx/internal/rules"
)

// Annex is a folder that holds one hook whose place ccx has taken. It lies beside the
// hooks folder and links to all else in it, so the hook keeps its name and finds its files.
type Annex struct {
	Slot
	Folder string
}

func (s Slot) annex(n int) Annex {
	return Annex{s, filepath.Join(filepath.Dir(s.Dir), fmt.Sprintf("ccx-chained-%s-%02d", s.Hook, n))}
}

// Annexes lists those that exist, oldest first, and returns the one to make next.
func (s Slot) Annexes() (annexes []Annex, next Annex) {
	next = s.annex(1)
	entries, _ := os.ReadDir(filepath.Dir(s.Dir)) // what cannot be listed holds none
	for _, entry := range entries {
		var n int
		_, _ = fmt.Sscanf(entry.Name(), "ccx-chained-"+string(s.Hook)+"-%d", &n)
		if annex := s.annex(n); s.Dir != "" && entry.IsDir() && entry.Name() == filepath.Base(annex.Folder) {
			annexes, next = append(annexes, annex), s.annex(n+1)
		}
	}
	return annexes, next
}

// Chained is the annex's hook.
func (a Annex) Chained() string { return filepath.Join(a.Folder, string(a.Hook)) }

// link is the text of the annex's link for a file in the hooks folder. Where that
// is or leads to another of ccx's slots, it goes on to the hook that was there.
func (a Annex) link(name string) string {
	const maxLinks = 40
	path := filepath.Join(a.Dir, name)
	passed := false // through a slot of ccx's
	for range maxLinks {
		from := filepath.Dir(path)
		if hook := rules.GitHook(filepath.Base(path)); from == a.Dir && slices.Contains(rules.GitHooks, hook) {
			if annexes, _ := (Slot{a.Dir, hook}).Annexes(); len(annexes) > 0 && disk.Exists(annexes[len(annexes)-1].Chained()) {
				path, passed = annexes[len(annexes)-1].Chained(), true
			}
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		path = disk.Join(from, target)
		path = filepath.Join(disk.Resolve(filepath.Dir(path)), filepath.Base(path))
	}
	if rel, err := filepath.Rel(a.Folder, path); passed && err == nil {
		return rel
	}
	return filepath.Join("..", filepath.Base(a.Dir), name)
}

// Unlinked lists the files in the hooks folder for which the annex lacks the right link.
func (a Annex) Unlinked() (names []string) {
	entries, _ := os.ReadDir(a.Dir)
	for _, entry := range entries {
		name := entry.Name()
		if name == string(a.Hook) || strings.HasSuffix(name, ".sample") || disk.IsTemporary(name) {
			continue
		}
		if target, err := os.Readlink(filepath.Join(a.Folder, name)); disk.Absent(err) || err == nil && target != a.link(name) {
			names = append(names, name)
		}
	}
	return names
}

// Mirror moves what the hook has written beside itself to the hooks folder, and links to what is new there.
func (a Annex) Mirror() error {
	err := a.sweep(false)
	for _, name := range a.Unlinked() {
		err = errors.Join(err, disk.LinkIf(filepath.Join(a.Folder, name), a.link(name), func() error { return nil }))
	}
	return err
}

// MirrorAll is Mirror for every annex of a hooks folder, whose links may lead to each other.
func MirrorAll(dir string) (err error) {
	for _, hook := range rules.GitHooks {
		annexes, _ := Slot{dir, hook}.Annexes()
		for _, annex := range annexes {
			err = errors.Join(err, annex.Mirror())
		}
	}
	return err
}

// Clear removes the annex, which must have lost its hook.
func (a Annex) Clear() error {
	if err := a.sweep(true); err != nil {
		return err
	}
	defer func() { _ = MirrorAll(a.Dir) }() // each run of a hook tries again
	return os.Remove(a.Folder)
}

// sweep drops the links that lead nowhere, or all of them, and moves any other file to the hooks folder.
func (a Annex) sweep(all bool) error {
	entries, err := os.ReadDir(a.Folder)
	for _, entry := range entries {
		name := entry.Name()
		path, home := filepath.Join(a.Folder, name), filepath.Join(a.Dir, name)
		target, _ := os.Readlink(path)
		isLink := strings.HasPrefix(filepath.ToSlash(target), "../") || target != "" && disk.Exists(home)
		ours := isLink || disk.IsTemporary(name)
		switch {
		case name == string(a.Hook):
		case ours && (all || !disk.Exists(home) && !disk.IsTemporary(name)):
			err = errors.Join(err, disk.Remove(path))
		case !ours && !slices.Contains(rules.GitHooks, rules.GitHook(name)):
			err = errors.Join(err, disk.Rename(path, home))
		}
	}
	return err
}
