package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
)

func (r Repo) includeFile() string { return filepath.Join(r.Primary, ".worktreeinclude") }

// include copies the primary's ignored files that .worktreeinclude lists, and replaces none.
func (r Repo) include(dir string) error {
	if r.Primary == "" || !disk.Exists(r.includeFile()) {
		return nil
	}
	listed, err := r.git().Paths("ls-files", "-z", "--others", "--ignored", "--exclude-from="+r.includeFile())
	listed = slices.DeleteFunc(listed, func(name string) bool { return isRepository(name) || inNest(name) })
	if err != nil || len(listed) == 0 {
		return err
	}
	ignored, _, err := r.git().WithPaths(listed).Query("check-ignore", "--stdin", "-z")
	in := inclusion{Repo: r, root: dir, copies: map[string]string{}}
	for name := range strings.SplitSeq(ignored, "\x00") {
		if name != "" {
			err = errors.Join(err, in.copy(name, name))
		}
	}
	for i := 0; i < len(in.links); i++ { // copying a folder can add more
		err = errors.Join(err, in.copyLink(in.links[i]))
	}
	if in.count > 0 && err == nil {
		r.sayf("Copied %s that .worktreeinclude lists.", text.Count(in.count, "file", "files"))
	}
	return err
}

// inclusion copies files from the primary to the worktree at root. All names are relative to those.
type inclusion struct {
	Repo
	root   string
	links  []includedLink    // they come last, when it is known which of their targets the worktree has
	copies map[string]string // where each link's target has been copied to, so that further links to it lead there
	count  int
}

type includedLink struct{ from, to string }

// copy copies a file or a folder, unless the worktree has something of that name.
func (in *inclusion) copy(from, to string) error {
	source, destination := filepath.Join(in.Primary, from), file{in.root, to}
	info, err := os.Lstat(source)
	switch {
	case err != nil || disk.Exists(destination.path()):
		return err
	case info.Mode()&fs.ModeSymlink != 0:
		in.links = append(in.links, includedLink{from, to})
		return nil
	case info.IsDir():
		entries, err := os.ReadDir(source)
		for _, entry := range entries {
			err = errors.Join(err, in.copy(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())))
		}
		return err
	}
	in.count++
	err = in.inPrimary(from).copyTo(destination)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		_ = destination.remove() // the next run would keep half a copy
	}
	return err
}

// copyLink makes sure that a symlink neither dangles nor leads back into the primary.
func (in *inclusion) copyLink(link includedLink) error {
	source := filepath.Join(in.Primary, link.from)
	target, destination := disk.Resolve(source), file{in.root, link.to}
	name, inside := disk.Within(in.Primary, target)
	switch own := filepath.Join(in.root, cmp.Or(in.copies[name], name)); {
	case !inside: // such as a shared cache or an interpreter, which the worktree shares too
	case disk.Exists(own):
		target, _ = filepath.Rel(filepath.Dir(destination.path()), own) // both are absolute
	case !leadsSomewhere(source) || disk.Contains(target, in.root):
		in.sayf("warning: %s is not copied, because it is a symlink that leads nowhere or in a circle", link.from)
		return nil
	default:
		in.copies[name] = link.to
		return in.copy(name, link.to)
	}
	if !destination.direct() {
		return fmt.Errorf("%s lies behind a symlink", destination.path())
	}
	in.count++
	return errors.Join(os.MkdirAll(filepath.Dir(destination.path()), 0o777), os.Symlink(target, destination.path()))
}

func leadsSomewhere(link string) bool {
	_, err := os.Stat(link)
	return err == nil
}

// lacksIncludedFile reports whether the primary has something that .worktreeinclude lists and the worktree at root does not.
// Without git it can only estimate: it takes each line for a glob, and looks two folders deep for one that can match anywhere.
func (r Repo) lacksIncludedFile(root string) bool {
	list, err := jsonfile.ReadText(r.includeFile())
	if r.Primary == "" || err != nil {
		return false
	}
	everywhere := shallowFolders(root, ".", 2)
	for line := range strings.Lines(string(list)) {
		pattern := strings.TrimSuffix(strings.TrimSpace(line), "/")
		if pattern == "" || pattern[0] == '#' || pattern[0] == '!' {
			continue
		}
		folders := []string{"."}
		if rest, anywhere := strings.CutPrefix(pattern, "**/"); anywhere || !strings.Contains(pattern, "/") {
			pattern, folders = rest, everywhere
		}
		for _, dir := range folders {
			names, _ := fs.Glob(os.DirFS(filepath.Join(r.Primary, dir)), strings.TrimPrefix(pattern, "/"))
			if slices.ContainsFunc(names, func(name string) bool { return !disk.Exists(filepath.Join(root, dir, name)) }) {
				return true
			}
		}
	}
	return false
}

// shallowFolders lists dir and the folders up to some levels below it, relative to root. It skips hidden ones and node_modules.
func shallowFolders(root, dir string, levels int) []string {
	all := []string{dir}
	if levels == 0 {
		return all
	}
	entries, _ := os.ReadDir(filepath.Join(root, dir))
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && name[0] != '.' && name != "node_modules" {
			all = append(all, shallowFolders(root, path.Join(dir, name), levels-1)...)
		}
	}
	return all
}
