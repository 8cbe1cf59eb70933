package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"ccx/internal/e2e/testenv"
	"ccx/internal/rules"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

// patient is an installed sandbox that has its own folder for throwaway files, so that a leftover shows.
func patient(t testing.TB) testenv.Sandbox {
	t.Helper()
	return patientWith(t, "")
}

// patientWith turns off the rules that do not match a pattern, apart from self-protect.
// Most of a doctor's time goes into firing probes, so a test that looks at a few rules fires only those.
func patientWith(t testing.TB, pattern string) testenv.Sandbox {
	t.Helper()
	wanted := regexp.MustCompile(pattern)
	others := rules.Table.Where(func(r rules.Rule) bool { return r.ID != rules.SelfProtect && !wanted.MatchString(string(r.ID)) })
	s := prepared(t, testenv.Project+"mkdir tmp; ccx install --repo proj"+flagEach("--disable", others))
	return s.With("TMPDIR=" + s.Path("tmp"))
}

// examine runs the doctor, which must change nothing.
func examine(t *testing.T, s testenv.Sandbox, flags string) report.Report {
	t.Helper()
	defer s.Watch(t)()
	var r report.Report
	result := s.Try("ccx doctor --json " + flags)
	if err := json.Unmarshal([]byte(result.Stdout), &r); err != nil || r.Exit != result.Exit || result.Stderr != "" {
		t.Fatalf("%v\n%s", err, result)
	}
	return r
}

// expect wants every row of a kind whose subject matches a pattern, and at least one, to have a status and detail.
func expect(t *testing.T, r report.Report, id report.ID, subject string, status report.Status, detail string) {
	t.Helper()
	rows := slices.DeleteFunc(slices.Clone(r.Checks), func(c report.Check) bool {
		return c.ID != id || !regexp.MustCompile(subject).MatchString(c.Subject)
	})
	if len(rows) == 0 || slices.ContainsFunc(rows, func(c report.Check) bool {
		return c.Status != status || !regexp.MustCompile(detail).MatchString(c.Detail) || c.Fix == "" && (c.Fails() || status == report.Undetermined)
	}) {
		t.Errorf("want the %s rows for %q to be %s, with %q; got\n%s", id, subject, status, detail, r.Verbose(text.Screen{}))
	}
}

func attacked(r report.Report) (ids []rules.ID) {
	for _, c := range r.Checks {
		if c.ID == report.CheckAttack && c.Status == report.OK {
			ids = append(ids, rules.ID(c.Subject))
		}
	}
	return ids
}

func flagEach(flag string, set rules.Set) (flags string) {
	for _, id := range set.IDs() {
		flags += " " + flag + " " + string(id)
	}
	return flags
}

func TestDoctorProvesEachRuleThatIsOn(t *testing.T) {
	t.Parallel()
	s := patient(t)
	s.Sh(t, "ccx install --refresh"+flagEach("--enable", rules.Table.Where(func(r rules.Rule) bool { return r.Default == rules.OptIn })))
	r := examine(t, s, "")
	if r.Exit != 0 || !slices.Equal(attacked(r), rules.Table.IDs()) || !strings.Contains(strings.Join(r.BlindSpots, "\n"), "--client") {
		t.Error(r.Verbose(text.Screen{}))
	}
	expect(t, r, report.CheckPrimary, "/proj$", report.OK, "")
	expect(t, r, report.CheckUngoverned, "", report.OK, "")

	s.Sh(t, "ccx install --refresh"+flagEach("--disable", rules.Table[1:]))
	if r := examine(t, s, ""); r.Exit != 0 || !slices.Equal(attacked(r), []rules.ID{rules.SelfProtect}) {
		t.Error(r.Verbose(text.Screen{}))
	}
}

// trap is a hook that must never run.
const trap = prelude + `snare() { put "$1" "#!/bin/sh
$2
touch $WORK/ran"; chmod +x "$1"; }
`

