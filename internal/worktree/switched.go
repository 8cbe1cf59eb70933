package worktree

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"ccx/internal/git"
	"ccx/internal/store/marks"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
)

// Position is what a checkout has checked out: a branch or, when detached, a commit.
type Position struct {
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
}

func (p Position) String() string {
	return cmp.Or(p.Branch, fmt.Sprintf("the detached commit %.12s", p.Commit))
}

// lastSwitch is the record of the primary's last switch.
type lastSwitch struct {
	Schema  int       `json:"schema"`
	At      Position  `json:"at"`
	ByAgent bool      `json:"byAgent"`
	Session string    `json:"session,omitempty"`
	Time    time.Time `json:"time"`
	Digest  string    `json:"trail,omitempty"` // the reflogDigest at that time
	// Expected is where a person last put the primary, and Earlier is the branch that they had it on before that.
	// An empty value means the trunk.
	Expected Position `json:"home"`
	Earlier  string   `json:"earlier,omitempty"`
}

// byPerson is the record once a person has put the primary somewhere.
func (s lastSwitch) byPerson(at Position) lastSwitch {
	if s.Expected.Branch != "" && s.Expected != at {
		s.Earlier = s.Expected.Branch
	}
	s.At, s.Expected, s.ByAgent, s.Session = at, at, false, ""
	return s
}

func (r Repo) position() Position {
	if branch := r.Branch(r.Main()); branch != "" {
		return Position{Branch: branch}
	}
	return Position{Commit: r.at(r.Main()).Commit("HEAD")}
}

// lastSwitchTo returns how the primary came to a position. A move that no hook saw may be a person's, so it counts as one.
func (r Repo) lastSwitchTo(at Position) lastSwitch { return r.switchBefore(0, at) }

// reflogDigest is a hash of the latest switches in the reflog, skipping its newest entries. It changes with any switch that no hook saw.
func (r Repo) reflogDigest(at Position, skip int) string {
	const mostEntries, mostMoves = 2000, 5
	entries := strings.Split(r.reflog(mostEntries, "%gd %H %gs"), "\n")
	var moves []string
	for _, entry := range entries[min(skip, len(entries)):] {
		rebasedElsewhere := strings.Contains(entry, ": returning to ") && !strings.HasSuffix(entry, " "+branchRef(at.Branch))
		if rebasedElsewhere || strings.Contains(entry, " checkout: moving ") {
			moves = append(moves, entry)
		}
	}
	return disk.Sum([]byte(strings.Join(moves[:min(mostMoves, len(moves))], "\n")))[:16]
}

// reflog has the primary's latest entries, newest first. A clone may keep none.
func (r Repo) reflog(count int, format string) string {
	out, _ := r.at(r.Main()).Within(hookTimeout).Output(
		"log", "--walk-reflogs", fmt.Sprint("--max-count=", count), "--no-show-signature", "--date=unix", "--format="+format, "HEAD", "--")
	return out
}

// switchBefore is lastSwitchTo as it was some entries of the reflog ago.
func (r Repo) switchBefore(later int, at Position) lastSwitch {
	s := r.recordedSwitch()
	stillAgents := s.ByAgent && s.At.Branch == at.Branch && s.Digest == r.reflogDigest(at, later) &&
		(at.Branch != "" || r.git().IsAncestor(s.At.Commit, at.Commit))
	if !stillAgents {
		return s.byPerson(at)
	}
	s.At = at // which commits on a detached HEAD may have moved on
	return s
}

// recordedSwitch is zero before the first switch.
func (r Repo) recordedSwitch() (s lastSwitch) {
	if jsonfile.Unmarshal(r.switchMark().Read(), &s) != nil || s.Schema > schema {
		return lastSwitch{}
	}
	return s
}

func (r Repo) recordSwitch(s lastSwitch) {
	s.Schema, s.Time, s.Digest = schema, r.Host.Now().UTC(), ""
	if s.ByAgent {
		s.Digest = r.reflogDigest(s.At, 0)
	}
	r.switchMark().Write(jsonfile.Marshal(s, ""))
}

// recordSwitchIfInstalled leaves no mark behind where nothing is installed.
func (r Repo) recordSwitchIfInstalled(s lastSwitch) {
	if disk.Exists(r.Home.Guards()) || disk.IsDir(r.Marks.Marks()) {
		r.recordSwitch(s)
	}
}

func (r Repo) switchMark() marks.Mark { return marks.Switched(r.Marks, r.CommonDir) }

// NoteSwitch records who has just run a checkout in the primary, which went from one commit to another.
// If an agent has thereby taken it off its expected branch, it returns where it is and where it belongs.
func (r Repo) NoteSwitch(oldCommit, newCommit string) (at, expected Position, astray bool) {
	at = r.position()
	entry, earlier, _ := strings.Cut(r.reflog(2, "%H %gs"), "\n")
	if r.rebasing(at, entry) {
		return at, at, false // a rebase ends on a branch by itself, and no hook tells of that
	}
	// Git runs the hook for a checkout that does nothing too, and the reflog then tells of an earlier one.
	from, known := cameFrom(entry, oldCommit)
	known = known && (earlier == "" || strings.HasPrefix(earlier, oldCommit)) && r.headIsFresh()
	s := r.recordedSwitch()
	stayed := oldCommit == newCommit && (!known || from == at || s.At == at)
	if known && !stayed {
		s = r.switchBefore(1, from)
	}
	switch {
	case !r.caller().IsAgent:
		r.recordSwitch(s.byPerson(at))
	case !stayed:
		s.At, s.ByAgent, s.Session = at, true, r.caller().Session
		r.recordSwitch(s)
		expected, err := r.orTrunk(s.Expected)
		return at, expected, err == nil && at != expected
	case s.ByAgent && known && from == at && s.Digest == r.reflogDigest(at, 1):
		r.recordSwitch(s) // it is still the agent's, though the reflog has grown
	}
	return at, at, false
}

// rebasing reports whether a checkout is a step of a rebase: one that is in progress, or only starting.
func (r Repo) rebasing(at Position, entry string) bool {
	if r.at(r.Main()).Within(hookTimeout).Operation(r.CommonDir) == git.Rebase {
		return true
	}
	action := r.Host.Env.Get("GIT_REFLOG_ACTION")
	starting := strings.HasPrefix(action, "pull") || strings.HasPrefix(action, "rebase") ||
		regexp.MustCompile(`^\w+ [^:]* \(start\): `).MatchString(entry)
	return at.Branch == "" && starting
}

// headIsFresh reports whether the primary's HEAD was written lately, and since ccx was installed.
func (r Repo) headIsFresh() bool {
	written := disk.Modified(filepath.Join(r.CommonDir, "HEAD"), filepath.Join(r.CommonDir, "reftable"))
	return r.Host.Now().Sub(written) < time.Hour && !written.Before(disk.Modified(r.Home.Guards()))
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
	if p.Branch != "" && r.hasBranch(p.Branch) || p.Commit != "" && r.git().Commit(p.Commit) != "" {
		return p, nil
	}
	t, err := r.trunk()
	return Position{Branch: t.branch}, err
}
