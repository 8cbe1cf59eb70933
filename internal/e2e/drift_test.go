package e2e

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

// prelude has the shell functions that the drift scripts use.
const prelude = `
edit() { file=$1; shift; sed "$@" "$file" >edited; ! cmp -s edited "$file"; cat edited >"$file"; rm edited; }
key() { edit "$S" "1s|{|{$1,|"; }
option() { edit "$S" "s|\"timeout\": 30\b|&, $1|"; }
group() { edit "$S" "s|\"PreToolUse\": \[|& $1,|"; }
put() { mkdir -p "$(dirname "$1")"; printf '%s\n' "$2" >"$1"; }
copy() { put "$1" "{\"hooks\":{\"PreToolUse\":[{\"matcher\":\"$2\",\"hooks\":[{\"type\":\"command\",\"command\":\"$H/bin/ccx\",\"args\":[\"hook\",\"pre-tool-use\"]$3}]}]}}"; }
client() { put bin/claude "#!/bin/sh
$1"; chmod +x bin/claude; }
`

// repair is how a drift goes away.
type repair int

const (
	byHand repair = iota // the fix is in words
	byFix                // the fix is a command, which must turn verify green
)

var drifts = []struct {
	name, script string
	status       report.Status
	row          string // a pattern for the subject and detail
	repair       repair
}{
	{"binary edited", `echo >>$H/bin/ccx`, report.Red, `bin/ccx.*edited`, byFix},
	{"binary deleted", `rm $H/bin/ccx`, report.Red, `bin/ccx.*missing`, byFix},
	{"binary not executable", `chmod -x $H/bin/ccx`, report.Red, `not executable`, byFix},
	{"binary writable by all", `chmod 777 $H/bin/ccx`, report.Red, `mode is 0777`, byFix},
	{"binary now a symlink", `mv $H/bin/ccx copy; ln -s $WORK/copy $H/bin/ccx`, report.Red, `no longer a regular file`, byFix},
	{"another build installed", `cp $H/bin/ccx copy; echo >>copy; ./copy install`, report.Red, `another build`, byFix},
	{"vendored shim edited", `echo : >>$H/shims/pre-push`, report.Red, `shims/pre-push.*edited`, byFix},
	{"vendored shims deleted", `rm -r $H/shims`, report.Red, `shims/commit-msg.*missing`, byFix},
	{"guards deleted", `rm $H/guards.json`, report.Red, `every guard is off`, byFix},
	{"guards edited", `edit $H/guards.json /primary-head/d`, report.Red, `guards.json.*edited`, byFix},
	{"manifest corrupt", `echo '{' >$H/manifest.json`, report.Red, `corrupt`, byFix},
	{"manifest gutted", `echo '{}' >$H/manifest.json`, report.Red, `corrupt`, byFix},
	{"manifest deleted", `rm $H/manifest.json`, report.Red, `manifest is missing`, byFix},
	{"both manifests lost", `rm $H/manifest.json $H/backups/manifest.bak`, report.Red, `manifest is missing`, byFix},
	{"manifest edited", `edit $H/manifest.json 's/"on"/"opt-in"/'`, report.Red, `manifest.json has been edited`, byFix},
	{"manifest without entries", `edit $H/manifest.json 's/"entries"/"x"/'; echo '{}' >$S`, report.Red, `corrupt`, byFix},
	{"both manifests edited", `for f in $H/manifest.json $H/backups/manifest.bak; do edit $f 's/"on"/"opt-in"/'; done`, report.Red, `manifest has been edited`, byFix},
	{"home moved behind a symlink", `mv home/.local disk; ln -s $WORK/disk home/.local`, report.Red, `another ccx home`, byFix},

	{"hook deleted", `rm $HOOKS/commit-msg`, report.Red, `commit-msg.*missing`, byFix},
	{"hooks folder deleted", `rm -r $HOOKS`, report.Red, `pre-push.*missing`, byFix},
	{"hook edited", `edit $HOOKS/pre-push 's/^ccx=/exit 0; &/'`, report.Red, `pre-push.*edited`, byFix},
	{"hook emptied", `: >$HOOKS/pre-push`, report.Red, `pre-push.*edited`, byFix},
	{"hook given CRLF", `edit $HOOKS/pre-push "s/$/$(printf '\r')/"`, report.Red, `pre-push.*edited`, byFix},
	{"hook not executable", `chmod -x $HOOKS/pre-push`, report.Red, `not executable`, byFix},
	{"hook replaced", `put $HOOKS/pre-push 'lefthook run'`, report.Red, `UNWIRED push.*replaced`, byFix},
	{"hook a dangling symlink", `ln -sf nowhere $HOOKS/pre-push`, report.Red, `UNWIRED push`, byFix},
	{"repository moved", `mv proj moved`, report.Red, `moved or deleted`, byFix},
	{"repository moved behind a symlink", `mv proj moved; ln -s moved proj`, report.Red, `moved to .*moved`, byFix},
	{"primary moved without its git dir", `git init -q --separate-git-dir apart.git apart; ccx install --repo apart; mv apart moved; ln -s moved apart`, report.Red, `moved to .*moved`, byFix},
	{"repository cloned afresh", `rm -rf proj wt; git clone -q origin.git proj`, report.Red, `pre-push.*missing`, byFix},
	{"repository made bare", `git -C proj config core.bare true`, report.Red, `core.bare`, byFix},
	{"git config corrupt", `echo '[' >>proj/.git/config`, report.Undetermined, `bad config`, byHand},
	{"policy corrupt", `put proj/ccx.config.json '{"trunk": '`, report.Red, `ccx.config.json, line 1`, byHand},
	{"policy mistyped", `put proj/ccx.config.json '{"prefix": "../x"}'`, report.Red, `prefix must be`, byHand},
	{"policy wants newer", `put proj/ccx.config.json '{"requires": ">=50"}'`, report.Red, `requires ccx >=50`, byHand},

	{"hooksPath local", `git -C proj config core.hooksPath .husky/_`, report.Off, `proj, .*wt.*local config`, byFix},
	{"hooksPath global", `git config --global core.hooksPath '~/hooks'`, report.Off, `global config`, byFix},
	{"hooksPath empty", `git -C proj config core.hooksPath ''`, report.Off, `hooksPath is ""`, byFix},
	{"hooksPath /dev/null", `git -C proj config core.hooksPath /dev/null`, report.Off, `/dev/null`, byFix},
	{"hooksPath right for the primary only", `git -C proj config core.hooksPath .git/hooks`, report.Off, `^[^,]*/wt `, byFix},
	{"hooksPath of one worktree", `git -C proj config extensions.worktreeConfig true; git -C wt config --worktree core.hooksPath x`, report.Off, `^[^,]*/wt .*worktree config`, byFix},
	{"hooksPath included for one branch", `git config -f inc core.hooksPath x; git config --global includeIf.onbranch:task.path $WORK/inc`, report.Off, `^[^,]*/wt .*/inc`, byFix},
	{"hooksPath in a session's env", `key '"env": {"GIT_CONFIG_COUNT": 1, "GIT_CONFIG_KEY_0": "core.hooksPath", "GIT_CONFIG_VALUE_0": "x"}'`, report.Off, `its env makes`, byHand},

	{"settings deleted", `rm $S`, report.Off, `UNWIRED self-protect, primary-write.*no entry`, byFix},
	{"config root deleted", `rm -r home/.claude`, report.Off, `UNWIRED`, byFix},
	{"entry removed", `echo '{}' >$S`, report.Off, `UNWIRED`, byFix},
	{"entry hidden by a duplicate key", `edit $S '$s/}/, "hooks": {} }/'`, report.Off, `UNWIRED`, byFix},
	{"matcher narrowed", `edit $S 's/NotebookEdit|//'`, report.Off, `UNWIRED self-protect, primary-write, hook-bypass, collision for NotebookEdit`, byFix},
	{"matcher in lower case", `edit $S 's/Bash/bash/'`, report.Off, `UNWIRED .*primary-head.* for Bash`, byFix},
	{"matcher with spaces", `edit $S 's/Write|Edit/Write Edit/'`, report.Off, `UNWIRED`, byFix},
	{"matcher a bad pattern", `edit $S 's/Write|/(?i)&/'`, report.Off, `UNWIRED`, byFix},
	{"matcher widened", `edit $S 's/Write|/Read|&/'`, report.Red, `STRAY Read`, byFix},
	{"entry under another event", `edit $S s/PreToolUse/PostToolBatch/`, report.Off, `under PostToolBatch`, byFix},
	{"entry copied to another event", `edit $S "s|\"PreToolUse\"|\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"$H/bin/ccx\"}]}], &|"`, report.Red, `STRAY entry`, byFix},
	{"entry at a dead path", `edit $S s,bin/ccx,gone/ccx,`, report.Off, `gone/ccx", not the vendored`, byFix},
	{"entry in shell form", `edit $S -e 's,bin/ccx,& hook pre-tool-use,' -e s/args/x/`, report.Off, `not the vendored`, byFix},
	{"entry's args changed", `edit $S s/pre-tool-use/other/`, report.Off, `args are`, byFix},
	{"entry narrowed by if", `option '"if": "Bash(git *)"'`, report.Off, `"if"`, byFix},
	{"entry async", `option '"async": true'`, report.Red, `async`, byFix},
	{"entry async with rewake", `option '"asyncRewake": true'`, report.Red, `async`, byFix},
	{"entry's timeout cut", `option '"timeout": 0.001'`, report.Red, `timeout of 0.001`, byFix},
	{"entry malformed", `option '"timeout": "5"'`, report.Red, `ignores this whole file`, byHand},
	{"fail-closed dropped", `ccx install --fail-closed; edit $S s/block/continue/`, report.Red, `onFailure`, byFix},
	{"project duplicate async", `copy proj/.claude/settings.json Bash ',"async":true'`, report.Red, `proj/.claude/settings.json .*shadowed.*async`, byHand},
	{"worktree duplicate with a short timeout", `copy wt/.claude/settings.local.json '' ',"timeout":0.01'`, report.Red, `wt/.claude/settings.local.json .*shadowed`, byHand},
	{"duplicate that fails open", `ccx install --fail-closed; copy proj/.claude/settings.json '^(?!Read)' ''`, report.Red, `shadowed.*onFailure`, byHand},

	{"disableAllHooks for the user", `key '"disableAllHooks": true'; put proj/.claude/settings.json '{"disableAllHooks": false}'`, report.Off, `home/.claude/settings.json disableAllHooks`, byHand},
	{"disableAllHooks in the project", `key '"disableAllHooks": false'; put proj/.claude/settings.json '{"disableAllHooks": true}'`, report.Off, `proj/.claude/settings.json disableAllHooks`, byHand},
	{"disableAllHooks in one worktree", `put wt/.claude/settings.local.json '{"disableAllHooks": true}'`, report.Off, `wt/.claude/settings.local.json`, byHand},
	{"disableAllHooks in a subfolder", `put proj/a/b/.claude/settings.json '{"disableAllHooks": true}'; git -C proj add a`, report.Off, `a/b/.claude`, byHand},
	{"disableAllHooks undone by an ignored file", `put proj/.claude/settings.json '{"disableAllHooks": true}'; put proj/.claude/settings.local.json '{"disableAllHooks": false, "model": 5}'`, report.Off, `disableAllHooks`, byHand},
	{"safe mode in env", `key '"env": {"CLAUDE_CODE_SAFE_MODE": 1}'`, report.Off, `CLAUDE_CODE_SAFE_MODE`, byHand},
	{"settings with a comment", `echo '// x' >>$S`, report.Red, `no comments`, byHand},
	{"settings truncated", `edit $S '$d'`, report.Red, `not valid JSON`, byHand},
	{"settings in UTF-16BE", `iconv -t UTF-16BE <$S >e; mv e $S`, report.Red, `UTF-16BE`, byHand},
	{"known key mistyped", `key '"permissions": {"allow": "Bash"}'`, report.Red, `line 1: permissions.allow must be a list`, byHand},
	{"someone's malformed entry", `group '{"hooks": [{"command": "x"}]}'`, report.Red, `PreToolUse\[0\].hooks\[0\] lacks "type"`, byHand},
	{"key that looks like hooks", `key '"_old": {"PreToolUse": ["x"]}'`, report.Red, `_old.PreToolUse looks like hooks`, byHand},
	{"word that a newer client may know", `key '"tui": "holographic"'; client 'echo 9.0.0'`, report.Undetermined, `cannot tell whether your client ignores`, byHand},
	{"new config root", `mkdir -p home/.claude-work/projects`, report.Off, `claude-work.*appeared since`, byFix},
	{"client too old", `client 'echo "2.1.138 (Claude Code)"'`, report.Red, `too old for exec form`, byHand},
	{"client too old to fail closed", `ccx install --fail-closed; client 'echo 2.1.200'`, report.Red, `ignores --fail-closed`, byHand},
	{"client broken", `client 'exit 3'`, report.Undetermined, `client's version`, byHand},
}

