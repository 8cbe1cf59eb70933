package githooks

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccx/internal/git"
)

// update is one line of what git gives pre-push.
type update struct{ source, newID, ref, oldID string }

func (u update) deletes() bool { return isNull(u.newID) }

func isNull(id string) bool { return strings.Trim(id, "0") == "" }

func (e *event) updates() ([]update, error) {
	if len(e.args) == 0 {
		return nil, errors.New("git named no remote")
	}
	var updates []update
	lines := bufio.NewScanner(strings.NewReader(e.input))
	for lines.Scan() {
		// The first field is the source as typed, which may hold spaces: main@{1 day ago}.
		switch fields := strings.Fields(lines.Text()); {
		case len(fields) >= 4:
			last := fields[len(fields)-3:]
			updates = append(updates, update{fields[0], last[0], last[1], last[2]})
		case len(fields) > 0:
			return nil, fmt.Errorf("git's list of refs has the unreadable line %.80q", lines.Text())
		}
	}
	return updates, lines.Err()
}

// pushed is the updates that send something.
func (e *event) pushed() ([]update, error) {
	updates, err := e.updates()
	return slices.DeleteFunc(updates, update.deletes), err
}

// outgoing returns a git, and the arguments for it, that select the pushed commits which the remote is
// not known to have. One git serves all, as a push may have thousands of refs. published matches the remotes that count.
func (e *event) outgoing(updates []update, published string) (git.Runner, []string) {
	var revisions []string
	for _, u := range updates {
		if revisions = append(revisions, u.newID); !isNull(u.oldID) {
			revisions = append(revisions, "^"+u.oldID)
		}
	}
	return e.git.Patient().FedLines(revisions), []string{"--ignore-missing", "--stdin", "--not", "--remotes=" + published + "/*"}
}
