package git

import (
	"errors"
	"os"
	"path/filepath"

	"ccx/internal/sys/host"
)

// Merge merges two changes to a text as git does. clean is false for a conflict, and for anything that git cannot merge.
func Merge(env host.Env, base, ours, theirs []byte) (merged []byte, clean bool) {
	dir, err := os.MkdirTemp(env.TempDir(), "ccx-merge-") // git merges only files
	if err != nil {
		return nil, false
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for name, content := range map[string][]byte{"base": base, "ours": ours, "theirs": theirs} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	if err == nil {
		merged, err = In(dir, env).Raw("merge-file", "--quiet", "--stdout", "ours", "base", "theirs")
	}
	return merged, err == nil
}
