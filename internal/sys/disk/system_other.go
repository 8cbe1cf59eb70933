//go:build !windows

package disk

import (
	"os"
	"path/filepath"
)

// finalPath follows the links in a path that exists.
func finalPath(path string) (string, error) { return filepath.EvalSymlinks(path) }

// Take removes a file. Of several processes that try at once, it is true for one.
func Take(path string) bool { return os.Remove(path) == nil }
