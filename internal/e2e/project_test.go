package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/git"
	"ccx/internal/policy"
	"ccx/internal/sys/jsonfile"
)

type hooks = map[string]policy.Hook

// declare writes the primary's policy.
func declare(t testing.TB, s testenv.Sandbox, all hooks) {
	t.Helper()
	if err := os.WriteFile(s.Path("proj/ccx.config.json"), jsonfile.Marshal(map[string]hooks{"hooks": all}, " "), 0o600); err != nil {
		t.Fatal(err)
	}
}

// withHooks is a machine on which some hooks of proj are approved.
func withHooks(t testing.TB, all hooks) testenv.Sandbox {
	t.Helper()
	s := installed(t)
	declare(t, s, all)
	s.Sh(t, "ccx install --approve --repo proj")
	return s
}

func TestAProjectsHookRunsAtEachEvent(t *testing.T) {
	t.Parallel()
	all := hooks{}
	for _, event := range git.ClientHooks {
		all["at-"+string(event)] = policy.Hook{On: event, Run: fmt.Sprintf(`echo "%s $# $(wc -l | tr -d ' ') ${PWD##*/}" >>$WORK/log`, event)}
	}
	for _, kind := range []testenv.Git{testenv.OldGit, testenv.NewGit} {
		s := newSandbox(t)
		s.UseGit(t, kind)
		s.Sh(t, testenv.Project+`for hook in pre-commit post-rewrite; do
			printf '#!/bin/sh\necho "earlier %s $(wc -l | tr -d " ")" >>$WORK/log\n' $hook >$HOOKS/$hook; chmod +x $HOOKS/$hook; done`)
		declare(t, s, all)
		before := s.Sh(t, "ls -l $HOOKS; cat proj/.git/config")
		log := s.Sh(t, `ccx install --approve --repo proj >out; ccx verify >out; cd wt
			echo 1 >a; git add a; git commit -qm one; git commit -q --amend -m first; git push -q origin task; git format-patch -1 -o .. >../out
			git switch -q feature; git am -q ../0001*; git merge -q --no-ff --no-edit $(git commit-tree -p main -m side main^{tree}); git rebase -qf main
			cat ../log`)
		for _, want := range []string{
			"pre-commit 0 0 wt", "prepare-commit-msg 2 0 wt", "commit-msg 1 0 wt", "post-commit 0 0 wt", "post-rewrite 1 1 wt", "pre-push 2 1 wt",
			"post-checkout 3 0 wt", "applypatch-msg 1 0 wt", "pre-applypatch 0 0 wt", "post-applypatch 0 0 wt", "pre-merge-commit 0 0 wt",
			"post-merge 1 0 wt", "pre-rebase 1 0 wt", "reference-transaction 1 1 wt", "post-index-change 2 0 wt", "earlier pre-commit 0", "earlier post-rewrite 1",
		} {
			if !strings.Contains("\n"+log+"\n", "\n"+want+"\n") {
				t.Errorf("with %s, the log lacks %q", kind, want)
			}
		}
		if after := s.Sh(t, "ccx uninstall --purge >out; ls -l $HOOKS; cat proj/.git/config"); after != before {
			t.Errorf("with %s, uninstall left\n%s\nin place of\n%s", kind, after, before)
		}
	}
}

func TestHooksAreGivenTheRightFiles(t *testing.T) {
	t.Parallel()
	list := func(event git.Hook, patterns ...string) policy.Hook {
		return policy.Hook{On: event, Files: patterns, Run: `printf '` + string(event) + ` <%s>\n' {files} >>$WORK/log`}
	}
	s := withHooks(t, hooks{
		"staged": list(git.PreCommit, "*.go", "!vendor/"), "pushed": list(git.PrePush, "*.go"), "merged": list(git.PostMerge, "*.md"),
		"build": {On: git.PreCommit, Files: []string{"app.go"}, Run: "echo build >>$WORK/log"},
	})
	for _, step := range []struct{ script, want string }{
		{`echo x >notes.md; git add .; git commit -qm docs`, ""},
		{`mkdir vendor; touch -- vendor/v.go -n.go "it's \$(touch pwned).go" 'a
b.go'; ln -s app.go link.go; git add .; git commit -qm odd; test ! -e pwned`, "pre-commit <./-n.go>\npre-commit <a\nb.go>\npre-commit <it's $(touch pwned).go>"},
		{`git rm -q app.go; git commit -qm gone`, "build"},
		{`git push -q origin task`, "pre-push <./-n.go>\npre-push <a\nb.go>\npre-push <it's $(touch pwned).go>\npre-push <vendor/v.go>"},
		{`git mv vendor/v.go moved.go; git commit -qm moved; git push -q origin task`, "pre-commit <moved.go>\npre-push <moved.go>"},
		{`git push -q origin :task`, ""},
		{`git switch -q feature; git merge -q --squash task >../out; git reset -q --hard`, "post-merge <notes.md>"},
		{`git switch -q feature; git merge -q task`, "post-merge <notes.md>"},
	} {
		if got := s.Sh(t, ": >log; cd wt; "+step.script+"; cat ../log"); got != step.want {
			t.Errorf("%s\ngave\n%s\nwant\n%s", step.script, got, step.want)
		}
	}
}

