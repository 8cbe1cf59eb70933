//go:build interop

package e2e

import (
	"strings"
	"testing"

	"ccx/internal/agent/claude/driver"
	"ccx/internal/e2e/testenv"
)

// answering runs the client as an editor does, and gives $ANSWER to each permission prompt, which it saves in $WORK/prompts.
const answering = `cat >answering <<'END'
#!/bin/bash
prompt=$2; shift 2
coproc "$CLIENT" -p --input-format stream-json --output-format stream-json --verbose --permission-prompt-tool stdio "$@"
exec 3<&"${COPROC[0]}" 4>&"${COPROC[1]}"
echo '{"type": "user", "message": {"role": "user", "content": "'"$prompt"'"}}' >&4
while read -r line <&3; do
	case $line in
	*'"type":"result"'*) exit ;;
	*can_use_tool*)
		echo "$line" >>"$WORK/prompts"
		id=${line#*\"request_id\":\"}
		echo '{"type": "control_response", "response": {"subtype": "success", "request_id": "'"${id%%\"*}"'", "response": '"$ANSWER"'}}' >&4
	esac
done
END
chmod +x answering
echo '{"customApiKeyResponses": {"approved": ["dummy"]}}' >home/.claude.json
`

func TestClientAsksTheUser(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		answer  string // empty if nobody is there
		told    string // the model, by a failure
		commits string
	}{
		"who agrees":       {answer: `{"behavior": "allow"}`, commits: "2"},
		"who declines":     {answer: `{"behavior": "deny", "message": "Not now."}`, told: "Not now.", commits: "1"},
		"who is not there": {told: "nobody can be asked", commits: "1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := installed(t).With("CLIENT="+testenv.Client(t), "ANSWER="+c.answer)
			s.Sh(t, answering+`touch prompts; echo '{"rules": {"primary-commit": "ask"}}' >proj/ccx.config.json`)
			session := driver.Session{Program: testenv.Client(t), Dir: s.Path("proj"), Env: s.Env}
			if c.answer != "" {
				session.Program, session.Env = s.Path("answering"), s.With("CLAUDE_CODE_ENTRYPOINT=claude-vscode").Env
			}
			transcript, err := session.Run(t.Context(), driver.Script{driver.Main: {bash("git commit --allow-empty -m asked")}}, clientLimit)
			outcomes := transcript.Outcomes[driver.Main]
			if err != nil || len(outcomes) != 1 || outcomes[0].Failed != (c.told != "") || !strings.Contains(outcomes[0].Text, c.told) {
				t.Fatalf("%v, %+v", err, outcomes)
			}
			asked := strings.Contains(s.Sh(t, "cat prompts"), "ccx [primary-commit]: git commit would")
			if commits := s.Sh(t, "git -C proj rev-list --count HEAD"); commits != c.commits || asked != (c.answer != "") {
				t.Errorf("%s commits; asked: %v", commits, asked)
			}
		})
	}
}