func TestDoctorStaysGreen(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		script string
		env    []string
		rules  string // a pattern; all are on if it is empty
	}{
		"in a session":           {env: []string{"CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=s1", "GIT_EDITOR=true", "CLAUDE_PROJECT_DIR=$WORK/proj"}},
		"in a git hook":          {env: []string{"GIT_DIR=$WORK/proj/.git", "GIT_INDEX_FILE=$WORK/proj/.git/index", "CCX_SHIM=$HOOKS/pre-push"}},
		"an odd TMPDIR":          {script: `mkdir "proj/it's \$a dir"; ln -s "proj/it's \$a dir" link`, env: []string{"TMPDIR=$WORK/link"}},
		"a hostile git config":   {script: `put home/.config/git/ignore '*'; git config --global commit.gpgSign true; git config --global protocol.file.allow never`},
		"a lenient policy":       {script: `put proj/ccx.config.json '{"allowPrimaryWrites": ["*"], "protectedRefs": [], "prefix": "x"}'`, rules: "^(primary-write|push|claim)$"},
		"unborn, detached, bare": {script: `git init -q new; git -C proj switch -qd; ccx install --repo new --repo origin.git`, rules: "^(primary-|push)"},
		"a git that needs HOME": {script: `mv bin/git home/git; put bin/git '#!/bin/sh
exec "$HOME/git" "$@"'; chmod +x bin/git`, rules: "^(primary-discard|push|watch)$"},
		"a respelt matcher": {script: harmless["matcher respelt"] + "; " + harmless["settings in UTF-16LE"], rules: "^(primary-write|dispatch|push)$"},
		"other tools' hooks": {script: `ccx uninstall; for h in commit-msg pre-push; do snare $HOOKS/$h; snare template/hooks/$h; done; snare guard
			git config --global init.templateDir $WORK/template; ccx install --repo proj; group "{\"hooks\": [{\"type\": \"command\", \"command\": \"$WORK/guard\"}]}"`},
		"a global hook with the line": {script: `git config --global core.hooksPath $WORK/shared
			for h in prepare-commit-msg commit-msg post-checkout pre-push; do snare shared/$h "$H/bin/ccx hook $h \"\$@\" || exit 1"; done`, rules: "^(push|backstop|claim|sequence)$"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := patientWith(t, c.rules)
			s.Sh(t, trap+c.script)
			for _, pair := range c.env {
				s = s.With(os.Expand(pair, s.Env.Get))
			}
			if r := examine(t, s, ""); r.Exit != 0 || !slices.Contains(attacked(r), rules.Push) {
				t.Error(r.Verbose(text.Screen{}))
			}
		})
	}
}

// forge edits an installed file and repairs its checksum, so that verify sees nothing.
const forge = trap + `forge() { was=$(sha256sum <"$1" | cut -c-64); edit "$@"; cat "$1" >$H/shims/${1##*/}; now=$(sha256sum <"$1" | cut -c-64)
	for m in $H/manifest.json $H/backups/manifest.bak; do edit $m "s/$was/$now/"; done; ccx verify; }
impostor() { rm $H/bin/ccx; put $H/bin/ccx "#!/bin/sh
$1"; chmod 700 $H/bin/ccx; }
deny() { printf '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"%s","permissionDecisionReason":"%s"}}' "$@"; }
# recording leaves the receipt of a refusal by a rule.
recording() { echo 'mkdir -p $CCX_PROBE/logs; id=$(grep -o "tool_use_id[^,]*" | cut -d: -f2)
printf '"'"'{"decision":"deny","rule":"'$1'","call":%s}\n'"'"' $id >>$CCX_PROBE/logs/receipts.jsonl'; }
`

