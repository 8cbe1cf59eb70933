package hooklint_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"ccx/internal/agent/claude/hooklint"
	"ccx/internal/agent/claude/settings"
	"ccx/internal/e2e/testenv"
)

const scripts = `mkdir -p 'my hooks' proj/.claude; cd proj/.claude
put() { printf '%s\n' '#!/bin/sh' "touch $WORK/ran" "$2" >"$1"; chmod +x "$1"; }
put good.sh 'case $(jq -r .tool_input.command) in *rm*) echo blocked >&2; exit 2;; esac'
put env.sh 'case $CLAUDE_TOOL_INPUT in *rm*) exit 2;; esac'
put comment.sh '# not $CLAUDE_TOOL_INPUT, nor a bare permissionDecision'
put fallback.sh 'input=${CLAUDE_TOOL_INPUT:-$(cat)}'
put bare.py 'print(json.dumps({"permissionDecision": "deny"}))'
put both.py 'print(json.dumps({"permissionDecision": "deny"})); sys.exit(2)'
put nested.js 'console.log({hookSpecificOutput: {hookEventName: "PreToolUse", permissionDecision: "deny"}})'
put nameless.js 'console.log({hookSpecificOutput: {permissionDecision: "deny"}})'
put one.sh 'grep -q rm && { echo Blocked; exit 1; }'
put logger.sh 'cat >>log || exit 1'
put tolerant.sh 'in=$(cat 2>/dev/null || true); test -n "$in" || in=$CLAUDE_TOOL_INPUT'
put reads.sh 'read -r in
: "${in:-$CLAUDE_TOOL_INPUT}"'
put soft.sh 'echo "jq missing (non-blocking)"; exit 1'
put helped.js 'require("./lib").answer({permissionDecision: "deny"})'
put default.sh 'CLAUDE_TOOL_INPUT="${CLAUDE_TOOL_INPUT:-}"'
printf '#!/bin/sh\r\nexit 2\r\n' >crlf.sh; chmod +x crlf.sh
for program in python3 node npx uv jq; do put $WORK/bin/$program ''; done
put ask.sh 'echo "{\"decision\": \"block\"}"; echo "{\"decision\": \"ask\"}"'
put byuv.py 'sys.exit(2)'; chmod -x byuv.py
put plain.sh 'exit 2'; chmod -x plain.sh
printf 'CLAUDE_TOOL_INPUT\0' >compiled; chmod +x compiled
cp good.sh "$WORK/my hooks/"; cp env.sh $HOME`

