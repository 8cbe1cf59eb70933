//go:build interop

package e2e

import (
	"strings"
	"testing"
)

func TestBesideHuskyInstallIsShortAndCanAddTheLines(t *testing.T) {
	t.Parallel()
	s := managed(t, false)
	s.Sh(t, managersPrelude+managers["husky"]+`; printf '# nothing yet\r\n' >.husky/post-checkout; track`)
	unchanged := s.Watch(t)

	r := s.Try("cd proj; ccx install")
	if r.Exit != 1 || strings.Count(r.Stdout+r.Stderr, "\n") > 10 || !strings.Contains(r.Stdout, "husky") || !strings.Contains(r.Stdout, "    ccx install --add-lines\n") {
		t.Error(r)
	}
	s.Sh(t, "cd proj; ccx install --add-lines || :; ccx uninstall --purge")
	unchanged()

	// The worktree has its own copy of the scripts.
	if r := s.Try("cd proj; ccx install --add-lines"); r.Exit != 1 || strings.Count(r.Stdout, "UNWIRED") != 1 || r.Stderr != "" {
		t.Error(r)
	}
	s.Sh(t, managersPrelude+"track; ccx verify; ccx install --add-lines | grep 'Nothing to change'")
	bothRun(t, s)

	s.Sh(t, "git -C proj worktree add -q ../fresh")
	if r := s.Try("ccx verify"); r.Exit != 1 || strings.Count(r.Stdout, "UNWIRED") != 1 || !strings.Contains(r.Stdout, "run npx husky there") {
		t.Error(r)
	}
	s.Sh(t, "(cd fresh; husky); ccx verify; ccx uninstall; git -C proj diff --exit-code HEAD^")
}
