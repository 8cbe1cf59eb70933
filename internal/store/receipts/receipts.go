// Package receipts records what the hooks decided, one JSON line each, and
// reads it back. A receipt never holds a command or a file's content.
package receipts

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccx/internal/git"
	"ccx/internal/policy"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
)

const (
	schema   = 1
	maxField = 4 << 10
	maxFile  = 1 << 20  // the log is rotated at this size
	minKept  = 16 << 20 // a rotated log goes once the newer ones hold this much
)

// Decision is what a hook did.
type Decision string

// Allowed is the one decision that leaves no receipt.
const Allowed Decision = "allow"

// The decisions that leave a receipt.
const (
	Denied    Decision = "deny"
	Unchecked Decision = "unchecked"
	Escaped   Decision = "escape" // a person or the policy let it past a rule
	Asked     Decision = "ask"    // it was left to the user
	Warned    Decision = "warn"
	Noticed   Decision = "notice" // the hook only said something
	Repaired  Decision = "repair"
	Delivered Decision = "deliver" // a note
)

// Decisions lists them all.
var Decisions = []Decision{Denied, Unchecked, Escaped, Noticed, Repaired, Delivered, Asked, Warned}

// Receipt is one line of the log.
type Receipt struct {
	Schema   int           `json:"schema"`
	Time     time.Time     `json:"time"`
	Decision Decision      `json:"decision"`
	Rule     policy.RuleID `json:"rule,omitempty"`
	Tool     string        `json:"tool,omitempty"`
	GitHook  git.Hook      `json:"gitHook,omitempty"`
	Event    string        `json:"event,omitempty"` // of the client's, if it is no tool call
	Call     string        `json:"call,omitempty"`  // the client's id for the tool call
	Cwd      string        `json:"cwd,omitempty"`
	Target   string        `json:"target,omitempty"`
	Reason   string        `json:"reason,omitempty"` // why a check could not be made, or what was found, in ccx's own words
	// Undecided marks a refusal by a git check that could not run.
	Undecided bool   `json:"undecided,omitempty"`
	Session   string `json:"session,omitempty"`
	Subagent  string `json:"subagent,omitempty"`
	Effect    string `json:"effect,omitempty"` // in ccx's own words, such as "git stash"
	PID       int    `json:"pid"`
	host.Identity
}

// Write appends a receipt in one write, so that lines from parallel hooks do
// not mix. It reports no error: a log that cannot be written must not change a verdict.
func Write(dir home.Dir, now time.Time, r Receipt) {
	r.Schema, r.Time, r.PID = schema, now.UTC(), os.Getpid()
	for _, field := range []*string{&r.Tool, &r.Call, &r.Cwd, &r.Effect, &r.Target, &r.Reason, &r.Session, &r.Subagent} {
		*field = text.Clip(*field, maxField)
	}
	_ = os.Mkdir(filepath.Dir(dir.Receipts()), 0o700) // not MkdirAll: a purged home stays gone
	if info, err := os.Stat(dir.Receipts()); err == nil && !info.Mode().IsRegular() {
		return
	} else if err == nil && info.Size() >= maxFile {
		rotate(dir, r)
	}
	if f, err := os.OpenFile(dir.Receipts(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = f.Write(jsonfile.Marshal(r, ""))
		_ = f.Close()
	}
}

// rotate needs no lock. Each name is new, so no rename replaces a file, and a
// hook that has the log open while it moves still writes to a file that is read.
func rotate(dir home.Dir, r Receipt) {
	_ = os.Rename(dir.Receipts(), fmt.Sprintf("%s%s-%d.jsonl", rotatedPrefix(dir), r.Time.Format("20060102T150405.000000000"), r.PID))
	var newer int64
	for _, path := range slices.Backward(Files(dir)) {
		if newer >= minKept {
			_ = os.Remove(path)
		} else if info, err := os.Stat(path); err == nil {
			newer += info.Size()
		}
	}
}

func rotatedPrefix(dir home.Dir) string { return strings.TrimSuffix(dir.Receipts(), ".jsonl") + "-" }

// Files lists the rotated logs, oldest first, and then the current one, which may not exist.
func Files(dir home.Dir) []string {
	logs, prefix := filepath.Split(rotatedPrefix(dir))
	return append(disk.List(logs, prefix+"*.jsonl"), dir.Receipts())
}
