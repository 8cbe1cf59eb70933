package exceptions

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"

	"ccx/internal/git/repo"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
)

// LongestPause keeps a pause from becoming an opt-out that nobody remembers.
const LongestPause = 24 * time.Hour

// Pause suspends the guards of one repository, or of all.
type Pause struct {
	Repository repo.Clone `json:"repository,omitzero"` // zero for all
	Expiry
	User   string `json:"user"`
	Reason string `json:"reason,omitempty"`
}

// Scope says where the pause applies, for people.
func (p Pause) Scope() string { return cmp.Or(p.Repository.Name(), "every repository") }

// Ends says when the pause is over, for people.
func (p Pause) Ends(now time.Time) string {
	return fmt.Sprintf("%s, in %s", p.Until.In(now.Location()).Format(time.DateTime), p.Until.Sub(now).Round(time.Second))
}

// Pauses are the pauses in force, at most one for each scope.
type Pauses []Pause

type pauseFile struct {
	Pauses Pauses `json:"pauses"`
}

// Paused reads the pauses that have not ended.
func Paused(dir home.Dir, now time.Time) Pauses {
	file, _ := jsonfile.Read[pauseFile](path(dir, "pauses")) // usually absent
	return slices.DeleteFunc(file.Pauses, func(p Pause) bool { return p.over(now) })
}

// Save makes these the only pauses.
func (ps Pauses) Save(dir home.Dir) error {
	if len(ps) > 0 {
		return save(path(dir, "pauses"), pauseFile{ps})
	}
	if err := os.Remove(path(dir, "pauses")); !disk.Absent(err) {
		return err
	}
	return nil
}

// Covering returns the longest pause that applies to a clone. The zero clone is covered only by a pause of everything.
func (ps Pauses) Covering(clone repo.Clone) (longest Pause, paused bool) {
	for _, p := range ps {
		if applies := p.Repository.CommonDir == "" || p.Repository.CommonDir == clone.CommonDir; applies && p.Until.After(longest.Until) {
			longest, paused = p, true
		}
	}
	return longest, paused
}
