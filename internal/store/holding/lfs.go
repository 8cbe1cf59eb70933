package holding

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"ccx/internal/sys/disk"
)

// git lfs prune goes by branches, tags and checkouts, and does not see a pin. So an entry has hard links of its own to the
// large files that its pinned objects point to, unless a remote has those objects.

func (a Area) lfsObjects() string {
	return filepath.Join(disk.Join(a.CommonDir, cmp.Or(a.shared().Config("lfs.storage"), "lfs")), "objects")
}

func lfsPath(objects, oid string) string { return filepath.Join(objects, oid[:2], oid[2:4], oid) }

func (e *Entry) keepLFS(pinned []string) error {
	objects, g := e.area.lfsObjects(), e.area.shared()
	if !disk.IsDir(objects) {
		return nil
	}
	const pointersOnly = "--filter=blob:limit=1024"
	small, err := g.WithLines(pinned).Output(
		"rev-list", "--objects", "--no-object-names", "--missing=allow-any", pointersOnly, "--stdin", "--not", "--remotes")
	if err != nil || small == "" {
		return err
	}
	contents, err := g.WithLines([]string{small}).Raw("cat-file", "--batch")
	if err != nil {
		return err
	}
	for _, match := range regexp.MustCompile(`(?m)^oid sha256:([0-9a-f]{64})$`).FindAllSubmatch(contents, -1) {
		oid := string(match[1])
		if err := link(lfsPath(objects, oid), filepath.Join(e.Dir(), lfsPart, oid)); err != nil {
			return err
		}
	}
	return nil
}

func (e *Entry) putBackLFS() error {
	held, _ := os.ReadDir(filepath.Join(e.Dir(), lfsPart)) // most entries have none
	held = slices.DeleteFunc(held, func(file os.DirEntry) bool { return len(file.Name()) != 64 })
	if len(held) == 0 {
		return nil
	}
	objects := e.area.lfsObjects()
	for _, file := range held {
		if err := link(filepath.Join(e.Dir(), lfsPart, file.Name()), lfsPath(objects, file.Name())); err != nil {
			return err
		}
	}
	return nil
}

// link gives a file a second name, or failing that a copy. It does nothing if the file is missing or the name is taken.
func link(from, to string) error {
	if !disk.Exists(from) || disk.Exists(to) {
		return nil
	}
	if os.MkdirAll(filepath.Dir(to), 0o777) == nil && os.Link(from, to) == nil {
		return nil
	}
	return copyFile(from, to)
}