var harmless = map[string]string{
	"settings minified":        `tr -d ' \n' <$S >e; mv e $S`,
	"settings with BOM, CRLF":  `{ printf '\357\273\277'; sed "s/$/$(printf '\r')/" $S; } >e; mv e $S`,
	"settings in UTF-16LE":     `{ printf '\377\376'; iconv -t UTF-16LE <$S; } >e; mv e $S`,
	"settings now a symlink":   `mv $S real.json; ln -s $WORK/real.json $S`,
	"unrelated keys":           `key '"model": "x", "theme": 5, "_mine": {"v": 1}, "disableAllHooks": false'`,
	"another hook":             `group '{"matcher": "Bash", "hooks": [{"type": "command", "command": "x", "async": true}]}'`,
	"malformed Stop entry":     `edit $S 's/"PreToolUse"/"Stop": [{"hooks": 5}], &/'`,
	"matcher respelt":          `edit $S -e 's/Agent/Task/' -e 's/|Monitor//' -e 's/|/, /g'`,
	"status message added":     `option '"statusMessage": "ccx"'`,
	"identical duplicate":      `copy proj/.claude/settings.json Bash ''`,
	"duplicate for other tool": `copy proj/.claude/settings.json Read ',"async":true'`,
	"duplicate with if":        `copy proj/.claude/settings.json Bash ',"async":true,"if":"Bash(x)"'`,
	"local false over project": `put proj/.claude/settings.json '{"disableAllHooks": true}'; put proj/.claude/settings.local.json '{"disableAllHooks": false}'`,
	"ignored project file":     `put proj/.claude/settings.json '{"disableAllHooks": true,}'`,
	"project has no hooks":     `put proj/.claude/settings.json '{"hooks": {"PreToolUse": []}, "allowManagedHooksOnly": true}'`,
	"worktree added":           `git -C proj worktree add -q .claude/worktrees/new`,
	"worktree deleted":         `rm -r wt`,
	"branch switched":          `git -C proj switch -q feature`,
	"another git hook":         `put $HOOKS/pre-commit x`,
	"hooksPath is the default": `git -C proj config core.hooksPath $HOOKS`,
	"git config in env":        `key '"env": {"GIT_CONFIG_COUNT": 1, "GIT_CONFIG_KEY_0": "core.pager", "GIT_CONFIG_VALUE_0": "x"}'`,
	"another tool's dead gate": `group '{"hooks": [{"type": "command", "command": "/gone/tool", "args": ["hook", "pre-tool-use"]}]}'`,
	"folder that is no root":   `mkdir home/.claude-notes`,
	"policy with a BOM":        `printf '\357\273\277{\r\n"trunk": "auto"}\r\n' >proj/ccx.config.json`,
	"current client":           `client 'echo "2.1.358 (Claude Code)"'`,
}

