package e2e

import (
	"bytes"
	"encoding/base64"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/disk"
)

// Each release leaves a whole machine in testdata/formats, git's objects included. Every later release must open it.

var freeze = flag.String("freeze", "", "the ccx whose installation TestFreeze is to write to testdata/formats")

// frozenRoot is where such a machine's programs see it, in a namespace of their own. Its checksums and hashed names depend on that.
const frozenRoot = "/mnt"

// firstUse has ccx store all that 0.1.0 could.
const firstUse = testenv.Project + `rm proj/.git/hooks/*.sample origin.git/hooks/*; cd proj
	mkdir ~/.claude; printf '{\n  "model": "opus"\n}\n' | tee ../before.json >$S
	printf '#!/bin/sh\necho mine >>"$WORK/log"\n' >$HOOKS/commit-msg; chmod +x $HOOKS/commit-msg
	echo '{"sequences": {"adr": {"dir": "adr", "pad": 4}}}' >ccx.config.json
	ccx install --disable dispatch --reason 'kept across releases'; git switch -q feature
	cd ../wt; ccx claim take 12 --note login; ccx alloc adr --title queue; git commit -q --allow-empty -m Work; ! git push -q origin task:main
	cd "$(ccx worktree new old)"; mkdir build; echo precious >build/env; echo unsaved >>app.go
	cd ../proj; ccx worktree remove old --force; ccx send task 'kept across releases'
	`

// laterUse adds what came with 0.2.0.
const laterUse = `echo '! grep BAD "$@"' >check.sh
	echo '{"sequences": {"adr": {"dir": "adr", "pad": 4}}, "hooks": {"check": {"on": "pre-commit", "files": ["*"], "script": "check.sh"},
		"after": {"on": "post-commit", "run": "true"}, "no-apply": {"on": "command", "match": "terraform apply"}}}' >ccx.config.json
	ccx install --approve --agent copilot,opencode --disable collision --here; ccx allow; ccx pause 1s
	cd "$(ccx worktree new done)"; echo landed >landed; git add .; git commit -qm Done; ccx worktree land; cd ../proj; sleep 1
	around() { echo '{"hook_event_name": "'$1'", "session_id": "s", "cwd": "/mnt/proj", "tool_name": "Bash", "tool_use_id": "1",
		"tool_input": {"command": "make"}}' | $H/bin/ccx hook $2; }
	around PreToolUse pre-tool-use; echo generated >app.go; around PostToolUse post-tool-use | grep watch
	`

