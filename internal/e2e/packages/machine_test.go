//go:build interop

package packages

import (
	"path"
	"slices"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/disk"
)

// dpkg works on $ROOT alone, and unpacks the manuals that a slim system's own config leaves out.
const dpkg = `PATH=$PATH:/usr/sbin:/sbin dpkg --root="$ROOT" --log="$ROOT/dpkg.log" --force-not-root --path-include='*' `

// oldestGit is the first of Debian's versions that the package accepts.
const oldestGit = "1:2.31.0-1"

// debian is a new machine with a root of its own, in which dpkg knows only of a git.
func debian(t *testing.T, gitVersion string) testenv.Sandbox {
	t.Helper()
	root := disk.Resolve(t.TempDir())
	s := testenv.New(t, root+"/usr/bin").With("ROOT="+root, "PACKAGE="+root+"/usr")
	s.Sh(t, `mkdir -p "$ROOT/var/lib/dpkg"; cd "$ROOT/var/lib/dpkg"; mkdir info updates; touch info/git.list
		printf '%s\n' 'Package: git' 'Status: install ok installed' 'Architecture: all' 'Maintainer: none' 'Description: git' 'Version: `+gitVersion+`' >status`)
	return s
}

// doesItsJob takes the ccx on a machine's PATH from install to uninstall.
func doesItsJob(t *testing.T, s testenv.Sandbox) {
	t.Helper()
	uninstall := govern(t, s)
	wantGuards(t, s, strings.TrimPrefix(s.Sh(t, "ccx --version"), "ccx version "))
	s.Sh(t, "ccx verify; ccx doctor")
	uninstall("ccx")
}

// govern makes a project and installs in it. uninstall runs some ccx, which must leave the machine as it was.
func govern(t *testing.T, s testenv.Sandbox) (uninstall func(ccx string)) {
	t.Helper()
	s.Sh(t, testenv.Project+`git -C wt commit -q --allow-empty -m work; mkdir home/.claude; echo '{"model": "a"}' >home/.claude/settings.json`)
	unchanged := s.Watch(t)
	s.Sh(t, "cd proj; ccx install")
	return func(ccx string) {
		t.Helper()
		s.Sh(t, ccx+" uninstall --purge")
		unchanged()
	}
}

// wantGuards wants a version of ccx to refuse a write to the primary and a push to main, and to pass their twins.
func wantGuards(t *testing.T, s testenv.Sandbox, version string) {
	t.Helper()
	verdict, err := s.Call(s.Path("wt"), "Write", map[string]string{"file_path": s.Path("proj/app.go")})
	if err != nil || !strings.Contains(verdict.Refusal, "[primary-write]") || !strings.Contains(verdict.Refusal, "(ccx "+version+",") {
		t.Errorf("a write to the primary, under ccx %s: %v, %s", version, err, verdict)
	}
	verdict, err = s.Call(s.Path("wt"), "Write", map[string]string{"file_path": s.Path("wt/app.go")})
	if err != nil || verdict != (testenv.Verdict{}) {
		t.Errorf("a write to the worktree: %v, %s", err, verdict)
	}
	if r := s.Try("git -C wt push origin task:main"); r.Exit == 0 || !strings.Contains(r.Stderr, "[push]") {
		t.Errorf("a push to main: %s", r)
	}
	s.Sh(t, "git -C wt push --dry-run origin task") // which runs the hook too, and changes nothing
}

// wantFiles wants $PACKAGE to hold just the binary, the manual in a folder, and the files that ccx's commands print.
func wantFiles(t *testing.T, s testenv.Sandbox, manual, binary string, printed map[string]string) {
	t.Helper()
	want := []string{"755 " + binary}
	for page := range strings.FieldsSeq(s.Exec("../../..", nil, "sh", "-c", "ls README.md docs/*.md").Stdout) {
		want = append(want, "644 "+path.Join(manual, page))
	}
	for file, command := range printed {
		want = append(want, "644 "+file)
		if got := s.Sh(t, `gzip -cdf "$PACKAGE"/`+file); got == "" || got != s.Sh(t, "ccx "+command) {
			t.Errorf("%s is not what ccx %s prints", file, command)
		}
	}
	wantLines(t, s.Sh(t, `find "$PACKAGE" -type f -printf '%m %P\n'`), want...)
}

// wantLines compares in any order.
func wantLines(t *testing.T, text string, want ...string) {
	t.Helper()
	got := strings.Split(text, "\n")
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
