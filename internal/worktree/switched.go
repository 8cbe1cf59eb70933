package worktree

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/jsonfile"
	"ccx/internal/marks"
)

// Position is what a checkout has checked out: a branch or, when detached, a commit.
type Position struct {
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
}

func (p Position) String() string {
	return cmp.Or(p.Branch, fmt.Sprintf("the detached commit %.12s", p.Commit))
}

// switched is the record of the primary's last switch.
type switched struct {
	Schema  int       `json:"schema"`
	At      Position  `json:"at"`
	ByAgent bool      `json:"byAgent"`
	Session string    `json:"session,omitempty"`
	Time    time.Time `json:"time"`
	Trail   string    `json:"trail,omitempty"` // a digest of the switches in the reflog by then
	// Home is where a person last put it, and Earlier the branch that they had it on before. Empty, each means the trunk.
	Home    Position `json:"home"`
	Earlier string   `json:"earlier,omitempty"`
}

// chosen is the record once a person has put the primary somewhere.
func (s switched) chosen(at Position) switched {
	if s.Home.Branch != "" && s.Home != at {
		s.Earlier = s.Home.Branch
	}
	s.At, s.Home, s.ByAgent, s.Session = at, at, false, ""
	return s
}

func (r Repo) position() Position {
	if branch := r.Branch(r.Main()); branch != "" {
		return Position{Branch: branch}
	}
	return Position{Commit: r.at(r.Main()).Commit("HEAD")}
}

// lastSwitch returns how the primary came to a position. A move that no hook saw may be a person's, so it counts as one.
func (r Repo) lastSwitch(at Position) switched { return r.switchBefore(0, at) }

// trail stands for the latest entries of the reflog by which the primary left a position or came to it, less the last few entries.
func (r Repo) trail(at Position, skip int) string {
	log, _ := r.at(r.Main()).Within(hookPatience).Output("log", "--walk-reflogs", "--max-count=2000", "--no-show-signature", "--date=unix", "--format=%gd %H %gs", "HEAD", "--")
	lines := strings.Split(log, "\n")
	moves := slices.DeleteFunc(lines[min(skip, len(lines)):], func(line string) bool {
		return !strings.Contains(line, " checkout: moving ") && (!strings.Contains(line, ": returning to ") || strings.HasSuffix(line, " refs/heads/"+at.Branch))
	})
	return disk.Sum([]byte(strings.Join(moves[:min(5, len(moves))], "\n")))[:16]
}

// switchBefore is lastSwitch as it was some entries of the reflog ago.
func (r Repo) switchBefore(later int, at Position) switched {
	s, err := jsonfile.Read[switched](string(marks.Switched(r.Marks, r.CommonDir)))
	if err != nil || s.Schema > 1 {
		s = switched{}
	}
	if !s.ByAgent || s.At.Branch != at.Branch || s.Trail != r.trail(at, later) || at.Branch == "" && !r.git().IsAncestor(s.At.Commit, at.Commit) {
		return s.chosen(at)
	}
	s.At = at // which commits on a detached HEAD may have moved on
	return s
}

func (r Repo) record(s switched) {
	s.Schema, s.Time = 1, r.Host.Now().UTC()
	if s.Trail = ""; s.ByAgent {
		s.Trail = r.trail(s.At, 0)
	}
	marks.Switched(r.Marks, r.CommonDir).Write(jsonfile.Marshal(s, ""))
}

// NoteSwitch records who has just run a checkout in the primary, which went from one commit to another.
// If an agent has thereby taken it away from its home, it returns where it is and where it belongs.
func (r Repo) NoteSwitch(oldCommit, newCommit string) (at, home Position, astray bool) {
	g := r.at(r.Main()).Within(hookPatience)
	at = r.position()
	reflog, _ := g.Output("log", "--walk-reflogs", "--max-count=2", "--no-show-signature", "--format=%H %gs", "HEAD", "--") // a clone may keep none
	entry, earlier, _ := strings.Cut(reflog, "\n")
	rebasing := regexp.MustCompile(`^\w+ [^:]* \(start\): `).MatchString(entry) || regexp.MustCompile(`^(pull|rebase)`).MatchString(r.Host.Env.Get("GIT_REFLOG_ACTION"))
	if g.Operation(r.CommonDir) == git.Rebase || at.Branch == "" && rebasing {
		return at, at, false // a rebase ends on a branch by itself, and no hook tells of that
	}
	// Git runs the hook for a checkout that does nothing too, and the reflog then tells of an earlier one.
	from, known := cameFrom(entry, oldCommit)
	written := disk.Modified(filepath.Join(r.CommonDir, "HEAD"), filepath.Join(r.CommonDir, "reftable"))
	known = known && (earlier == "" || strings.HasPrefix(earlier, oldCommit)) && r.Host.Now().Sub(written) < time.Hour && !written.Before(disk.Modified(r.Home.Guards()))
	s, _ := jsonfile.Read[switched](string(marks.Switched(r.Marks, r.CommonDir)))
	stayed := oldCommit == newCommit && (!known || from == at || s.At == at)
	if known && !stayed {
		s = r.switchBefore(1, from)
	}
	switch {
	case !r.Host.Env.IsAgent():
		r.record(s.chosen(at))
		return at, at, false
	case stayed && s.ByAgent && known && from == at && s.Trail == r.trail(at, 1):
		r.record(s) // it is still the agent's, though the reflog has grown
		return at, at, false
	case stayed:
		return at, at, false
	}
	s.At, s.ByAgent, s.Session = at, true, r.Host.Env.Session()
	r.record(s)
	home, err := r.orTrunk(s.Home)
	return at, home, err == nil && at != home
}

// cameFrom reads a reflog entry for the position before a checkout.
func cameFrom(entry, oldCommit string) (Position, bool) {
	match := regexp.MustCompile(`^\w+ checkout: moving from (\S+) to `).FindStringSubmatch(entry)
	switch {
	case match == nil:
		return Position{}, false
	case match[1] == oldCommit:
		return Position{Commit: oldCommit}, true
	}
	return Position{Branch: match[1]}, true
}

// orTrunk is a position if it still exists, and otherwise the trunk's local branch.
func (r Repo) orTrunk(p Position) (Position, error) {
	if p.Branch != "" && r.git().Resolves("refs/heads/"+p.Branch) || p.Commit != "" && r.git().Commit(p.Commit) != "" {
		return p, nil
	}
	t, err := r.trunk()
	return Position{Branch: t.branch}, err
}
