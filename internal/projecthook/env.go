package projecthook

import (
	"os"
	"path/filepath"
	"slices"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

// hookEnv drops the variables that only repeat what git would find from the folder. A test suite
// that runs git init with those set would change the real clone.
func (e Event) hookEnv() host.Env {
	env := git.WithShell(e.Host.Env)
	if here, _ := repo.At(disk.Resolve(e.Host.Dir)); here.GitDir != e.Checkout.GitDir {
		return env
	}
	env = env.Without("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
	if index := e.index(); index != filepath.Join(e.Checkout.GitDir, "index") {
		env = append(env, "GIT_INDEX_FILE="+index)
	}
	return env
}

// index is the file that git will make the commit from. It is a temporary one for git commit -a, or with paths.
func (e Event) index() string {
	if named := e.Host.Env.Get("GIT_INDEX_FILE"); named != "" {
		return e.Host.Abs(named)
	}
	return filepath.Join(e.Checkout.GitDir, "index")
}

// withOwnIndex is the environment for a hook that only checks. Where git has a temporary index, the hook must be told of it,
// and gets a copy. Otherwise a test that runs git add in a repository of its own would change what is being committed.
func (r *runner) withOwnIndex(j job) host.Env {
	index := r.env.Get("GIT_INDEX_FILE")
	if index == "" {
		return r.env
	}
	if r.temp == "" {
		r.temp, _ = os.MkdirTemp(r.Host.Abs(r.Host.Env.TempDir()), "ccx-index-")
	}
	own, written := filepath.Join(r.temp, disk.ShortSum(string(j.Name))), disk.Modified(r.index())
	// Git tells by the index's time which files it must read again.
	if r.temp == "" || disk.Copy(r.index(), own) != nil || os.Chtimes(own, written, written) != nil {
		return r.env // as git itself would run it
	}
	return slices.Concat(r.env, host.Env{"GIT_INDEX_FILE=" + own})
}

func (r *runner) dropIndexCopies() {
	if r.temp != "" {
		_ = os.RemoveAll(r.temp)
	}
}
