// Package gate answers a client's hooks: it decodes the event, puts it before the rules, and encodes their verdicts.
// It fails open, and says so when it does.
package gate

import (
	"cmp"
	"errors"
	"log/slog"
	"slices"
	"strings"

	"ccx/githooks"
	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/git/repo"
	"ccx/internal/rules"
	"ccx/internal/rules/enforce"
	"ccx/internal/store/exceptions"
	"ccx/internal/store/guards"
	"ccx/internal/store/home"
	"ccx/internal/store/marks"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
	"ccx/manifests"
)

// run is one run of a hook, and what it has to say so far.
type run struct {
	rules.Session
	enforcer enforce.Enforcer
	reply    agent.Reply
}

// Serve reads one payload from stdin and returns what the hook prints. Whatever it says, it leaves a receipt.
func Serve(h host.Host, dir home.Dir, client agent.Client, hook agent.Hook) []byte {
	event, unreadable := client.Decode(hook, h.Stdin, h.Env)
	state, on, err := guards.Load(dir)
	slog.Debug("event", "client", client.Name(), "name", event.Name, "tool", event.Call.Tool, "cwd", event.Cwd, "installed", on)
	// A running session goes on calling its hooks after ccx has been taken out of its client.
	isWired := on && (clients.IsDefault(client) || len(clients.WiredRoots(client, state)) > 0)
	if !isWired && err == nil || event.Moment == "" {
		return nil
	}
	if !disk.IsAbs(event.Cwd) {
		event.Cwd = h.Abs(event.Cwd)
	}
	h.Env = slices.Concat(h.Env, event.Env)
	event.CanAsk = event.CanAsk && !client.Caller(h.Env).Unattended
	r := newRun(rules.NewSetting(h, dir, state, event.Session), client, event)
	marks.Fired(r.Logs, string(event.Name)).Set(h.Now())
	cause := cmp.Or(err, unreadable)
	if cause == nil {
		cause = unlessBug(r.respond)
	}
	if cause != nil {
		r.apply(failure(event.Moment, cause))
	}
	r.carryOver(hook)
	return client.Encode(event, r.reply)
}

func newRun(setting rules.Setting, client agent.Client, event agent.Event) *run {
	r := &run{Session: rules.NewSession(setting, client, event)}
	r.Drift = func(c repo.Checkout) []report.Check { return manifests.QuickVerify(setting.Host, setting.Home, c) }
	r.IsHooked = func(c repo.Checkout) bool { return githooks.IsHooked(c.CommonDir, setting.Home.Binary()) }
	receipt := receipts.Receipt{
		Tool: string(event.Call.Tool), Call: event.Call.ID, Cwd: event.Cwd, Session: event.Session, Subagent: event.Subagent,
	}
	if event.Moment != agent.BeforeCall {
		receipt.Event = string(event.Name)
	}
	r.enforcer = enforce.Enforcer{Host: setting.Host, Logs: setting.Logs, Receipt: receipt}
	return r
}

func (r *run) respond() {
	if !r.IsProbe() {
		r.Registry().Note(r.Client, r.Event, r.Host.Now())
	}
	if r.Event.Moment == agent.BeforeCall {
		r.judge()
	}
	if !r.IsProbe() {
		r.Registry().NoteCall(r.Event, r.reply.Refusal != "", r.Host.Now())
	}
	if notice, paused := r.PauseNotice(); paused {
		r.apply(notice)
	}
	if notice, moved := r.MovedNotice(); moved {
		r.apply(notice)
	}
	// One rule at a time, since what one has repaired changes what the next sees.
	for _, rule := range rules.Enabled(r.Guards) {
		for _, verdict := range r.Hear(rule) {
			r.apply(verdict)
		}
	}
}

func (r *run) judge() {
	result := judgeWithAllowance(r.Session, func(a exceptions.Allowance) bool { return a.Use(r.Home) })
	for _, verdict := range result.verdicts {
		r.apply(verdict)
	}
	if result.refused() {
		recordRefusal(r.Session, result)
		return
	}
	r.Effects = result.effects
	if r.Event.Call.Origin != "" { // a read beside a command must not replace that command's
		giveClearance(r.Session, result)
	}
	r.notePresence()
}

// notePresence marks each governed checkout that an allowed call changes. A
// client's own record of a session follows neither cd nor a write by absolute path.
func (r *run) notePresence() {
	var noted []repo.Checkout
	for _, e := range r.Effects {
		if _, governed := r.Guards.Repositories.Governing(e.Checkout); governed && e.Works() && !slices.Contains(noted, e.Checkout) {
			noted = append(noted, e.Checkout)
			r.Registry().Saw(e.Checkout, r.Host.Now())
		}
	}
}

// apply acts on a verdict, and adds what it says to the reply.
func (r *run) apply(verdict rules.Verdict) {
	verdict, speaks := r.enforcer.Apply(verdict)
	if !speaks {
		return
	}
	if verdict.Refuses() {
		r.reply.Refusal = verdict.Allowable(digest(r.Event).ID(), true).Text(r.enforcer.Identity(), r.Event.Call.Script.Dialect)
		return
	}
	message := verdict.Text(r.enforcer.Identity(), r.Event.Call.Script.Dialect)
	if verdict.Decision == receipts.Asked {
		addLine(&r.reply.Question, verdict.Question())
	}
	addLine(&r.reply.Context, message)
	if verdict.ToUser || verdict.Decision == receipts.Warned {
		addLine(&r.reply.ToUser, message)
	}
}

func addLine(to *string, line string) { *to = strings.TrimPrefix(*to+"\n"+line, "\n") }

// failure is the verdict on an event that the rules could not be asked about.
func failure(moment agent.Moment, cause error) rules.Verdict {
	verdict := rules.Unseen(cause)
	if moment == agent.BeforeCall {
		verdict = rules.Unchecked("", "", cause)
	}
	if errors.Is(cause, errBug) { // a panic's message may quote the command, which no receipt holds
		verdict.Reason = errBug.Error()
	}
	return verdict
}
