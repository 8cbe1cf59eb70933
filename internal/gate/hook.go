package gate

import (
	"cmp"
	"errors"

	"ccx/internal/client"
	"ccx/internal/disk"
	"ccx/internal/guards"
	"ccx/internal/hint"
	"ccx/internal/home"
	"ccx/internal/host"
	"ccx/internal/marks"
	"ccx/internal/probe"
	"ccx/internal/receipts"
	"ccx/internal/text"
)

// Answer reads one payload from stdin and returns what the hook for an event
// prints: nothing, or one JSON object. Whatever it prints, it leaves a receipt.
func Answer(h host.Host, dir home.Dir, event client.Event) []byte {
	call, unreadable := client.ReadCall(h.Stdin)
	state, on, err := guards.Load(dir)
	if event = cmp.Or(call.Event, event); !on && err == nil || !event.CanRefuse() && event != client.SessionStart {
		return nil
	}
	scene := probe.In(h.Env)
	state.Repositories = scene.Over(state.Repositories)
	g := Gate{Env: h.Env, Home: dir, Logs: scene.Logs(dir, call.Session), Guards: state}
	marks.Fired(g.Logs, string(event)).Set(h.Now())
	if !disk.IsAbs(call.Cwd) {
		call.Cwd = h.Abs(call.Cwd)
	}
	verdict := Verdict{Doubt: cmp.Or(err, unreadable)}
	switch {
	case verdict.Doubt != nil:
	case event == client.SessionStart:
		return g.start(h, call)
	default:
		verdict = g.Judge(call)
	}
	if verdict.Refusal == nil {
		g.notePresence(call, verdict.Effects, h.Now())
	}
	if verdict.Refusal == nil && verdict.Doubt == nil {
		return nil
	}
	receipt := receipts.Receipt{
		Decision: receipts.Denied, Rule: verdict.Rule, Target: verdict.Target, Identity: h.Identity(),
		Tool: call.Tool, Cwd: call.Cwd, Session: call.Session, Subagent: call.Subagent,
	}
	if verdict.Refusal != nil {
		receipts.Write(g.Logs, h.Now(), receipt)
		return event.Deny(verdict.Refusal.Text(receipt.Identity, dialect(call.Tool)))
	}
	receipt.Decision, receipt.Reason = receipts.Unchecked, verdict.Doubt.Error()
	if errors.Is(verdict.Doubt, errBug) { // a panic's message may quote the command
		receipt.Reason = errBug.Error()
	}
	if !event.CanRefuse() {
		receipt.Event = event
		receipts.Write(g.Logs, h.Now(), receipt)
		return event.Notice(text.Clip(text.Line("ccx could not look at the primary as this session started: "+verdict.Doubt.Error()), 600))
	}
	receipts.Write(g.Logs, h.Now(), receipt)
	return event.Notice(notice(verdict.Doubt))
}

// dialect is the language in which a tool's user would run a refusal's commands.
func dialect(tool client.Tool) text.Dialect {
	if tool == client.PowerShell {
		return text.PowerShell
	}
	return text.Sh
}

// notice tells the model of a call that was not checked.
func notice(doubt error) string {
	message := "ccx let this call through, but it was not checked: " + doubt.Error()
	if next := hint.Of(doubt); next != "" {
		message += " (" + next + ")"
	}
	return text.Clip(text.Line(message), 600) + ". Make sure that it changes neither a primary checkout nor the guards."
}
