package gate

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"ccx/internal/client"
	"ccx/internal/disk"
	"ccx/internal/effects"
	"ccx/internal/guards"
	"ccx/internal/hint"
	"ccx/internal/home"
	"ccx/internal/host"
	"ccx/internal/marks"
	"ccx/internal/probe"
	"ccx/internal/receipts"
	"ccx/internal/rules"
	"ccx/internal/text"
)

// response is one run of a hook, and what it has to say so far.
type response struct {
	Gate
	host     host.Host
	call     client.Call
	identity func() host.Identity
	reply    client.Reply
}

// Answer reads one payload from stdin and returns what the hook for an event
// prints: nothing, or one JSON object. Whatever it prints, it leaves a receipt.
func Answer(h host.Host, dir home.Dir, event client.Event) []byte {
	call, unreadable := client.ReadCall(h.Stdin)
	state, on, err := guards.Load(dir)
	call.Event = cmp.Or(call.Event, event)
	if uninstalled := !on && err == nil; uninstalled || !slices.Contains(client.Events, call.Event) {
		return nil
	}
	if !disk.IsAbs(call.Cwd) {
		call.Cwd = h.Abs(call.Cwd)
	}
	scene := probe.In(h.Env)
	state.Repositories = scene.Over(state.Repositories)
	r := &response{Gate: Gate{Env: h.Env, Home: dir, Logs: scene.Logs(dir, call.Session), Guards: state}, host: h, call: call}
	r.identity = sync.OnceValue(func() host.Identity { return marks.Identity(h, r.Logs) })
	marks.Fired(r.Logs, string(call.Event)).Set(h.Now())
	doubt := cmp.Or(err, unreadable)
	if doubt == nil {
		doubt = unlessBug(r.respond)
	}
	if doubt != nil {
		r.unchecked(Verdict{Doubt: doubt})
	}
	return r.reply.For(call.Event)
}

func (r *response) respond() {
	switch r.call.Event {
	case client.SessionStart:
		r.start()
	case client.UserPromptSubmit:
		r.deliver(nil)
	case client.PreToolUse:
		r.deliver(r.judge())
	default:
		r.judge()
	}
}

// judge answers a tool call, and returns its effects if it goes ahead.
func (r *response) judge() []effects.Effect {
	verdict := r.Judge(r.call)
	if verdict.Refusal != nil {
		r.reply.Refusal = r.say(verdict.Refusal, verdict.Target)
		return nil
	}
	r.notePresence(r.call, verdict.Effects, r.host.Now())
	if verdict.Doubt != nil {
		r.unchecked(verdict)
	}
	for _, note := range verdict.Notes {
		r.tell(note.Ruling, note.Target)
	}
	return verdict.Effects
}

// decisionOf is what the log calls a deed.
func decisionOf(deed rules.Deed) receipts.Decision {
	switch deed {
	case rules.Noticed, rules.Reports:
		return receipts.Noticed
	case rules.Repaired:
		return receipts.Repaired
	case rules.Delivered:
		return receipts.Delivered
	}
	return receipts.Denied
}

// say leaves the receipt for what a rule has to say, and returns its text.
func (r *response) say(said *rules.Ruling, target string) string {
	r.record(receipts.Receipt{Decision: decisionOf(said.Deed), Rule: said.Rule, Target: target, Reason: said.Gist})
	return said.Text(r.identity(), dialect(r.call.Tool))
}

// tell is say, for the model's context.
func (r *response) tell(said *rules.Ruling, target string) {
	message := r.say(said, target)
	r.reply.Context = strings.TrimPrefix(r.reply.Context+"\n"+message, "\n")
	if said.ToUser {
		r.reply.ToUser = strings.TrimPrefix(r.reply.ToUser+"\n"+message, "\n")
	}
}

func (r *response) record(receipt receipts.Receipt) {
	receipt.Identity = r.identity()
	receipt.Tool, receipt.Cwd = r.call.Tool, r.call.Cwd
	receipt.Session, receipt.Subagent = r.call.Session, r.call.Subagent
	if !r.call.Event.CanRefuse() {
		receipt.Event = r.call.Event
	}
	receipts.Write(r.Logs, r.host.Now(), receipt)
}

func (r *response) unchecked(verdict Verdict) {
	receipt := receipts.Receipt{Decision: receipts.Unchecked, Rule: verdict.Rule, Target: verdict.Target, Reason: verdict.Doubt.Error()}
	if errors.Is(verdict.Doubt, errBug) { // a panic's message may quote the command
		receipt.Reason = errBug.Error()
	}
	r.record(receipt)
	r.reply.Context = notice(verdict)
	if !r.call.Event.CanRefuse() {
		r.reply.Context = withHint("ccx could not look at this session's repository: ", verdict.Doubt) + "."
	}
}

// dialect is the language in which a tool's user would run a refusal's commands.
func dialect(tool client.Tool) text.Dialect {
	if tool == client.PowerShell {
		return text.PowerShell
	}
	return text.Sh
}

// notice tells the model of a call that was not checked.
func notice(v Verdict) string {
	rule, _ := rules.Find(v.Rule)
	return withHint("ccx let this call through, but it was not checked: ", v.Doubt) + ". " + rule.Care()
}

func withHint(lead string, doubt error) string {
	message := lead + doubt.Error()
	if next := hint.Of(doubt); next != "" {
		message += " (" + next + ")"
	}
	return text.Clip(text.Line(message), 600)
}