func TestFreeze(t *testing.T) {
	if *freeze == "" {
		t.Skip("it only runs for a release, with -freeze")
	}
	outer := testenv.New(t, filepath.Dir(*freeze))
	outer.UseGit(t, testenv.OldGit)
	s := withShorthands(outer.SeenAt(t, frozenRoot))
	version, use := strings.TrimPrefix(s.Sh(t, "ccx --version"), "ccx version "), firstUse
	if version != "0.1.0" {
		use += laterUse
	}
	s.Sh(t, use+"rm -r $WORK/bin $H/bin/ccx")
	archive := txtar.Archive{Comment: fmt.Appendf(nil, "A machine as ccx %s left it, less the binary. Its root was /mnt.\n\n", version)}
	err := filepath.WalkDir(outer.Root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && path != outer.Root {
			var file txtar.File
			file, err = frozen(outer, path, entry)
			archive.Files = append(archive.Files, file)
		}
		return err
	})
	if err = errors.Join(err, disk.Create("../../testdata/formats/releases/"+version+".txtar", txtar.Format(&archive), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func frozen(s testenv.Sandbox, path string, entry fs.DirEntry) (txtar.File, error) {
	info, err := entry.Info()
	if err != nil {
		return txtar.File{}, err
	}
	kind, data := "folder", []byte(nil)
	if target, err := os.Readlink(path); err == nil {
		kind, data = "link", []byte(target+"\n")
	} else if !entry.IsDir() {
		kind = "text"
		if data, err = os.ReadFile(path); err != nil {
			return txtar.File{}, err
		}
	}
	if len(data) > 0 && (!utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 || !bytes.HasSuffix(data, []byte("\n"))) {
		kind, data = "base64", []byte(base64.StdEncoding.EncodeToString(data)+"\n")
	}
	return txtar.File{Name: fmt.Sprintf("%s %s %o", s.Relative(path), kind, info.Mode().Perm()), Data: data}, nil
}

// thaw unpacks a frozen machine in a sandbox that sees it at its old path, so that not a byte of it need change.
func thaw(t *testing.T, version string) testenv.Sandbox {
	t.Helper()
	outer := newSandbox(t)
	outer.UseGit(t, testenv.OldGit)
	archive, err := txtar.ParseFile("../../testdata/formats/releases/" + version + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range archive.Files {
		var name, kind string
		var mode fs.FileMode
		_, err = fmt.Sscanf(f.Name, "%s %s %o", &name, &kind, &mode)
		if kind == "base64" && err == nil {
			f.Data, err = base64.StdEncoding.DecodeString(string(f.Data))
		}
		switch path := outer.Path(name); {
		case err != nil:
		case kind == "folder":
			err = os.MkdirAll(path, mode)
		case kind == "link":
			err = os.Symlink(strings.TrimSpace(string(f.Data)), path)
		default:
			err = disk.WriteScript(path, f.Data, mode)
		}
		if err != nil {
			t.Fatal(f.Name, err)
		}
	}
	outer.Sh(t, `cp "$(command -v ccx)" $H/bin/ccx; touch proj/.git/ccx-coord/notes/*`) // a note must be newer than its worktree
	return withShorthands(outer.SeenAt(t, frozenRoot))
}

func TestEachReleaseUpgradesWhole(t *testing.T) {
	t.Parallel()
	const stillThere = `cd proj; ccx-newer verify >../report; grep 'dispatch: off by choice.*kept across' ../report
		ccx-newer claim list | grep '^12 .*login'; ccx-newer log | grep 'deny  *push'; ccx-newer undo --list | grep -q old
		git show $(git for-each-ref --format='%(refname)' 'refs/ccx/removed/*-work-*'):app.go | grep unsaved; grep -rqx precious .git/ccx-coord
		cd ../wt; rm ../log; mkdir adr; echo x >adr/0001-queue.md; git add .; git commit -qm 'ADR #1'; grep mine ../log
		test "$(ccx-newer alloc adr --title next)" = 0002; git push -q origin task:main && exit 1
		echo "{\"hook_event_name\": \"UserPromptSubmit\", \"session_id\": \"s\", \"cwd\": \"$PWD\"}" | $H/bin/ccx hook user-prompt-submit | grep 'kept across'
		cd ../proj; `
	const uninstall = `ccx-newer uninstall --purge; cmp ../before.json $S; test ! -e $H; test "$(ls $HOOKS)" = commit-msg; grep mine $HOOKS/commit-msg
		grep -rqx precious .git/ccx-coord ../proj-old`
	for version, more := range map[string]string{
		"0.1.0": `grep '"watch"' $H/guards.json; grep post-tool-use-failure $S; mkdir ../proj-old; `,
		"0.2.0": `grep 'collision: off by choice' ../report; grep ccx ~/.copilot/hooks/ccx.json ~/.config/opencode/plugins/ccx.js
			ccx-newer explain 'terraform apply' | grep -F '[no-apply]'; (cd ../wt; echo BAD >a; git add a; git commit -m a 2>&1 | grep -F '[check]')
			ccx-newer undo --list --json >../kept; for id in $(sed -n 's/.*"id": "\(.*\)-1".*/\1/p' ../kept); do ccx-newer undo $id; done
			grep package app.go; git cat-file -e main:landed && exit 1; grep unsaved ../proj-old/app.go; `,
	} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			thaw(t, version).Sh(t, `set -x; ccx-newer install --refresh; `+stillThere+more+uninstall)
		})
	}
}
