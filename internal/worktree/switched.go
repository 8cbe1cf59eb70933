package worktree

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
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
func (r Repo) lastSwitch(at Position) switched {
	s, err := jsonfile.Read[switched](string(marks.Switched(r.Marks, r.CommonDir)))
	if err != nil || s.Schema > 1 {
		s = switched{}
	}
	if !s.ByAgent || s.At.Branch != at.Branch {
		return s.chosen(at)
	}
	s.At = at // which commits on a detached HEAD may have moved on
	return s
}

func (r Repo) record(s switched) {
	s.Schema, s.Time = 1, r.Host.Now().UTC()
	marks.Switched(r.Marks, r.CommonDir).Write(jsonfile.Marshal(s, ""))
}

// NoteSwitch records who has just run a checkout in the primary, which went from one commit to another.
// If an agent has thereby taken it away from its home, it returns where it is and where it belongs.
func (r Repo) NoteSwitch(oldCommit, newCommit string) (at, home Position, astray bool) {
	g := r.at(r.Main()).Within(hookPatience)
	at = r.position()
	entry, _ := g.Output("log", "--walk-reflogs", "--max-count=1", "--no-show-signature", "--format=%gs", "HEAD", "--") // a clone may keep no reflog
	if g.Operation(r.CommonDir) == git.Rebase || at.Branch == "" && strings.Contains(entry, " (start): ") {
		return at, at, false // a rebase returns to its branch by itself
	}
	from, known := r.cameFrom(entry, oldCommit)
	if !r.Host.Env.IsAgent() {
		r.record(r.lastSwitch(cmp.Or(from, at)).chosen(at))
		return at, at, false
	}
	s, _ := jsonfile.Read[switched](string(marks.Switched(r.Marks, r.CommonDir)))
	// Git runs the hook for a checkout that does nothing too, and the reflog then tells of an earlier one.
	headAge := r.Host.Now().Sub(disk.Modified(filepath.Join(r.CommonDir, "HEAD"), filepath.Join(r.CommonDir, "reftable")))
	if oldCommit == newCommit && (!known || from == at || s.At == at || headAge > time.Minute) {
		return at, at, false
	}
	if known {
		s = r.lastSwitch(from)
	}
	s.At, s.ByAgent, s.Session = at, true, r.Host.Env.Session()
	r.record(s)
	home, err := r.orTrunk(s.Home)
	return at, home, err == nil && at != home
}

// cameFrom reads a reflog entry for the position before a checkout.
func (r Repo) cameFrom(entry, oldCommit string) (Position, bool) {
	match := regexp.MustCompile(`^checkout: moving from (\S+) to `).FindStringSubmatch(entry)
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
