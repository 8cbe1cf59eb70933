package collision

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ccx/internal/sys/disk"
)

// gitName returns the name by which git knows a file of a checkout, on a disk that accepts other spellings too.
func gitName(root, name string) string {
	if ignoresCase := disk.Exists(filepath.Join(root, ".GIT")); ignoresCase {
		parts := strings.Split(name, "/")
		for i, part := range parts {
			parts[i] = storedName(root, part)
			root = filepath.Join(root, part)
		}
		name = strings.Join(parts, "/")
	}
	if runtime.GOOS == "darwin" { // where git composes accents, however the disk has them
		return norm.NFC.String(name)
	}
	return name
}

// storedName is a name in the case that a folder has it in, if it is there.
func storedName(dir, name string) string {
	entries, _ := os.ReadDir(dir)
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		if i := slices.IndexFunc(entries, func(e os.DirEntry) bool { return same(e.Name(), name) }); i >= 0 {
			return entries[i].Name()
		}
	}
	return name
}
