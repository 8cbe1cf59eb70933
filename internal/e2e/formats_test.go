package e2e

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/disk"
)

// restore unpacks a stored installation. Its paths move to the sandbox, and so its checksums move too.
func restore(t *testing.T, name string) testenv.Sandbox {
	t.Helper()
	s := newSandbox(t)
	s.Sh(t, testenv.Project+`mkdir -p $H/bin; cp "$(command -v ccx)" $H/bin`)
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	moves := []string{"{root}", s.Root}
	for _, f := range archive.Files {
		original := bytes.ReplaceAll(f.Data, []byte("{root}"), bytes.TrimSpace(archive.Comment[bytes.LastIndexByte(archive.Comment, ' '):]))
		moves = append(moves, disk.Sum(original), disk.Sum(bytes.ReplaceAll(f.Data, []byte("{root}"), []byte(s.Root))))
	}
	for _, f := range archive.Files {
		// A note's name starts with a hash of its worktree's git dir.
		f.Name = regexp.MustCompile(`notes/w[0-9a-f]+`).ReplaceAllLiteralString(f.Name, "notes/w"+disk.Sum([]byte(s.Path("proj/.git/worktrees/wt")))[:16])
		mode := fs.FileMode(0o600)
		if bytes.HasPrefix(f.Data, []byte("#!")) {
			mode = 0o700
		}
		data := strings.NewReplacer(moves...).Replace(string(f.Data))
		if err := errors.Join(os.MkdirAll(filepath.Dir(s.Path(f.Name)), 0o700), os.WriteFile(s.Path(f.Name), []byte(data), mode)); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func TestStoredFormatsStillOpen(t *testing.T) {
	t.Parallel()
	names, _ := filepath.Glob("../../testdata/formats/*.txtar")
	if len(names) == 0 {
		t.Fatal("no stored formats")
	}
	const uninstall = `ccx-newer uninstall; cmp before.json $S; test ! -e $HOOKS/pre-push; test "$(ls $H)" = logs
		test -z "$(grep ccx proj/.git/config; find proj/.git -name 'ccx-chained*')"; test ! -e $HOOKS/commit-msg || grep mine $HOOKS/commit-msg
		grep -q 'kept across releases' $H/logs/trace.jsonl; grep -q '"session":"s1"' $H/logs/receipts.jsonl`
	for _, name := range names {
		s := restore(t, name)
		verdict, err := s.Call(s.Root, "Write", map[string]string{"file_path": s.Path("proj/a")})
		if outcomeOf(t, verdict, err) != "primary-write" {
			t.Errorf("%s: the stored entry and guards give %s", name, verdict)
		}
		s.Sh(t, uninstall)

		restore(t, name).Sh(t, `ccx-newer install; ccx-newer verify >report; grep 'dispatch: off by choice.*kept across' report
			grep '"watch"' $H/guards.json; grep '"shared-state"' $H/guards.json; grep post-tool-use-failure $S
			grep onFailure $S; grep PreSkillShellCommand $S; ccx-newer log | grep ' s1 '; (cd proj; ccx-newer claim list) | grep '^12 .*login'; `+uninstall)
	}
}

func TestStoredNotesAndNumbersStillCount(t *testing.T) {
	t.Parallel()
	s := restore(t, "../../testdata/formats/1-together.txtar")
	s.Sh(t, `ccx-newer install; cd wt; mkdir adr; echo x >adr/0001-queue.md; git add .; git commit -qm 'ADR #1'; test "$(ccx-newer alloc adr --title next)" = 0002`)
	if verdict, err := s.Prompt(s.Path("wt")); err != nil || !strings.Contains(verdict.Notice, `> "kept across releases"`) {
		t.Error(verdict, err)
	}
}
