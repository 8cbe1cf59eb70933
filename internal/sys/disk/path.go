// Package disk holds the careful file operations: resolving paths that may
// not exist yet, bounded reads, atomic writes and locks.
package disk

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"ccx/internal/sys/winpath"
)

const (
	separator = string(filepath.Separator)
	maxLinks  = 40 // where Linux gives up too
)

// Join makes path absolute against dir. It does not clean the result, because
// "link/.." is not "." on disk.
func Join(dir, path string) string {
	switch {
	case runtime.GOOS == "windows":
		return winpath.Join(dir, path)
	case IsAbs(path):
		return path
	}
	return dir + separator + path
}

// IsAbs reports whether a path means the same in every folder.
func IsAbs(path string) bool {
	if runtime.GOOS == "windows" {
		return winpath.IsAbs(path)
	}
	return filepath.IsAbs(path)
}

// Resolve returns the place that a write to an absolute path would reach, by its preferred name. It
// follows every symlink, dangling ones too, and keeps the part that does not exist.
func Resolve(path string) string { return Respell(followLinks(path)) }

func followLinks(path string) string {
	links := maxLinks
	return resolve(path, &links)
}

func resolve(path string, links *int) string {
	if resolved, err := finalPath(path); err == nil {
		return resolved
	}
	dir, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), separator))
	if dir == "" || name == "" {
		return filepath.Clean(path)
	}
	dir = resolve(dir, links)
	path = filepath.Join(dir, name)
	target, err := os.Readlink(path)
	if err != nil || *links == 0 {
		return path
	}
	*links--
	return resolve(Join(dir, target), links)
}

// Same reports whether two resolved paths name one place. Resolve respells only the folders that it knows, so this allows for
// another case below those. The usual disks of macOS and Windows ignore case, and elsewhere the disk is asked.
func Same(a, b string) bool {
	switch {
	case a == b:
		return true
	case !strings.EqualFold(a, b):
		return false
	}
	return IgnoresCase || hasOneNumber(a, b)
}

// IgnoresCase says whether this system's usual disks do.
const IgnoresCase = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

// Within returns path relative to dir, if it is dir or lies below it. Both are resolved paths.
func Within(dir, path string) (rel string, ok bool) {
	if dir == "" {
		return "", false
	}
	if Same(dir, path) {
		return ".", true
	}
	dir = strings.TrimSuffix(dir, separator)
	if end := len(dir); len(path) > end+1 && os.IsPathSeparator(path[end]) && Same(dir, path[:end]) {
		return path[end+1:], true
	}
	return "", false
}

// Contains reports whether path is dir or lies below it.
func Contains(dir, path string) bool {
	_, ok := Within(dir, path)
	return ok
}

// Exists reports whether anything is at path, even a dangling symlink.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsRegular reports whether a path is a plain file, and no link to one.
func IsRegular(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

// IsDir reports whether path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Modified is the latest time at which any of the paths changed. It is zero if none exists.
func Modified(paths ...string) (latest time.Time) {
	for _, path := range paths {
		if info, err := os.Lstat(path); err == nil && info.ModTime().After(latest) {
			latest = info.ModTime()
		}
	}
	return latest
}

// MissingDirs lists dir and those of its parents that do not exist, outermost first.
func MissingDirs(dir string) []string {
	if Exists(dir) || filepath.Dir(dir) == dir {
		return nil
	}
	return append(MissingDirs(filepath.Dir(dir)), dir)
}

// List returns the sorted paths in a folder whose names match a pattern. A folder that is absent or unreadable has none.
// Unlike filepath.Glob, it does not take the folder's own name for a pattern.
func List(dir, pattern string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if matches, _ := filepath.Match(pattern, entry.Name()); matches {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// LeadsTo reports whether a program, as a hook names it, is the one at a resolved path.
func LeadsTo(program, resolved string) bool {
	return program == resolved || IsAbs(program) && Same(Resolve(Join("", program)), resolved)
}

// IsInstalled reports whether a program that a hook names by its full path is there.
// Join respells the path for the system, which does not know Git Bash's /c/.
func IsInstalled(program string) bool { return IsAbs(program) && Exists(Join("", program)) }