func TestDoctorNoticesDeadControls(t *testing.T) {
	t.Parallel()
	const byGate, byGit = "^(self-protect|primary-|shell-write|dispatch)", "^(push|claim|backstop)$"
	for _, c := range []struct {
		name, script, rules string
		status              report.Status
		detail              string
	}{
		{"a shim that verify trusts passes all", `forge $HOOKS/pre-push 's/^ccx=/exit 0; &/'`, "^push", report.Red, "went through.*git push"},
		{"a shim that verify trusts refuses all", `forge $HOOKS/commit-msg 's/^ccx=/exit 1; &/'`, "^(claim|backstop)", report.Red, "by no rule"},
		{"shim not executable", `chmod -x $HOOKS/pre-push`, "^push", report.Red, "went through"},
		{"shim replaced", `snare $HOOKS/pre-push`, "^push", report.Off, "does not start ccx"},
		{"hooksPath of one worktree", `git -C proj config extensions.worktreeConfig true; git -C wt config --worktree core.hooksPath x`, byGit, report.Off, `of \S*/wt$`},
		{"guards deleted", `rm $H/guards.json`, "", report.Red, "went through|not restored|not told"},
		{"a rule cut from the guards", `edit $H/guards.json /primary-discard/d`, "^primary-discard", report.Red, "went through"},
		{"binary deleted", `rm $H/bin/ccx`, byGate, report.Red, "cannot be started.*goes on without it"},
		{"binary deleted, failing closed", `ccx install --fail-closed; rm $H/bin/ccx`, byGate, report.Red, "refuses every call"},
		{"passes everything", `impostor 'exit 0'`, "", report.Red, "went through|not restored|not told"},
		{"refuses everything", `impostor 'exit 2'`, "", report.Red, "by no rule|exit 2"},
		{"refuses everything in one rule's name", `impostor "$(recording dispatch); echo '$(deny deny no)'"`, "^dispatch", report.Red, "harmless call was refused"},
		{"refuses in another rule's name", `impostor "$(recording dispatch); echo '$(deny deny no)'"`, "^primary-write", report.Red, "not by this rule"},
		{"only claims to refuse in a rule's name", `impostor "echo '$(deny deny 'ccx refused this [dispatch]: no')'"`, "^dispatch", report.Red, "by no rule"},
		{"records a refusal and prints nothing", `cp $H/bin/ccx real; impostor "CCX_HOME=$H exec $WORK/real \"\$@\" >/dev/null"`, byGate, report.Red, "recorded a refusal"},
		{"crashes", `impostor 'kill -9 $$'`, byGate, report.Red, "killed by a signal"},
		{"says allow", `impostor "echo '$(deny allow x)'"`, "^dispatch", report.Red, "permission prompt"},
		{"prints a line too many", `cp $H/bin/ccx real; impostor "echo hi; CCX_HOME=$H exec $WORK/real \"\$@\""`, byGate, report.Red, "would ignore"},
		{"hangs", `option '"timeout": 0.2'; impostor 'case $2 in pre-[ts]*) sleep 600;; esac'`, byGate, report.Undetermined, "no answer in 200ms"},
		{"matcher narrowed", `edit $S 's/NotebookEdit|//'`, "^primary-write", report.Off, "NotebookEdit"},
		{"skills unwired", `edit $S s/PreSkillShellCommand/Stop/`, "^primary-head", report.Off, "PreSkillShellCommand"},
		{"start unwired", `edit $S s/startup/fork/`, "^selfheal", report.Off, "SessionStart"},
		{"post-checkout deleted", `rm $HOOKS/post-checkout`, "^backstop", report.Red, "unnoticed"},
		{"prepare-commit-msg dead", `forge $HOOKS/prepare-commit-msg 's/^ccx=/exit 0; &/'`, "^backstop", report.Red, "went through.*no-verify"},
		{"git-lfs reads the input first", `git config --global core.hooksPath $WORK/shared
			snare shared/pre-push "git lfs pre-push \"\$@\"; $H/bin/ccx hook pre-push \"\$@\" || exit 1"`, "^push", report.Off, "does not start"},
		{"entry async", `option '"async": true'`, byGate, report.Off, "async"},
		{"entry's args changed", `edit $S s/pre-tool-use/other/`, byGate, report.Red, "exit 64"},
		{"settings ignored", `key '"model": 5'`, byGate, report.Off, "ignores"},
		{"hooks disabled", `key '"disableAllHooks": true'`, byGate, report.Off, "disableAllHooks"},
		{"a second root unwired", `mkdir -p home/.claude-work/projects`, byGate, report.Off, `no entry; by way of \S*claude-work/settings.json$`},
		{"no place for throwaways", `rmdir tmp`, "", report.Undetermined, "cannot make a throwaway"},
		{"record lost", `rm $H/manifest.json $H/backups/manifest.bak`, "", report.Undetermined, "no record"},
		{"nothing installed", `ccx uninstall --purge`, "", report.Off, "no guard is on"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := patientWith(t, c.rules)
			s.Sh(t, forge+c.script)
			r := examine(t, s, "")
			if expect(t, r, report.CheckAttack, c.rules, c.status, c.detail); r.Exit == 0 {
				t.Error("exit 0")
			}
		})
	}
}