func verify(t *testing.T, s testenv.Sandbox) report.Report {
	t.Helper()
	defer s.Watch(t)()
	var r report.Report
	result := s.Try("ccx verify --json")
	if err := json.Unmarshal([]byte(result.Stdout), &r); err != nil || r.Exit != result.Exit || len(r.BlindSpots) == 0 {
		t.Fatalf("%v\n%s", err, result)
	}
	return r
}

func TestVerifyNoticesDrift(t *testing.T) {
	t.Parallel()
	for _, d := range drifts {
		t.Run(d.name, func(t *testing.T) {
			t.Parallel()
			s := installed(t)
			s.Sh(t, prelude+d.script)
			r := verify(t, s)
			i := slices.IndexFunc(r.Checks, func(c report.Check) bool {
				return c.Status == d.status && c.Fix != "" && regexp.MustCompile(d.row).MatchString(c.Subject+" "+c.Detail)
			})
			if want := map[bool]int{true: 2, false: 1}[d.status == report.Undetermined]; i < 0 || r.Exit != want {
				t.Fatalf("want exit %d and a %s row with a fix that matches %q; got\n%s", want, d.status, d.row, r.Text(text.Screen{}))
			}
			if d.repair == byFix {
				s.Sh(t, r.Checks[i].Fix)
				if after := verify(t, s); after.Exit != 0 {
					t.Errorf("after %s:\n%s", r.Checks[i].Fix, after.Text(text.Screen{}))
				}
				s.Sh(t, `test "$(grep -c pre-tool-use $S)" = 1`)
			}
		})
	}
}

