// Package receipts records what the hooks decided, one JSON line each. A
// receipt never holds a command or a file's content.
package receipts

import (
	"os"
	"path/filepath"
	"time"

	"ccx/internal/client"
	"ccx/internal/home"
	"ccx/internal/host"
	"ccx/internal/jsonfile"
	"ccx/internal/rules"
)

// Decision is what a hook did.
type Decision string

// The decisions that leave a receipt.
const (
	Denied    Decision = "deny"
	Unchecked Decision = "unchecked"
	Escaped   Decision = "escape"
)

// Receipt is one line of the log.
type Receipt struct {
	Schema   int           `json:"schema"`
	Time     time.Time     `json:"time"`
	Decision Decision      `json:"decision"`
	Rule     rules.ID      `json:"rule,omitempty"`
	Tool     client.Tool   `json:"tool,omitempty"`
	GitHook  rules.GitHook `json:"gitHook,omitempty"`
	Cwd      string        `json:"cwd,omitempty"`
	Target   string        `json:"target,omitempty"`
	Session  string        `json:"session,omitempty"`
	Subagent string        `json:"subagent,omitempty"`
	PID      int           `json:"pid"`
}

// Write appends a receipt in one write, so that lines from parallel hooks do
// not mix. It reports no error: a log that cannot be written must not change a verdict.
func Write(dir home.Dir, h host.Host, r Receipt) {
	r.Schema, r.Time, r.PID = 1, h.Now().UTC(), os.Getpid()
	_ = os.Mkdir(filepath.Dir(dir.Receipts()), 0o700) // not MkdirAll: a purged home stays gone
	if info, err := os.Stat(dir.Receipts()); err == nil && !info.Mode().IsRegular() {
		return
	}
	if f, err := os.OpenFile(dir.Receipts(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = f.Write(jsonfile.Marshal(r, ""))
		_ = f.Close()
	}
}
