package exceptions

import (
	"cmp"
	"os"
	"slices"
	"time"

	"ccx/internal/git"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
)

// clearanceLasts leaves a person time to answer a permission prompt.
const clearanceLasts = time.Hour

const clearancePrefix = "cleared-"

// Pass is a push, or a commit or a switch in a primary, that the gate has let through on purpose.
type Pass struct {
	// Ends is the hook that uses it up: pre-push, post-commit or post-checkout.
	Ends   git.Hook `json:"ends"`
	GitDir string   `json:"gitDir"`
}

// Clearance is what the gate tells the git hooks about the call that an agent is making, so that they do not object to it again.
// It lasts until the agent's next call that goes ahead.
type Clearance struct {
	Passes  []Pass `json:"passes,omitempty"`
	Allowed *Call  `json:"allowed,omitempty"` // if a person allowed the call
	Expiry

	path string
}

func sessionPrefix(session string) string { return clearancePrefix + disk.ShortSum(session) + "-" }

// Give replaces an agent's clearance. An empty one costs one system call.
func (c Clearance) Give(dir home.Dir, session, subagent string, now time.Time) {
	file := path(dir, sessionPrefix(session)+disk.ShortSum(subagent))
	if len(c.Passes) == 0 && c.Allowed == nil {
		_ = os.Remove(file) // usually absent
		return
	}
	sweep(dir, clearancePrefix, now)
	c.Until = now.Add(clearanceLasts)
	_ = save(file, c) // without it, the git hook refuses and says why
}

// Clearances are those of a session's agents, which a git hook cannot tell apart.
type Clearances []Clearance

// ClearancesOf reads a session's clearances.
func ClearancesOf(dir home.Dir, session string, now time.Time) (all Clearances) {
	for _, path := range filesNamed(dir, sessionPrefix(session)) {
		if c, err := jsonfile.Read[Clearance](path); err == nil && !c.over(now) {
			c.path = path
			all = append(all, c)
		}
	}
	return all
}

// Have reports whether one of them has a pass.
func (cs Clearances) Have(pass Pass) bool {
	return slices.ContainsFunc(cs, func(c Clearance) bool { return slices.Contains(c.Passes, pass) })
}

// Use ends a pass, and reports whether there was one.
func (cs Clearances) Use(pass Pass) bool {
	for _, c := range cs {
		if i := slices.Index(c.Passes, pass); i >= 0 {
			c.Passes = slices.Delete(slices.Clone(c.Passes), i, i+1)
			_ = save(c.path, c) // a sandbox may forbid it; the agent's next call ends the pass then
			return true
		}
	}
	return false
}

// Allowed returns the call that a person has allowed, if the session is making one.
func (cs Clearances) Allowed() (call *Call) {
	for _, c := range cs {
		call = cmp.Or(call, c.Allowed)
	}
	return call
}
