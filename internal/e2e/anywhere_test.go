package e2e

import (
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
)

// clones are scripts that make the clone c of origin.git, or that set $C to another place.
var clones = map[string]string{
	"separate git dir": `git clone -q --separate-git-dir apart.git origin.git c`,
	"submodule":        `git -C proj -c protocol.file.allow=always submodule -q add "$WORK/origin.git" sub; ln -s proj/sub c`,
	"worktreeConfig":   `git clone -q origin.git c; git -C c config extensions.worktreeConfig true`,
	"sparse checkout":  `git clone -q --sparse origin.git c`,
	"SHA-256": `rm -rf origin.git; for r in "--bare origin.git" c; do git init -q --object-format=sha256 $r; done
		git -C c commit -q --allow-empty -m first; git -C c remote add origin ../origin.git; git -C c push -q origin main`,
	"odd names": `git clone -q origin.git 'it'\''s "$x" ` + "`é`" + ` 😀'; ln -s it* c`,
}

// guardsClone holds that install leaves no trace, and that all three kinds of guard work in the clone c.
func guardsClone(t *testing.T, s testenv.Sandbox, script string) {
	t.Helper()
	s = s.With("CCX_HOME=" + s.Path(`ccx's "$home" é\`))
	s.Sh(t, script+`; git -C c worktree add -q -b mine "$WORK/linked"; git -C linked commit -q --allow-empty -m mine`)
	unchanged := s.Watch(t)
	s.Sh(t, "ccx install --repo linked --repo c; ccx uninstall --purge")
	unchanged()
	s.Sh(t, `ccx install --repo c; ccx install | grep 'Nothing to change'; ccx verify; git -C linked push -q "$WORK/origin.git" mine`)
	agent := s.With("CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=s")
	agent.Sh(t, "git -C linked commit -q --allow-empty -m twin")
	for script, rule := range map[string]string{`git -C linked push "$WORK/origin.git" mine:main`: "[push]", "git -C c commit --allow-empty -m x": "[backstop]"} {
		if r := agent.Try(script); r.Exit == 0 || !strings.Contains(r.Stderr, rule) {
			t.Errorf("%s: %s", script, r)
		}
	}
	for dir, want := range map[string]string{"c": "primary-head", "linked": "pass"} {
		if verdict, err := s.Call(s.Path(dir), "Bash", map[string]string{"command": "git switch -c x"}); outcomeOf(t, verdict, err) != want {
			t.Errorf("in %s: %s", dir, verdict)
		}
	}
}

func TestAnyClone(t *testing.T) {
	t.Parallel()
	for name, script := range clones {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			guardsClone(t, newSandbox(t), testenv.Project+script+`
				cd c; hook=$(git rev-parse --git-path hooks)/pre-push; printf '#!/bin/sh\n' >"$hook"; chmod +x "$hook"; cd "$WORK"`)
		})
	}
}

func TestACloneOfAnotherUserIsLeftToGit(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Sh(t, testenv.Project)
	s = s.With("GIT_TEST_ASSUME_DIFFERENT_OWNER=1")
	unchanged := s.Watch(t)
	if r := s.Try("ccx install --repo proj"); r.Exit != 1 || !strings.Contains(r.Stderr, "safe.directory") {
		t.Error(r)
	}
	unchanged()
	s.Sh(t, `for d in proj wt origin.git; do git config --global --add safe.directory "$WORK/$d"; done; git -C proj remote set-url origin "$WORK/origin.git"
		ccx install --repo proj; git -C wt commit -q --allow-empty -m x; git -C wt push origin task; git -C wt push origin task:main 2>&1 | grep -F '[push]'`)
}

func TestAnySettingsFile(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"absent":                `:`,
		"empty":                 `: >$S`,
		"BOM, CRLF and tabs":    `printf '\357\273\277{\r\n\t"a": 1\r\n}\r\n' >$S`,
		"UTF-16LE":              `{ printf '\377\376'; echo '{"né": 1}' | iconv -f UTF-8 -t UTF-16LE; } >$S`,
		"minified oddities":     `printf %s '{"a":1e400,"a":"\u00e9\/","hooks":{},"hooks":{"Stop":[]}}' >$S; chmod 600 $S`,
		"a chain of symlinks":   `mkdir dot; echo '{}' >dot/real; chmod 640 dot/real; ln -s real dot/link; ln -s ../../dot/link $S`,
		"a dangling symlink":    `ln -s ../../later.json $S`,
		"two roots, one file":   `echo '{}' >$S; mkdir -p home/.claude-b/projects; ln -s ../.claude/settings.json home/.claude-b`,
		"a root that is a link": `rmdir home/.claude; mkdir dot; ln -s ../dot home/.claude; echo '{}' >$S`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			s.Sh(t, testenv.Project+"mkdir home/.claude; "+script)
			unchanged := s.Watch(t)
			s.Sh(t, `umask 0; ccx install --repo proj; ccx verify; test "$(tr -d '\0' <$S | grep -ao pre-tool-use | wc -l)" -eq 1
				test -z "$(find home/.local $HOOKS/pre-push -perm -004 -o -perm -040 -o -perm -020)"; ccx uninstall --purge`)
			unchanged()
		})
	}
}

func TestAHandlerInSomeoneElsesGroup(t *testing.T) {
	t.Parallel()
	s := installed(t)
	const theirs = `{"type": "command", "command": "theirs"}`
	s.Sh(t, prelude+`edit $S 's|"hooks": \[$|&`+theirs+`,|'; key '"model": "x"'; ccx verify; ccx install | grep 'Nothing to change'; ccx uninstall`)
	if got := s.Sh(t, "cat $S"); strings.Count(got, theirs) != 6 || !strings.Contains(got, `"model": "x"`) || strings.Contains(got, "ccx") {
		t.Error(got)
	}
}

func TestAFullDiskIsFinishedLater(t *testing.T) {
	t.Parallel()
	s := installed(t)
	if r := s.Try("ulimit -f 200; ccx-newer install --disable dispatch"); r.Exit != 1 || !strings.Contains(r.Stderr, "file too large") {
		t.Fatal(r)
	}
	s.Sh(t, `ccx verify | grep 'an install was interrupted'; git -C wt commit -q --allow-empty -m x; git -C wt push origin task:main 2>&1 | grep -F '[push]'
		ccx-newer install; ccx-newer verify | grep 'dispatch: off by choice'; ulimit -f 0; ccx uninstall >/dev/null 2>&1 || :; test ! -e $H/guards.json`)
}

func TestKillsAtAnyMomentAreFinishedLater(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Sh(t, testenv.Project+`mkdir -p $H home/.claude; echo '{"a": 1}' >$S; printf '#!/bin/sh\n' >$HOOKS/pre-push; chmod +x $HOOKS/pre-push`)
	unchanged := s.Watch(t)
	s.Sh(t, `for sign in journal.json bin/ccx shims/pre-push guards.json manifest.json ../../../../proj/.git/hooks/commit-msg; do
			ccx install --repo proj >/dev/null & until test -e $H/$sign || test -e $H/manifest.json -a ! -e $H/install.lock; do :; done
			kill -9 $! || :; wait
			ccx install; ccx verify | grep '1 repository'; ccx uninstall --purge
		done`)
	unchanged()
}

// unprivileged runs a script as a user to whom permissions apply, on a git that makes ccx chain that user's hook.
func unprivileged(t *testing.T, script string) {
	t.Helper()
	s := newSandbox(t).With("SCRIPT=" + testenv.Project + `printf '#!/bin/sh\n' | tee mine >$HOOKS/pre-push; chmod +x $HOOKS/pre-push; ` + script)
	s.UseGit(t, testenv.OldGit)
	s.Sh(t, `trap 'chmod -R u+rwX .' EXIT; if [ "$(id -u)" != 0 ]; then sh -ec "$SCRIPT"; exit; fi
		cp "$(command -v ccx)" bin; chown -R 65534 .; chmod 755 ..; setpriv --reuid=65534 --regid=65534 --clear-groups sh -ec "$SCRIPT"`)
}

func TestPermissionErrorsLoseNothing(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"a closed git dir blocks no other install": `chmod 555 proj/.git; if ccx install --repo proj; then exit 9; fi; cmp mine $HOOKS/pre-push
			chmod 755 proj/.git; ccx install; ccx verify`,
		"a closed repository is not taken for gone": `ccx install --repo proj; chmod 0 proj; if ccx uninstall; then exit 9; fi; test ! -e $H/guards.json
			chmod 755 proj; ccx uninstall --purge; cmp mine $HOOKS/pre-push; test ! -e $H`,
		"a closed hooks folder keeps what is chained": `ccx install --repo proj; chmod 555 $HOOKS; if ccx uninstall; then exit 9; fi
			ccx verify | grep 'uninstall was interrupted'; chmod 755 $HOOKS; ccx uninstall --purge; cmp mine $HOOKS/pre-push; test ! -e $H`,
		"a git config that cannot be read is not taken for clean": `ccx install --repo proj; chmod 0 proj/.git/config; if ccx uninstall; then exit 9; fi
			test ! -e $H/guards.json; chmod 644 proj/.git/config; ccx uninstall --purge; cmp mine $HOOKS/pre-push; test ! -e $H`,
		"a read-only folder leaves the primary unswitched": `cd proj; git switch -q feature; mkdir dir; touch dir/x; git add .; git commit -qm dir
			chmod 555 dir; if ccx worktree restore; then exit 9; fi; test "$(git status -sb)" = '## feature'; chmod 755 dir; ccx worktree restore`,
		"a closed config root is left alone": `mkdir home/.claude; echo '{}' >$S; chmod 555 home/.claude
			ccx install --repo proj 2>&1 | grep 'settings.json.*permission denied'; test ! -e $H; cmp mine $HOOKS/pre-push`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			unprivileged(t, script)
		})
	}
}
