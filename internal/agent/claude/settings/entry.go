package settings

import (
	"slices"

	"github.com/tailscale/hujson"

	"ccx/internal/agent"
	"ccx/internal/sys/text"
)

// Block is the OnFailure value that stops a tool call when its hook fails.
const Block = "block"

// Entry is one hook handler by its meaning, which survives the client reformatting the file.
type Entry struct {
	Event     agent.EventName `json:"event"`
	Matcher   Matcher         `json:"matcher"`
	Command   string          `json:"command"`
	Args      []string        `json:"args"`
	Timeout   float64         `json:"timeout,omitempty"`
	OnFailure string          `json:"onFailure,omitempty"`

	// TimeoutSec is Copilot's name for Timeout.
	TimeoutSec float64 `json:"-"`
	// Group and Index are its place in the event's list, and in that group.
	Group, Index int `json:"-"`

	// ccx never writes these. The first three weaken a guard.
	If    string `json:"-"`
	Async bool   `json:"-"`
	once  bool
	shell string
}

// Entries lists the command handlers that the client would load, in order.
func (d *Doc) Entries() []Entry {
	var entries []Entry
	for event, list := range effectiveMembers(member(&d.root, "hooks")) {
		for g, group := range elementsOf(list) {
			for i, handler := range elementsOf(member(&group, "hooks")) {
				if stringOf(member(&handler, "type")) == "command" {
					entry := readHandler(&handler)
					entry.Event, entry.Matcher = agent.EventName(event), Matcher(stringOf(member(&group, "matcher")))
					entry.Group, entry.Index = g, i
					entries = append(entries, entry)
				}
			}
		}
	}
	return entries
}

// Owned lists the entries that owned accepts.
func (d *Doc) Owned(owned func(Entry) bool) []Entry {
	return slices.DeleteFunc(d.Entries(), func(e Entry) bool { return !owned(e) })
}

// CommandLine is what the client starts: the command itself in exec form, and otherwise a shell.
func (e Entry) CommandLine() text.Command {
	switch {
	case e.Args != nil:
		return append(text.Command{e.Command}, e.Args...)
	case e.shell == "powershell":
		return text.Command{"pwsh", "-Command", e.Command}
	}
	return text.Command{"sh", "-c", e.Command}
}

func readHandler(handler *hujson.Value) Entry {
	return Entry{
		Command:    stringOf(member(handler, "command")),
		Args:       stringsOf(member(handler, "args")),
		Timeout:    literal(member(handler, "timeout")).Float(),
		TimeoutSec: literal(member(handler, "timeoutSec")).Float(),
		OnFailure:  stringOf(member(handler, "onFailure")),
		If:         stringOf(member(handler, "if")),
		Async:      isTrue(member(handler, "async")) || isTrue(member(handler, "asyncRewake")),
		once:       isTrue(member(handler, "once")),
		shell:      stringOf(member(handler, "shell")),
	}
}

// sameHandler reports whether the client takes two entries for copies of one handler.
func (e Entry) sameHandler(other Entry) bool {
	return e.Event == other.Event && e.Command == other.Command && slices.Equal(e.Args, other.Args) && e.If == other.If
}

// group is an entry as ccx writes it.
type group struct {
	Matcher Matcher   `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

type handler struct {
	Type       string   `json:"type"`
	Command    string   `json:"command"`
	Args       []string `json:"args,omitzero"`
	Timeout    float64  `json:"timeout,omitempty"`
	TimeoutSec float64  `json:"timeoutSec,omitempty"`
	OnFailure  string   `json:"onFailure,omitempty"`
}

func (e Entry) group() group {
	return group{e.Matcher, []handler{{"command", e.Command, e.Args, e.Timeout, e.TimeoutSec, e.OnFailure}}}
}
