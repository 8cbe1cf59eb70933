package e2e

import (
	"os"
	"strings"
	"testing"
)

func TestTwoUsersShareAClone(t *testing.T) {
	t.Parallel()
	if os.Getuid() != 0 {
		t.Skip("only root can be two other users")
	}
	s := newSandbox(t)
	const users = `as() { user=$1; shift; setpriv --reuid=$user --regid=61000 --clear-groups env HOME=$WORK/$user "$@"; }
		umask 002; cd proj; `
	s.Sh(t, `git init -q --shared=group proj; git -C proj commit -q --allow-empty -m first; cp "$(command -v ccx)" bin
		for user in 61001 61002; do mkdir -m 700 $user; printf '[safe]\ndirectory = *\n' | cat - home/.gitconfig >$user/.gitconfig; chown -R $user $user; done
		chgrp -R 61000 . ; chmod 755 .. bin bin/ccx; chmod g+rwxs . proj; chmod g+w proj/.git/*`)
	s.Sh(t, users+`as 61001 ccx install; as 61002 ccx install; as 61001 ccx claim take 1; as 61001 git commit --allow-empty -m one
		as 61002 sh -ec 'ccx claim take 3; echo b >b.go; git add b.go; git commit -m "Fix #3"; ccx worktree new two; ccx verify'
		as 61001 sh -ec 'ccx worktree new one; ccx claim list | grep ^3; ccx claim release --force 3; ccx verify; ! ccx log | grep skipped'`)
	for _, user := range []string{"61001", "61002"} {
		if r := s.Agent().Try(users + "as " + user + " git commit --allow-empty -m mine"); !strings.Contains(r.Stderr, "[backstop]") {
			t.Errorf("%s is not guarded: %s", user, r)
		}
	}

	// Earlier releases made the state folder private.
	const commit = users + `as 61002 sh -ec 'echo c >>b.go; git commit -am "Fix #4"'`
	s.Sh(t, "chmod 700 proj/.git/ccx-coord")
	for _, script := range []string{commit, users + "as 61002 ccx verify"} {
		if r := s.Try(script); r.Exit != 1 || !strings.Contains(r.Stdout+r.Stderr, "chmod -R g+rwX") {
			t.Error(r)
		}
	}
	s.Sh(t, "chmod -R g+rwX proj/.git/ccx-coord; "+commit)
}
