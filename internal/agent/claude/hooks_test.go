package claude

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/protocol"
	"ccx/internal/sys/text"
)

func decoded(t *testing.T, name string) agent.Event {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", "..", "testdata", "payloads", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	event, err := Client{}.Decode(callHook, bytes.NewReader(data), nil)
	if err != nil {
		t.Fatal(err)
	}
	return event
}

func TestRealPayloadsBecomeNeutralCalls(t *testing.T) {
	t.Parallel()
	type summary struct {
		origin                       agent.Origin
		subject                      string // the script, or the file
		shares, bySubagent, indirect bool
	}
	for name, want := range map[string]summary{
		"PreToolUse.Edit":            {origin: agent.FileTool, subject: "/home/dev/project/a.txt"},
		"PreToolUse.NotebookEdit":    {origin: agent.FileTool, subject: "/home/dev/project/n.ipynb"},
		"PreToolUse.Write.subagent":  {origin: agent.FileTool, subject: "/home/dev/project/subagent.txt", bySubagent: true},
		"PreToolUse.Monitor":         {origin: agent.Shell, subject: "echo mon > /home/dev/project/mon.txt"},
		"PreSkillShellCommand.Bash":  {origin: agent.Shell, subject: "touch skill-ran", indirect: true},
		"PreToolUse.Agent":           {origin: agent.Subagent, shares: true},
		"PreToolUse.Agent.isolation": {origin: agent.Subagent},
		"PreToolUse.Workflow":        {origin: agent.Subagent},
		"PreToolUse.EnterWorktree":   {origin: agent.Relocation},
		"PreToolUse.Skill":           {},
	} {
		e := decoded(t, name)
		got := summary{e.Call.Origin, e.Call.Script.Text, e.Call.Dispatch.Shares, e.Subagent != "", e.Call.Indirect}
		for _, edit := range e.Call.Edits {
			got.subject += edit.Path
		}
		if got != want || e.Moment != agent.BeforeCall || e.Session == "" || e.Call.ID == "" || e.Cwd != "/home/dev/project" {
			t.Errorf("%s: got %+v from %+v, want %+v", name, got, e, want)
		}
	}
}

func TestAnEditIsAppliedAsTheClientWould(t *testing.T) {
	t.Parallel()
	apply := decoded(t, "PreToolUse.Edit").Call.Edits[0].Apply
	if after, known := apply("one\r\none\r\n"); !known || after != "two\none\n" {
		t.Errorf("got %q, %v", after, known)
	}
	if _, known := apply("three"); known {
		t.Error("an edit that matches nothing has a known result")
	}
}

func TestBadPayloadsAreErrors(t *testing.T) {
	t.Parallel()
	for _, payload := range []string{"", "{", "[]", `{"hook_event_name": "PreToolUse"}`, `{"tool_name": "Bash", "tool_input": {"command": 1}}`} {
		if event, err := (Client{}).Decode(callHook, strings.NewReader(payload), nil); err == nil || event.Moment != agent.BeforeCall {
			t.Errorf("%q: %+v, %v", payload, event, err)
		}
	}
}

func TestAComposedPayloadDecodesToTheSameEvent(t *testing.T) {
	t.Parallel()
	for _, hook := range hooks {
		sample := agent.Sample{Hook: hook, Session: "s", Cwd: "/p", Tool: protocol.PowerShell, CallID: "7", Text: "ls"}
		e, err := Client{}.Decode(agent.Hook{}, bytes.NewReader(Client{}.Compose(sample)), nil)
		if err != nil || e.Name != hook.Event || e.Moment != hook.Moment || e.Fresh != (hook.Moment == agent.Start) {
			t.Errorf("%s: %+v, %v", hook.Name, e, err)
		}
		if want := (agent.Script{Text: "ls", Dialect: text.PowerShell}); hook.Moment == agent.BeforeCall && e.Call.Script != want {
			t.Errorf("%s: %+v", hook.Name, e.Call)
		}
	}
}

func TestReplies(t *testing.T) {
	t.Parallel()
	const start = `{"hookSpecificOutput":{"hookEventName":"PreToolUse",`
	for reply, want := range map[agent.Reply]string{
		{}:                          "",
		{Refusal: "no"}:             start + `"permissionDecision":"deny","permissionDecisionReason":"no"}}`,
		{Question: "ok?"}:           start + `"permissionDecision":"ask","permissionDecisionReason":"ok?"}}`,
		{Context: "c", ToUser: "u"}: start + `"additionalContext":"c"},"systemMessage":"u"}`,
	} {
		printed := string(Client{}.Encode(agent.Event{Name: protocol.PreToolUse}, reply))
		if read, err := protocol.ReadReply(protocol.PreToolUse, printed); strings.TrimSpace(printed) != want || read != reply || err != nil {
			t.Errorf("%+v is printed as %s, and read as %+v, %v", reply, printed, read, err)
		}
	}
	for _, stdout := range []string{"hi\n{}", `{"permissionDecision": "deny"}`, start + `"permissionDecision":"allow"}}`} {
		if reply, err := protocol.ReadReply(protocol.PreToolUse, stdout); err == nil {
			t.Errorf("%s is read as %+v", stdout, reply)
		}
	}
}

func TestOnlyAModeThatPromptsCanAsk(t *testing.T) {
	t.Parallel()
	for fields, want := range map[string]bool{
		`"permission_mode": "default"`: true, `"permission_mode": "acceptEdits"`: true,
		`"permission_mode": "dontAsk"`: false, `"permission_mode": "bypassPermissions"`: false, `"permission_mode": "new"`: false,
		`"hook_event_name": "PreSkillShellCommand"`: false,
	} {
		if e, err := (Client{}).Decode(callHook, strings.NewReader(`{"tool_name": "Bash", `+fields+`}`), nil); err != nil || e.CanAsk != want {
			t.Errorf("%s: %v, %v", fields, e.CanAsk, err)
		}
	}
}

func TestParametersTellCallsApart(t *testing.T) {
	t.Parallel()
	parameters := func(input string) string {
		e, _ := Client{}.Decode(callHook, strings.NewReader(`{"tool_name": "Agent", "tool_input": `+input+`}`), nil)
		return e.Call.Parameters()
	}
	call := parameters(`{"prompt": "a", "model": "m", "description": "one"}`)
	if call != parameters(`{"description":"two","model":"m","prompt":"a"}`) || call == parameters(`{"prompt": "b", "model": "m"}`) {
		t.Errorf("the parameters are %s", call)
	}
}
