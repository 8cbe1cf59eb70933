package projecthook

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ccx/internal/git"
)

// LikeGit gives an event that a person has asked for the arguments and input that git would, as far as HEAD tells them.
// dir is a folder for the file with the message, which is HEAD's unless one is named.
func (e Event) LikeGit(dir, messageFile string) (Event, error) {
	g := e.git()
	head := g.Commit("HEAD")
	switch {
	case e.Hook.GetsMessage() && messageFile != "":
		e.Args = []string{messageFile}
	case e.Hook.GetsMessage():
		commit, err := g.Output("cat-file", "commit", "HEAD")
		if err != nil {
			return e, fmt.Errorf("there is no commit whose message could be checked: %w", err)
		}
		_, message, _ := strings.Cut(commit, "\n\n")
		e.Args = []string{filepath.Join(dir, "COMMIT_EDITMSG")}
		return e, os.WriteFile(e.Args[0], []byte(message+"\n"), 0o600)
	case e.Hook == git.PrePush:
		branch := g.Branch()
		remote, ref := cmp.Or(g.Config("branch."+branch+".remote"), "origin"), "refs/heads/"+cmp.Or(branch, "HEAD")
		e.Args = []string{remote, cmp.Or(g.Config("remote."+remote+".url"), remote)}
		if head != "" {
			known := cmp.Or(g.Commit("refs/remotes/"+remote+"/"+branch), strings.Repeat("0", len(head)))
			e.Input = fmt.Sprintf("%s %s %[1]s %[3]s\n", ref, head, known)
		}
	case e.Hook == git.PostCheckout:
		e.Args = []string{cmp.Or(g.Commit("HEAD@{1}"), strings.Repeat("0", len(head))), head, "1"}
	case e.Hook == git.PostMerge:
		e.Args = []string{"0"}
	}
	return e, nil
}