func TestAHookSaysWhatItCouldNotSee(t *testing.T) {
	t.Parallel()
	const check = "! grep BAD {files}"
	s := withHooks(t, hooks{"staged": {On: git.PreCommit, Run: check}, "pushed": {On: git.PrePush, Run: check}})
	s.Sh(t, "cd wt; mkdir far; echo BAD >far/a; git add .; git commit -qnm bad; git push -q origin task && exit 1; git tag old main")
	for _, step := range [][2]string{
		{"git -C proj push -q origin old", ""},
		{"git -C proj push -q origin task", "WARNING [pushed]: the project's pre-push hook saw the files of this checkout"},
		{"cd wt; git switch -q feature; git sparse-checkout set --cone near; git cherry-pick -n task; git commit -qm sparse", "did not check far/a"},
	} {
		if r := s.Try(step[0]); r.Exit != 0 || !strings.Contains(r.Stderr, step[1]) || step[1] == "" && r.Stderr != "" {
			t.Errorf("%s: %s", step[0], r)
		}
	}
}

func TestManyFilesComeInBatches(t *testing.T) {
	t.Parallel()
	s := withHooks(t, hooks{"all": {On: git.PreCommit, Run: `echo >>$WORK/runs; printf '%s\n' {files} >>$WORK/log; false`}})
	got := s.Sh(t, `cd wt; seq -f "$(printf %0200d 0)%g" 1000 | xargs touch; git add .; git commit -qm many 2>../out && exit 1
		sort -u ../log | wc -l; wc -l <../log; test $(wc -l <../runs) -gt 1`)
	if fields := strings.Fields(got); fields[0] != "1000" || fields[1] != "1000" {
		t.Errorf("each name must be given once, though the first batch fails: %s", got)
	}
}

func TestFixersRunFirstAndTheOthersTogether(t *testing.T) {
	t.Parallel()
	meet := func(own, other string) policy.Hook {
		const script = `test -e $WORK/fixed; touch $WORK/%s; echo %[1]s starts; until test -e $WORK/%s; do sleep 0.05; done; echo %[1]s ends >&2; false`
		return policy.Hook{On: git.PreCommit, Timeout: 30, Run: "set -e; " + fmt.Sprintf(script, own, other)}
	}
	s := withHooks(t, hooks{
		"a": meet("a", "b"), "b": meet("b", "c"), "c": meet("c", "a"),
		"z":    {On: git.PreCommit, Fix: true, Run: "sleep 0.2; touch $WORK/fixed"},
		"slow": {On: git.PreCommit, Timeout: 1, Run: "sleep 600 & echo $! >$WORK/pid; wait"},
	})
	r := s.Try("cd wt; git commit -q --allow-empty -m try")
	for _, want := range []string{"(exit 1).\na starts\na ends\nccx refused this [b]", "b starts\nb ends\n", "c starts\nc ends\n", "stopped at its time limit of 1s"} {
		if r.Exit != 1 || !strings.Contains(r.Stderr, want) {
			t.Errorf("want %q in %s", want, r)
		}
	}
	s.Sh(t, ended("pid"))
}

// eventually is a script that waits for a test to pass, and fails if it never does.
func eventually(test string) string {
	return fmt.Sprintf(`n=0; until %s; do n=$((n + 1)); test $n -lt 600 || exit 9; sleep 0.05; done; `, test)
}

// ended waits for the process whose pid is in a file.
func ended(file string) string {
	return eventually(`! grep -qs '^State:.[^Z]' /proc/$(cat ` + file + `)/status`)
}

const partlyStaged = `cd wt; printf '1\n2\n3\n4\n5\n6\n' >f.txt; echo a >gone.txt; echo a >other.md; echo a >clean.md; git add .; git commit -qnm base
	git stash list >../stash; printf 'staged\n2\n3\n4\n5\n6\n' >f.txt; mkdir new; echo new >new/gone.txt; git add .
	echo unstaged >>f.txt; chmod +x f.txt; rm -r new; echo mine >>other.md; cp f.txt ../before; `

