package gate

import (
	"slices"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/store/marks"
)

// carryOver saves the context that a client would drop, for the hook after the call. If the call never ends, the next prompt gets it.
func (r *run) carryOver(hook agent.Hook) {
	if !slices.ContainsFunc(r.Client.Hooks(), func(h agent.Hook) bool { return h.DropsContext }) {
		return
	}
	call := r.Event.Call
	key := strings.Join([]string{r.Event.Subagent, call.ID, string(call.Tool), call.Script.Text}, " ")
	mark := marks.Deferred(r.Logs, r.Event.Session, key)
	var waiting []marks.Mark
	switch {
	case hook.DropsContext && r.reply.Refusal == "" && r.reply.Context != "":
		mark.Write([]byte(strings.TrimSpace(string(mark.Read()) + "\n" + r.reply.Context)))
		r.reply.Context = ""
	case hook.Moment == agent.AfterCall:
		waiting = []marks.Mark{mark}
	case hook.Moment == agent.Prompt && r.Event.Subagent == "":
		waiting = marks.AllDeferred(r.Logs, r.Event.Session)
	}
	for _, mark := range waiting {
		if deferred := mark.Read(); len(deferred) > 0 && mark.Clear() {
			r.reply.Context = strings.TrimSpace(string(deferred) + "\n" + r.reply.Context)
		}
	}
}
