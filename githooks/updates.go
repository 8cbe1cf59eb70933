package githooks

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"ccx/internal/rules"
)

// Updates is one of rules.GitFacts.
func (e *event) Updates() ([]rules.Update, error) {
	if len(e.Args) == 0 {
		return nil, errors.New("git named no remote")
	}
	var updates []rules.Update
	lines := bufio.NewScanner(strings.NewReader(e.input))
	for lines.Scan() {
		// The first field is the source as typed, which may hold spaces: main@{1 day ago}.
		switch fields := strings.Fields(lines.Text()); {
		case len(fields) >= 4:
			last := fields[len(fields)-3:]
			updates = append(updates, rules.Update{Source: fields[0], NewID: last[0], Ref: last[1], OldID: last[2]})
		case len(fields) > 0:
			return nil, fmt.Errorf("git's list of refs has the unreadable line %.80q", lines.Text())
		}
	}
	return updates, lines.Err()
}