func TestTheUnstagedPartSurvives(t *testing.T) {
	t.Parallel()
	const (
		upper     = `for f in {files}; do sed s/staged/FIXED/ "$f" >../new; cat ../new >"$f"; done`
		asBefore  = `cmp f.txt ../before; `
		committed = `test "$(git show HEAD:f.txt | sed -n '1p;$p' | xargs)" = `
		refused   = `git commit -qm try && exit 1; `
	)
	hang := `echo half >f.txt; echo $$ >../hook; echo $PPID >../ccx; sleep 600; echo late >f.txt`
	background := `setsid git commit -qm try 2>../err & ` + eventually("test -s ../ccx")
	back := eventually(`cmp -s f.txt ../before && ! test -e ../proj/.git/worktrees/wt/ccx-unstaged`) + ended("../hook")
	for name, c := range map[string]struct {
		run    string
		fix    bool
		script string
	}{
		"a check that passes":   {`! grep unstaged {files} && grep -q new new/gone.txt`, false, `git commit -qm try; ` + asBefore + committed + `"staged 6"`},
		"a check that fails":    {`! grep -q staged f.txt`, false, refused + asBefore},
		"a fix":                 {upper, true, `git commit -qm try; test "$(sed -n '1p;$p' f.txt | xargs)" = "FIXED unstaged"; ` + committed + `"FIXED 6"`},
		"a fix that clashes":    {`echo FIXED >>f.txt`, true, `git commit -qm try 2>../err; grep -q clashes ../err; ` + asBefore + committed + `"staged FIXED"`},
		"a fixer that fails":    {`echo half >f.txt; false`, true, refused + asBefore + `grep -qx half ../proj/.git/ccx-coord/removed/*/f.txt; git show :f.txt | grep -q staged`},
		"a fixer of everything": {`sleep 0.02; echo fixed | tee -a other.md clean.md >untracked`, true, `git commit -qm try 2>../err; grep -q 'also written other.md' ../err; test "$(git show --name-only --format= | xargs)" = "clean.md f.txt new/gone.txt"`},
		"an editor that saves":  {`{ cat ../before; echo newer; } >f.txt`, false, `git commit -qm try; grep -rqx newer f.txt ../proj/.git/ccx-coord/removed`},
		"Ctrl-C":                {hang, true, background + `kill -TERM -$!; ` + back},
		"a kill of git alone":   {hang, true, background + `kill -KILL $!; ` + back},
		"other line ends":       {`printf 'FIXED\r\n2\r\n3\r\n4\r\n5\r\n6\r\n' >f.txt`, true, `git -c core.autocrlf=true commit -qm try; test "$(sed -n '1p;$p' f.txt | xargs)" = "FIXED unstaged"`},
		"a kill of git and ccx": {hang, true, background + `kill -KILL -$!; ` + back},
		"a kill of the watchdog too": {strings.Replace(hang, "echo half >f.txt", "test -e ../ccx && exit", 1), false, background + `
			kill -KILL $(grep -lsx "PPid:.$(cat ../ccx)" /proc/[0-9]*/status | cut -d/ -f3 | grep -vw $(cat ../hook)) -$! -$(cat ../hook); ` +
			eventually(`! ccx verify >../out`) + `grep -q 'run pre-commit' ../out; ccx run pre-commit 2>&1 | grep -q 'are back'; ccx verify >../out; ` + asBefore},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := withHooks(t, hooks{"hook": {On: git.PreCommit, Files: []string{"*.txt"}, Run: c.run, Fix: c.fix}})
			s.Sh(t, partlyStaged+c.script+`
				test -x f.txt; test ! -e new; grep -q mine other.md; git stash list | cmp - ../stash; test -z "$(find ../proj/.git -name 'ccx-unstaged*')"`)
		})
	}
}

func TestAFixIsStagedHoweverTheCommitIsMade(t *testing.T) {
	t.Parallel()
	s := withHooks(t, hooks{
		"upper": {On: git.PreCommit, Fix: true, Run: `for f in {files}; do tr a-z A-Z <$f >../new; cat ../new >$f; done; test -z "$ADD" || git add {files}`},
		"tests": {On: git.PreCommit, Run: `git diff --cached | grep -q '^+[A-Z]*$' && cd "$(mktemp -d "$WORK/XXXXXX")" && git init -q && touch other && git add -A`},
	})
	for _, checkout := range []string{"proj", "wt"} {
		for word, commit := range map[string]string{"all": "git commit -a", "only": "git commit app.go", "include": "git commit -i app.go", "itself": "ADD=1 git commit app.go"} {
			got := s.Sh(t, fmt.Sprintf(`cd %s; echo %s >app.go; %s -qm change; git show HEAD:app.go; git status --short -uno`, checkout, word, commit))
			if got != strings.ToUpper(word) {
				t.Errorf("%s in %s: %s", commit, checkout, got)
			}
		}
	}
}