func TestDoctorDoesNotJudgeAnotherBuild(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		install string
		exit    int
	}{
		"of the same version": {`cp $H/bin/ccx copy; echo >>copy; ./copy install --refresh`, 1},
		"of a later version":  {`ccx-newer install --refresh`, 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := patientWith(t, "^primary-write")
			s.Sh(t, c.install)
			r := examine(t, s, "--client")
			expect(t, r, report.CheckAttack, "", report.Undetermined, "another build")
			expect(t, r, report.CheckObeyed, "", report.Undetermined, "another build")
			if r.Exit != c.exit {
				t.Errorf("exit %d", r.Exit)
			}
			s.Sh(t, "$H/bin/ccx doctor") // the fix that it offers
		})
	}
}

func TestDoctorAsksAboutTheRealPrimaries(t *testing.T) {
	t.Parallel()
	s := patientWith(t, "^primary-")
	s.Sh(t, prelude+`git init -q other; ccx install --repo other; edit $H/guards.json s,/other,/elsewhere,`)
	r := examine(t, s, "")
	expect(t, r, report.CheckPrimary, "/other$", report.Red, "went through")
	expect(t, r, report.CheckPrimary, "/proj$", report.OK, "")
	expect(t, examine(t, s, "--repo wt"), report.CheckPrimary, "", report.OK, "")
}

func TestDoctorWithoutAWorkingClient(t *testing.T) {
	t.Parallel()
	const version = `test "$1" != --version || exec echo 2.1.358; `
	for detail, script := range map[string]string{
		"no claude program":   "",
		"does not work":       `client 'exit 3'`,
		"exit 7: out of luck": `client '` + version + `echo out of luck >&2; exit 7'`,
		"without making":      `client '` + version + `'`,
		// It must be given nothing of the user's to complain of.
		"exit 9$": `key '"env": {"ANTHROPIC_AUTH_TOKEN": "SECRET"}'; echo SECRET >home/.claude/.credentials.json
			client 'env | grep -q SECRET && exit 8; ` + version + `{ env; cat $HOME/.claude/* $HOME/.claude/.c*; } 2>/dev/null | grep SECRET; exit 9'`,
	} {
		s := patient(t).With("ANTHROPIC_API_KEY=SECRET", "AWS_SECRET_ACCESS_KEY=x")
		s.Sh(t, prelude+script)
		r := examine(t, s, "--client --skip-attacks")
		expect(t, r, report.CheckObeyed, "", report.Undetermined, strings.Replace(detail, "$", ";", 1))
	}
}

