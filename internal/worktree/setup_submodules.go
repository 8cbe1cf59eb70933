package worktree

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	gitconfig "github.com/go-git/go-git/v5/plumbing/format/config"

	"ccx/internal/git/repo"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
)

// submodulePaths lists the folders that .gitmodules names in the checkout at root.
func submodulePaths(root string) (paths []string) {
	content, _ := jsonfile.ReadText(filepath.Join(root, ".gitmodules"))
	modules := gitconfig.New()
	_ = gitconfig.NewDecoder(bytes.NewReader(content)).Decode(modules) // git cannot use a broken one either
	for _, module := range modules.Section("submodule").Subsections {
		if name := module.Option("path"); filepath.IsLocal(name) && module.Option("update") != "none" {
			paths = append(paths, name)
		}
	}
	return paths
}

// emptySubmodules lists a worktree's submodules that are not checked out. Those that are empty in the primary too are
// unwanted, since a person may have left them out for their size.
func (r Repo) emptySubmodules(c repo.Checkout) (wanted, unwanted []string) {
	for _, name := range submodulePaths(c.Root) {
		switch {
		case !isUnfilled(filepath.Join(c.Root, name)):
		case r.Primary != "" && isUnfilled(filepath.Join(r.Primary, name)):
			unwanted = append(unwanted, name)
		default:
			wanted = append(wanted, name)
		}
	}
	return wanted, unwanted
}

// isUnfilled reports whether a folder is empty, or has only the .git that a failed checkout leaves.
func isUnfilled(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && !slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() != ".git" })
}

// fillSubmodules checks out the submodules that are empty. It never moves one that has files.
func (r Repo) fillSubmodules(c repo.Checkout) (err error) {
	wanted, unwanted := r.emptySubmodules(c)
	if len(unwanted) > 0 {
		r.sayRun("These submodules are left empty, as in the primary: "+text.Some(unwanted, mostNames)+". To fill them, run",
			gitCommand(c, "submodule", "update", "--init", "--recursive"))
	}
	for _, name := range wanted {
		r.sayf("Checking out the submodule %s.", name)
		err = errors.Join(err, r.updateSubmodule(c, name, "--force")) // or git would take a failed checkout for a finished one
	}
	return err
}

// updateSubmodule checks a submodule out at the commit that the worktree records.
// A commit that was never pushed comes from the primary's copy.
func (r Repo) updateSubmodule(c repo.Checkout, name string, options ...string) error {
	g := r.in(c.Root).With("GIT_TERMINAL_PROMPT=0")
	update := []string{"submodule", "update", "--quiet", "--init", "--recursive", "--checkout"}
	update = slices.Concat(update, options, []string{"--", name})
	err := g.Run(update...)
	if err != nil && r.Primary != "" {
		commit, _ := g.Output("rev-parse", ":0:"+name) // the fetch fails without it
		if r.fetchInto(filepath.Join(c.Root, name), filepath.Join(r.Primary, name), commit) == nil {
			err = g.Run(update...)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot check out the submodule %s: %w", name, err)
	}
	return nil
}

// fetchInto copies commits between two checkouts of a submodule.
func (r Repo) fetchInto(dir, from, refspec string) error {
	if !hasDotGit(dir) || !hasDotGit(from) {
		return errors.New("it is not checked out")
	}
	return r.in(dir).Run("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--", from, refspec)
}