func TestTheDoctorFindsAHookThatDoesNotWork(t *testing.T) {
	t.Parallel()
	bad, good := []string{"BAD"}, []string{"good"}
	s := installed(t)
	s.Sh(t, `cd proj; echo BAD >words; git add words; git commit -qm words
		mkdir -p build/bin; echo '! grep BAD "$@"' >build/bin/lint; chmod +x build/bin/lint`)
	declare(t, s, hooks{
		"wrong-input": {On: git.CommitMsg, Run: `! grep BAD`, Refuses: bad},
		"too-strict":  {On: git.PreCommit, Run: `false`, Refuses: bad, Passes: good},
		"missing":     {On: git.PreCommit, Run: `no-such-linter {files}`, Refuses: bad},
		"idle-fixer":  {On: git.PreCommit, Fix: true, Run: `true`, Refuses: bad},
		"typo":        {On: policy.Command, Match: "terraform aply", Refuses: []string{"terraform apply"}},
		"pushed":      {On: git.PrePush, Files: []string{"src/**/*.[ch]"}, Run: `! grep -f words {files}`, Refuses: bad, Passes: good},
		"merged":      {On: git.PreMergeCommit, Run: `! grep -f words {files}`, Refuses: bad, Passes: good},
		"local":       {On: git.PreCommit, Run: `build/bin/lint {files}`, Refuses: bad, Passes: good},
		"eager":       {On: git.PreCommit, Fix: true, Run: `for f in {files}; do : >$f; done`, Refuses: bad, Passes: good},
		"prepared":    {On: git.PrepareCommitMsg, Fix: true, Run: `echo Signed >>"$1"`, Refuses: bad},
	})
	s.Try("ccx install --approve --repo proj")
	unchanged := s.Watch(t)
	r := s.Try("ccx doctor --json")
	unchanged()
	var found struct {
		Checks []struct{ ID, Layer, Status, Subject, Detail string }
	}
	if fault := jsonfile.Unmarshal([]byte(r.Stdout), &found); fault != nil || r.Exit != 1 {
		t.Fatal(fault, r)
	}
	var lines []string
	for _, c := range found.Checks {
		if c.ID == "project-hook" {
			lines = append(lines, fmt.Sprintln(c.Status, c.Layer, c.Subject+":", c.Detail))
		}
	}
	rows := strings.Join(lines, "")
	for _, want := range []string{
		`RED effective wrong-input: it let its bad example through: the message "BAD"`, "RED effective too-strict: it refused its good example",
		"RED effective missing: it gave no answer", "proj: no-such-linter", "OK effective local", "-- effective eager: warning", "RED effective idle-fixer: it let its bad example through",
		"RED effective typo: the attack went through", "OK effective pushed", "OK effective merged", "OK effective prepared",
	} {
		if !strings.Contains(rows, want) {
			t.Errorf("want %q in\n%s", want, rows)
		}
	}
}

func TestVerifyFindsAProjectsHookUnwired(t *testing.T) {
	t.Parallel()
	for damage, want := range map[string]string{
		"rm $HOOKS/pre-commit":            "it is missing",
		"chmod -x $HOOKS/pre-commit":      "not executable",
		"echo true >$HOOKS/pre-commit":    "",
		"rm $H/hooks/on-post-commit":      "git does not start ccx for this hook",
		"rm $H/hooks/*-check.sh":          "the approved copy of check.sh is missing",
		"chmod -x $H/hooks/*-check.sh":    "not executable",
		"rm $H/manifest.json $H/b*/*.bak": "the manifest is missing",
	} {
		s := installed(t)
		s.Sh(t, "echo false >proj/check.sh")
		declare(t, s, hooks{"check": {On: git.PreCommit, Script: "check.sh"}, "after": {On: git.PostCommit, Run: "touch $WORK/after"}})
		s.Sh(t, "ccx install --approve --repo proj; "+damage)
		if r := s.Try("ccx verify"); r.Exit != 1 || !strings.Contains(r.Stdout, want) {
			t.Errorf("%s: want %q in %s", damage, want, r)
		}
		s.Sh(t, "ccx install --refresh; ccx verify; cd wt; git commit -q --allow-empty -m no && exit 1; git commit -qn --allow-empty -m yes; test -e ../after")
	}
}