func TestFaults(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	s.Sh(t, scripts)
	defer s.Watch(t)()
	sh := func(command string) settings.Entry { return settings.Entry{Command: command} }
	execForm := func(command string, args ...string) settings.Entry {
		return settings.Entry{Command: command, Args: append([]string{}, args...)}
	}
	matching := func(m settings.Matcher) settings.Entry { return settings.Entry{Command: "exit 2", Matcher: m} }
	for want, entries := range map[string][]settings.Entry{
		`decision of "ask" is ignored`: {sh(".claude/ask.sh")},
		`^$`: {
			sh(".claude/good.sh"), sh(`"$CLAUDE_PROJECT_DIR"/.claude/good.sh`), execForm("${CLAUDE_PROJECT_DIR}/.claude/good.sh"),
			sh(`"$WORK/my hooks/good.sh"`), execForm(s.Path("my hooks/good.sh")), sh("bash .claude/plain.sh"), sh(".claude/comment.sh"),
			sh(".claude/fallback.sh"), sh("python3 .claude/both.py"), sh("node .claude/nested.js"), sh(".claude/logger.sh"),
			sh(".claude/compiled"), sh("uv run .claude/byuv.py"), sh("uv run --script .claude/plain.sh"), sh("cd .claude && uv run byuv.py"),
			sh(`$UNKNOWN/guard.sh`), sh(`test -x gone.sh && ./gone.sh`), sh(`python3 -c 'import a.py'`), sh("npx guard"),
			sh("cd .claude && ./good.sh out.py"),
			sh(`CLAUDE_TOOL_INPUT=$(jq .tool_input) .claude/env.sh`), {Command: ".claude/one.sh", OnFailure: settings.Block},
			{Command: ".claude/logger.sh", Async: true},
			sh(".claude/tolerant.sh"), sh(".claude/reads.sh"), sh(".claude/soft.sh"), sh("node .claude/helped.js"),
			sh("umask 077; .claude/logger.sh || true"),
			matching(""), matching("*"), matching("Edit|MultiEdit"), matching("Task"), matching("mcp__git__.*"),
			matching("mcp__a__b"), matching("^(?!Read)"),
		},
		`gone\.\w+ is missing`: {
			sh("/gone.sh"), sh("~/gone.sh"), sh(".claude/gone.sh --strict"), sh("$CLAUDE_PROJECT_DIR/gone.sh"),
			execForm("/gone.sh"), sh("gone.sh"),
			sh("bash ~/gone.sh"), sh("python3 -u gone.py"), execForm("node", "${CLAUDE_PROJECT_DIR}/gone.js"),
			sh("A=1 timeout 5 uv run gone.py"), sh(". ./gone.sh"),
		},
		`missing.*no shell expands`:    {execForm("~/env.sh"), execForm("$HOME/env.sh")},
		`CRLF`:                         {sh(".claude/crlf.sh")},
		`is a folder`:                  {sh("./.claude")},
		`missing from this PATH`:       {sh("my-guard check")},
		`throws.*away`:                 {sh(".claude/good.sh || true")},
		`several rules`:                {{Command: "exit 2", If: "Bash(git *)|Bash(rm *)"}},
		`word that the client ignores`: {sh(`echo '{"decision": "deny"}'`)},
		`reads \$TOOL_INPUT`:           {sh(`test -z "$TOOL_INPUT" || exit 2`)},
		`missing.*in quotes`:           {sh(s.Path("my hooks/good.sh"))},
		`not executable.*chmod`:        {sh(".claude/plain.sh")},
		`reads \$CLAUDE_`: {
			sh(".claude/default.sh"), sh("~/env.sh"), sh("sh .claude/env.sh"),
			sh(`echo "$CLAUDE_TOOL_INPUT" | jq .command | grep rm && exit 2`), sh(`test "${CLAUDE_FILE_PATHS}" != .env || exit 2`),
		},
		`bare permissionDecision`: {sh("python3 .claude/bare.py"), sh(`echo '{"permissionDecision": "deny"}'`)},
		`lacks hookEventName`:     {execForm("node", ".claude/nameless.js")},
		`exit 1`:                  {sh(".claude/one.sh")},
		`async`:                   {{Command: ".claude/good.sh", Async: true}},
		`matches no tool`: {
			matching("bash"), matching("Edit Write"), matching("Bash(git *)"), matching("Bash("), matching("(?i)edit"),
			matching("MultiEdit"), matching("Shell|Exec"),
			matching("mcp__github"),
		},
	} {
		for _, entry := range entries {
			faults := hooklint.Site{Env: s.Env, Project: s.Path("proj")}.Faults(entry)
			if got := strings.Trim(fmt.Sprint(faults), "[]"); len(faults) > 1 || !regexp.MustCompile(want).MatchString(got) {
				t.Errorf("%+v: want %s, got %s", entry, want, got)
			}
		}
	}
	for _, entry := range []settings.Entry{sh(".claude/gone.sh"), sh("$CLAUDE_PROJECT_DIR/gone.sh")} {
		if faults := (hooklint.Site{Env: s.Env}).Faults(entry); len(faults) > 0 {
			t.Errorf("%s may be there in some project, but got %v", entry.Command, faults)
		}
	}
	if name := hooklint.Name(sh("TOKEN=hunter2 node guard.js --key hunter2")); name != "`node guard.js …` for \"*\"" {
		t.Error(name)
	}
}
