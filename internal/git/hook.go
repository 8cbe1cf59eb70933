package git

import (
	"fmt"
	"strings"
)

// Hook is the name of one of git's hooks.
type Hook string

// The hooks that start ccx.
const (
	PrepareCommitMsg Hook = "prepare-commit-msg" // which --no-verify does not skip
	CommitMsg        Hook = "commit-msg"
	PostCommit       Hook = "post-commit"
	PostCheckout     Hook = "post-checkout"
	PrePush          Hook = "pre-push"
)

// Optional reports whether the hook only leaves receipts, and so is not worth a person's editing another tool's.
func (h Hook) Optional() bool { return h == PostCommit }

// Update is one ref that a push would change.
type Update struct{ Source, NewID, Ref, OldID string }

// Creates reports whether the remote does not have the ref yet.
func (u Update) Creates() bool { return isNull(u.OldID) }

// Deletes reports whether the push would delete the ref.
func (u Update) Deletes() bool { return isNull(u.NewID) }

func isNull(id string) bool { return strings.Trim(id, "0") == "" }

// ParseUpdates reads what git gives pre-push on its stdin.
func ParseUpdates(input string) (updates []Update, err error) {
	for line := range strings.Lines(input) {
		// The first field is the source as typed, which may hold spaces: main@{1 day ago}.
		switch fields := strings.Fields(line); {
		case len(fields) >= 4:
			last := fields[len(fields)-3:]
			updates = append(updates, Update{Source: fields[0], NewID: last[0], Ref: last[1], OldID: last[2]})
		case len(fields) > 0:
			return nil, fmt.Errorf("git's list of refs has the unreadable line %.80q", strings.TrimRight(line, "\r\n"))
		}
	}
	return updates, nil
}