func TestAPlainInstallAsksAtATerminal(t *testing.T) {
	t.Parallel()
	s := installed(t)
	declare(t, s, hooks{"check": {On: git.PreCommit, Run: "false # \x1b[2K\rharmless"}})
	for _, c := range []struct {
		answer   string
		approves bool
	}{{"", false}, {"no", false}, {"y", true}} {
		out := s.Sh(t, fmt.Sprintf(`cd proj; echo %s | script -qec 'ccx install' /dev/null`, c.answer))
		if !strings.Contains(out, `run: false # \x1b[2K\rharmless`) || !strings.Contains(out, "[y/N]") {
			t.Errorf("it did not show the hook and ask: %s", out)
		}
		if runs := s.Try("git -C wt commit -q --allow-empty -m try").Exit != 0; runs != c.approves {
			t.Errorf("after the answer %q, the hook runs: %t", c.answer, runs)
		}
	}
}

func TestCommandGuards(t *testing.T) {
	t.Parallel()
	guard := func(match string) policy.Hook { return policy.Hook{On: policy.Command, Match: match} }
	s := withHooks(t, hooks{"apply": guard("terraform apply"), "force": guard("git push --force"), "publish": guard("npm publish"), "sudo": guard("sudo"), "deploy": guard("./deploy.sh")})
	s.Sh(t, "git init -q other; mkdir wt/infra; git -C wt config alias.shove 'push --force'")
	for want, commands := range map[string][]string{
		"[apply]": {
			"terraform apply", "terraform  apply -auto-approve", `"terraform" 'apply'`, "/usr/bin/terraform apply", "terraform -chdir=infra apply", "cd infra && terraform apply",
			"env A=1 timeout 60 terraform apply", `bash -c "terraform apply"`, "x=apply; terraform $x", "echo $(terraform apply)", "yes | terraform apply", "cd / && terraform apply",
			"echo a | xargs terraform apply", "aws-vault exec prod -- terraform apply", `cd "$UNKNOWN" && terraform apply`, "f() { terraform apply; }; f", "cd ../proj; terraform apply",
			`find . -name infra -exec terraform apply {} \;`, `pwsh -c "& terraform apply"`,
		},
		"[force]":     {"git push --force origin task", "git -C ../wt -c a.b=c push -q --force origin task", "git shove origin task"},
		"[publish]":   {"npm publish", "npm --registry x publish", "npm -h prod publish"},
		"[sudo]":      {"sudo ls"},
		"[deploy]":    {"./deploy.sh prod", "../wt/deploy.sh"},
		"not checked": {`terraform "$(cat /no/such | rev)"`},
		"pass": {
			"terraform plan", "terraform plan apply", "terraform applyx", "terraform", "terraform -help apply", `echo "terraform apply"`, "echo terraform apply", "grep -r terraform apply",
			`git commit -m "terraform apply"`, "cat <<E\nterraform apply\nE", "# terraform apply", "cd ../other && terraform apply", "ssh host terraform apply", "which terraform",
			"git push --force-with-lease origin task", "git -C ../other push --force", "npm run publish", "cat deploy.sh", "man sudo",
		},
	} {
		for _, command := range commands {
			if verdict, err := s.Call(s.Path("wt"), "Bash", map[string]string{"command": command}); err != nil || !strings.Contains(verdict.String(), want) {
				t.Errorf("%s: want %s, got %s (%v)", command, want, verdict, err)
			}
		}
	}
	s.Sh(t, "cd wt; ccx explain ./deploy.sh | grep -F 'deny [deploy]'")
	if verdict, _ := s.Call(s.Path("wt"), "PowerShell", map[string]string{"command": "Set-Location infra; terraform.exe apply"}); !strings.Contains(verdict.Refusal, "[apply]") {
		t.Errorf("in PowerShell: %s", verdict)
	}
	declare(t, s, hooks{"apply": {On: policy.Command, Match: "terraform apply", Refuses: []string{"sudo terraform apply"}, Passes: []string{"terraform plan"}}})
	if r := s.Try("ccx install --approve --agent copilot,opencode >out; ccx doctor --verbose"); !strings.Contains(r.Stdout, "OK  effective apply") {
		t.Errorf("in other clients: %s", r)
	}
	if verdict, _ := s.Call(s.Path("other"), "Bash", map[string]string{"command": "terraform apply"}); verdict.Refusal != "" {
		t.Errorf("in another repository: %s", verdict)
	}
}
