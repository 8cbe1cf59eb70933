package manifests

import (
	"bytes"
	"cmp"
	"fmt"
	"time"

	"ccx/internal/rules"
	"ccx/internal/store/home"
	"ccx/internal/sys/jsonfile"
)

// Kind is a way in which a person weakened or restored the guards.
type Kind string

// The kinds of event.
const (
	Disable   Kind = "disable"
	Enable    Kind = "enable"
	Downgrade Kind = "downgrade"
	Uninstall Kind = "uninstall"
	Allow     Kind = "allow"
	Pause     Kind = "pause"
	Resume    Kind = "resume"
	Approve   Kind = "approve"
)

// Event is one line of the trace.
type Event struct {
	Schema  int       `json:"schema,omitempty"`
	Kind    Kind      `json:"event"`
	Rule    rules.ID  `json:"rule,omitempty"`
	Time    time.Time `json:"time"`
	User    string    `json:"user"`
	Reason  string    `json:"reason"`
	Version string    `json:"version"`

	From       string     `json:"from,omitempty"`       // the version that a downgrade replaced
	Repository string     `json:"repository,omitempty"` // if the event is about only one
	Until      time.Time  `json:"until,omitzero"`       // when a pause or an allowance ends
	Rules      []rules.ID `json:"rules,omitempty"`      // that an allowed call may pass, or the hooks that are approved
	// CreatedDirs outlives the manifest here, so that a later purge can remove the folders above the home.
	CreatedDirs []string `json:"createdDirs,omitempty"`
}

// Line is the event as the trace stores it.
func (e Event) Line() []byte {
	e.Schema = schema
	return jsonfile.Marshal(e, "")
}

// String says who, when and why.
func (e Event) String() string {
	return fmt.Sprintf("%s, %s, ccx %s: %s", e.User, e.Time.Format(time.RFC3339), e.Version, cmp.Or(e.Reason, "no reason given"))
}

// readTrace returns the events that can be read. It serves recovery, where some are better than none.
func readTrace(dir home.Dir) []Event {
	var events []Event
	text, _ := jsonfile.ReadText(dir.Trace())
	for line := range bytes.Lines(text) {
		var event Event
		if jsonfile.Unmarshal(line, &event) == nil {
			events = append(events, event)
		}
	}
	return events
}
