package marks

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"ccx/internal/git/repo"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
)

// The marks that git hooks set are kept in the clone. A client's sandbox lets a git command write nowhere else.

// InClone is the folder of a clone's marks. The policy's prefix does not apply, since reading the policy may take a process.
func InClone(commonDir string) string { return filepath.Join(commonDir, "ccx-coord", "marks") }

func inClone(dir home.Dir, commonDir, name string) Mark {
	return Mark{Path: filepath.Join(InClone(commonDir), name), earlier: at(dir, name).Path}
}

// Switched holds who last switched a clone's primary.
func Switched(dir home.Dir, commonDir string) Mark {
	return inClone(dir, commonDir, "switched-"+disk.ShortSum(commonDir))
}

// Passed is set when the claim check passes a commit, which the key describes.
func Passed(dir home.Dir, commonDir, key string) Mark {
	return inClone(dir, commonDir, "passed-"+disk.ShortSum(key))
}

// DropStalePasses clears the Passed marks of commits that will have been pushed by now.
func DropStalePasses(dir home.Dir, commonDir string, now time.Time) {
	dropOlder(slices.Concat(list(InClone(commonDir), "passed-", ""), list(dir.Marks(), "passed-", "")), now.AddDate(0, 0, -90))
}

// CheckedName is the file, in a checkout's git dir, that is not empty from a commit's commit-msg to its post-commit.
// A shell can test and empty it without starting a program.
const CheckedName = "ccx-checked"

// SetChecked notes that the commit which is being made has passed commit-msg.
func SetChecked(gitDir string) {
	_ = disk.WriteShared(filepath.Join(gitDir, CheckedName), []byte("\n"))
}

// ClearChecked reports whether that was noted.
func ClearChecked(gitDir string) bool {
	path := filepath.Join(gitDir, CheckedName)
	info, err := os.Lstat(path)
	return err == nil && gitDir != "" && os.Remove(path) == nil && info.Size() > 0
}

// AllIn lists the files of all the marks in a clone.
func AllIn(clone repo.Clone) (paths []string) {
	for _, mark := range list(InClone(clone.CommonDir), "", "") {
		paths = append(paths, mark.Path)
	}
	for _, checkout := range clone.All() {
		paths = append(paths, filepath.Join(checkout.GitDir, CheckedName))
	}
	return paths
}
