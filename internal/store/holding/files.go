package holding

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"ccx/internal/git"
	"ccx/internal/sys/disk"
)

func (e *Entry) path(name Path) string { return filepath.Join(string(e.Root), string(name)) }

// parents lists the folders above a name, outermost first.
func (p Path) parents() (all []Path) {
	for dir := path.Dir(string(p)); dir != "."; dir = path.Dir(dir) {
		all = append(all, Path(dir))
	}
	slices.Reverse(all)
	return all
}

// observe returns the file that git would see under a name. A folder counts as nothing, as does what lies behind a symlink.
func (e *Entry) observe(name Path) (Content, error) {
	if slices.ContainsFunc(name.parents(), func(dir Path) bool { return !isFolder(e.path(dir)) }) {
		return Content{}, nil
	}
	return contentAt(e.path(name))
}

func contentAt(path string) (Content, error) {
	info, err := os.Lstat(path)
	switch {
	case disk.Absent(err) || err == nil && info.IsDir():
		return Content{}, nil
	case err != nil:
		return Content{}, err
	case info.Mode().IsRegular():
		sum, err := disk.SumFile(path)
		return Content{info.Mode(), sum}, err
	}
	target, _ := os.Readlink(path) // a pipe or a socket has none
	return Content{info.Mode(), disk.Sum([]byte(target))}, nil
}

// Names lists the entry's paths.
func (e *Entry) Names() []string {
	names := make([]string, len(e.Files))
	for i, f := range e.Files {
		names[i] = string(f.Name)
	}
	return names
}

// Plan records the present state of the paths that are about to change, given what the index will hold for each.
// The folder of a submodule is recorded whole if files are to take its place.
func (e *Entry) Plan(after map[string]git.Staged) error {
	names := slices.Sorted(maps.Keys(after))
	index, err := e.git().Staged(names)
	if err != nil {
		return err
	}
	needed := map[Path]bool{} // the paths at which something other than a submodule will be
	for name, staged := range after {
		if staged.Exists() {
			needed[Path(name)] = needed[Path(name)] || !staged.IsSubmodule()
			for _, dir := range Path(name).parents() {
				needed[dir] = true
			}
		}
	}
	whole, seen := map[Path]bool{}, map[Path]bool{}
	for _, name := range names {
		f := File{Name: Path(name), IndexBefore: index[name], IndexAfter: after[name]}
		switch {
		case f.isIn(whole):
		case f.IndexBefore.IsSubmodule() && needed[f.Name] && isFolder(e.path(f.Name)) && holdsAnything(e.path(f.Name)):
			f.Before.Mode, whole[f.Name] = fs.ModeDir, true
		default:
			if f.Before, err = e.observe(f.Name); err != nil {
				return err
			}
		}
		e.Files = append(e.Files, f)
		e.noteFolders(f, seen)
	}
	return nil
}

func (f File) isIn(folders map[Path]bool) bool {
	return slices.ContainsFunc(f.Name.parents(), func(dir Path) bool { return folders[dir] })
}

func (f File) existed() bool { return f.Before != Content{} }

func (e *Entry) noteFolders(f File, seen map[Path]bool) {
	for _, dir := range f.Name.parents() {
		if f.existed() && !seen[dir] {
			seen[dir] = true
			if info, err := os.Lstat(e.path(dir)); err == nil {
				e.Folders = append(e.Folders, Folder{dir, info.Mode()})
			}
		}
	}
}

// Submodules lists the folders that Plan has recorded whole.
func (e *Entry) Submodules() (names []string) {
	for _, f := range e.Files {
		if f.Before.Mode.IsDir() {
			names = append(names, string(f.Name))
		}
	}
	return names
}

// SetAside keeps what is at each path. It moves the named ones and whole folders out of the checkout, and copies the rest,
// which git is about to replace and must find in place.
func (e *Entry) SetAside(move ...string) error {
	moving := setOf(move)
	for _, f := range e.Files {
		var err error
		switch {
		case !f.existed() || e.find(filesPart, f.Name) != "": // two names may differ only in case
		case moving.has(f.Name) || f.Before.Mode.IsDir():
			err = e.take(f.Name, filesPart, f.Before)
		default:
			err = copyFile(e.path(f.Name), filepath.Join(e.Dir(), filesPart, string(f.Name)))
		}
		if err != nil {
			return fmt.Errorf("cannot set %s aside: %w", f.Name, err)
		}
	}
	return nil
}

// take moves a file into the entry, and removes the folders that this leaves empty.
// It looks at the file after the move, and puts back one that was saved at the last moment.
func (e *Entry) take(name Path, part string, expected Content) error {
	if err := e.moveIn(e.path(name), part, name); err != nil {
		return err
	}
	held := e.find(part, name)
	if now, err := contentAt(held); !expected.Mode.IsDir() && (err != nil || now != expected) {
		return errors.Join(errors.New("someone has just changed it"), rename(held, e.path(name)))
	}
	for _, dir := range slices.Backward(name.parents()) {
		if os.Remove(e.path(dir)) != nil {
			break
		}
	}
	return nil
}

// DropFiles takes the files out of the entry. It is for committed files that were kept only in case a step failed.
func (e *Entry) DropFiles() error {
	e.Files, e.Folders = nil, nil
	if err := e.Save(); err != nil {
		return err
	}
	return disk.RemoveAll(filepath.Join(e.Dir(), filesPart))
}

// Finish records that the change is complete, and what it left at each path.
func (e *Entry) Finish() error {
	if len(e.Files) == 0 {
		return e.enter(Done)
	}
	for i, f := range e.Files {
		if !f.IndexAfter.Exists() {
			e.Files[i].After = &Content{}
		} else if now, err := e.observe(f.Name); err == nil {
			e.Files[i].After = &now
		}
	}
	// A hook or a person may have edited a file by now, and that edit must not pass for part of the change.
	edited, err := e.git().Paths("diff-files", "-z", "--name-only")
	index, indexErr := e.git().Staged(e.Names())
	slices.Sort(edited)
	for i, f := range e.Files {
		_, isEdited := slices.BinarySearch(edited, string(f.Name))
		if isEdited || err != nil || indexErr != nil || !index[string(f.Name)].SameContent(f.IndexAfter) {
			e.Files[i].After = nil
		}
	}
	return e.enter(Done)
}