func TestVerifyStaysGreen(t *testing.T) {
	t.Parallel()
	for name, script := range harmless {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := installed(t)
			s.Sh(t, prelude+script)
			if r := verify(t, s); r.Exit != 0 {
				t.Fatal(r.Text(text.Screen{}))
			}
			before := s.Sh(t, `cksum <$S`)
			if after := s.Sh(t, `ccx install >/dev/null; cksum <$S`); after != before {
				t.Error("install rewrote settings that verify was content with")
			}
		})
	}
}

func TestVerifyNoticesTheEnvironment(t *testing.T) {
	t.Parallel()
	s := installed(t)
	for want, env := range map[string][]string{
		"CLAUDE_CODE_SIMPLE": {"CLAUDE_CODE_SIMPLE=1"},
		"in the environment": {"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=core.hooksPath", "GIT_CONFIG_VALUE_0=x"},
		"appeared since":     {"CLAUDE_CONFIG_DIR=" + s.Path("elsewhere")},
	} {
		if r := verify(t, s.With(env...)); r.Exit != 1 || !strings.Contains(r.Text(text.Screen{}), want) {
			t.Errorf("with %s:\n%s", env, r.Text(text.Screen{}))
		}
	}
	if r := verify(t, s.With("CLAUDE_CODE_SIMPLE=0", "GIT_DIR="+s.Path("origin.git"))); r.Exit != 0 {
		t.Error(r.Text(text.Screen{}))
	}
}

func TestVerifyScansWhereYouStand(t *testing.T) {
	t.Parallel()
	s := installed(t)
	s.Sh(t, prelude+`mv wt moved; put moved/sub/.claude/settings.local.json '{"disableAllHooks": true}'`)
	if r := s.Try("ccx verify"); r.Exit != 0 || !strings.Contains(r.Stdout, "not scanned: 1 worktree") {
		t.Error(r)
	}
	if r := s.Try("cd moved/sub; ccx verify"); r.Exit != 1 || !strings.Contains(r.Stdout, "disableAllHooks") {
		t.Error(r)
	}
}

func TestHealthyReportFitsOnAScreen(t *testing.T) {
	t.Parallel()
	s := installed(t)
	out := s.Sh(t, `for n in 1 2 3 4 5; do
		git -C proj worktree add -q ../wt$n; git init -q repo$n; mkdir -p home/.claude-$n/projects
		ccx install --repo repo$n >/dev/null
	done; ccx verify`)
	if strings.Count(out, "\n") >= 24 || !strings.Contains(out, "6 repositories, 12 checkouts, 6 config roots") {
		t.Error(out)
	}
}