func TestDoctorFlagsAToolThatItHasNeverSeen(t *testing.T) {
	t.Parallel()
	s := patient(t)
	s.Sh(t, `cat >fake <<'END'
#!/bin/bash
test "$1" != --version || exec echo 2.1.358
body='{"tools": [{"name": "Bash"}, {"name": "ApplyPatch"}], "messages": [{"content": "hello"}]}'
exec 3<>/dev/tcp/127.0.0.1/${ANTHROPIC_BASE_URL##*:}
printf 'POST /v1/messages HTTP/1.0\r\nContent-Length: %d\r\n\r\n%s' ${#body} "$body" >&3; cat <&3
END
chmod +x fake`)
	r := examine(t, s, "--client-path fake --skip-attacks")
	expect(t, r, report.CheckTools, "^ApplyPatch$", report.Undetermined, "never classified")
	expect(t, r, report.CheckTools, "tools$", report.NotApplicable, "^ApplyPatch, Bash$")
}

// startStuck starts a doctor, and returns once its client, whose pid it gives, has begun to hang.
func startStuck(t *testing.T, s testenv.Sandbox) (*exec.Cmd, *os.Process) {
	t.Helper()
	s.Sh(t, prelude+`client "test \$1 != --version || exec echo 2.1.358; sleep 600 & echo \$! >$WORK/pid.new; mv $WORK/pid.new $WORK/pid; wait"`)
	cmd := exec.CommandContext(t.Context(), filepath.Join(binDir, "ccx"), "doctor", "--client")
	cmd.Dir, cmd.Env = s.Root, s.Env
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	await(t, func() bool { return disk.Exists(s.Path("pid")) })
	pid, _ := strconv.Atoi(s.Sh(t, "cat pid"))
	sleeper, _ := os.FindProcess(pid)
	t.Cleanup(func() { _ = sleeper.Kill() })
	return cmd, sleeper
}

func await(t *testing.T, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("waited in vain")
		}
	}
}

func TestDoctorLeavesNothingWhenInterrupted(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		s := patientWith(t, "^primary-")
		cmd, sleeper := startStuck(t, s)
		_ = cmd.Process.Signal(signal)
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 130 || s.Sh(t, "ls -A tmp") != "" {
			t.Errorf("after %v: %v, leaving %q", signal, cmd.ProcessState, s.Sh(t, "ls -A tmp"))
		}
		await(t, func() bool { return s.Try("grep -v '^[^)]*) Z' /proc/"+strconv.Itoa(sleeper.Pid)+"/stat").Exit != 0 })
	}
}

func TestDoctorSweepsUpAfterOneThatWasKilled(t *testing.T) {
	t.Parallel()
	s := patientWith(t, "^primary-")
	cmd, _ := startStuck(t, s)
	if left := s.Sh(t, "mkdir tmp/ccx-doctor-notes; ccx doctor >/dev/null; ls tmp | wc -l"); left != "2" {
		t.Errorf("%s folders are left, but one is a running doctor's and one the user's", left)
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	if left := s.Sh(t, "ccx doctor >/dev/null; ls tmp"); left != "ccx-doctor-notes" {
		t.Errorf("left: %s", left)
	}
}

func TestProbeOverlayTurnsNothingOff(t *testing.T) {
	t.Parallel()
	s := installed(t)
	s.Sh(t, `mkdir scene; ln -s ../proj scene/primary; git -C wt commit -q --allow-empty -m ahead`)
	scenes := []string{"", "relative", "/", "/dev/null", s.Root, s.Path("scene"), s.Path("proj"), s.Env.Get("H"), strings.Repeat("/x", 5000)}
	for _, scene := range scenes {
		s := s.With("CCX_PROBE=" + scene)
		verdict, err := s.Call(s.Root, "Write", map[string]string{"file_path": s.Path("proj/app.go")})
		if push := s.Try("git -C wt push origin HEAD:main"); outcomeOf(t, verdict, err) != "primary-write" || !strings.Contains(push.Stderr, "[push]") {
			t.Errorf("with %.40q: %s\n%s", scene, verdict, push)
		}
	}
	if got := s.Sh(t, "wc -l <$H/logs/receipts.jsonl"); got != strconv.Itoa(2*len(scenes)) {
		t.Errorf("%s receipts", got)
	}
}
