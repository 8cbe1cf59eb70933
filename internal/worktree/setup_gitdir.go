package worktree

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
)

// ExcludeNest keeps a nested worktree out of the primary's git status, where git add -A would commit it as a submodule.
// A failure is only a warning, since the worktree itself is usable.
func (r Repo) ExcludeNest(root string) {
	if r.Primary == "" || !disk.Contains(filepath.Join(r.Primary, repo.Nest), root) {
		return
	}
	unlock, err := r.lockState("exclude.lock", lockTimeout, nil)
	if err == nil {
		defer unlock()
		err = addLine(filepath.Join(r.CommonDir, "info", "exclude"), "/"+repo.Nest+"/")
	}
	if err != nil {
		r.sayf("warning: the primary may show %s as untracked: %v", repo.Nest, err)
	}
}

// addLine appends a line to a file that lacks it, and leaves the other bytes as they are.
func addLine(path, line string) error {
	content, err := disk.Read(path, disk.MaxText)
	if err != nil && !disk.Absent(err) {
		return err
	}
	if slices.Contains(strings.FieldsFunc(strings.TrimPrefix(string(content), "\uFEFF"), isLineEnd), line) {
		return nil
	}
	end := "\n"
	if bytes.Contains(content, []byte("\r\n")) {
		end = "\r\n"
	}
	if len(content) > 0 && !bytes.HasSuffix(content, []byte("\n")) {
		line = end + line
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(line + end)
	return cmp.Or(err, f.Close())
}

func isLineEnd(c rune) bool { return c == '\r' || c == '\n' }

// gitsOwn are the names in a git dir that git or git-lfs looks after, and that a filter's command may happen to mention.
const gitsOwn = "branches config description hooks index info lfs logs modules objects refs reftable remotes shallow worktrees"

// filterKeys lists the files and folders in the clone's git dir that the name or the command of a filter mentions.
// git-crypt and tools like it keep their keys there, and look for them in the git dir of the checkout that they run in.
func (r Repo) filterKeys() (names []string) {
	filters, _, _ := r.git().Query("config", "--get-regexp", `^filter\..*\.(clean|smudge|process)$`)
	words := regexp.MustCompile(`[\w.-]+`).FindAllString(filters, -1)
	for _, word := range words {
		if name, isKey := strings.CutPrefix(word, "filter."); isKey {
			word = strings.TrimSuffix(name, filepath.Ext(name))
		}
		own := slices.Contains(strings.Fields(gitsOwn), word) || word == strings.ToUpper(word) // such as HEAD, or ".."
		if !own && !slices.Contains(names, word) && disk.Exists(filepath.Join(r.CommonDir, word)) {
			names = append(names, word)
		}
	}
	return names
}

// shareFilterKeys links the keys into a worktree's git dir. A copy would keep a key after the user has locked the repository.
func (r Repo) shareFilterKeys(c repo.Checkout) (err error) {
	for _, name := range r.filterKeys() {
		if link := filepath.Join(c.GitDir, name); !disk.Exists(link) {
			err = errors.Join(err, os.Symlink(filepath.Join("..", "..", name), link))
		}
	}
	return err
}
