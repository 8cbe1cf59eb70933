package exceptions

import (
	"fmt"
	"os"
	"slices"
	"time"

	"ccx/internal/policy"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
)

// AllowanceLasts is how long an allowed call has to come again.
const AllowanceLasts = 10 * time.Minute

// RefusalsKept is how many of the latest refusals can still be allowed.
const RefusalsKept = 50

const (
	allowancePrefix = "allowed-"
	refusalPrefix   = "refused-"
)

// Digest identifies a call without revealing it.
type Digest string

// DigestOf works out the digest of the parts that make a call what it is.
func DigestOf(parts ...string) Digest { return Digest(disk.Sum(fmt.Appendf(nil, "%q", parts))) }

// RefusalID is the short name by which a person picks one refusal out of those of several sessions.
type RefusalID string

// ID is the name that a refusal of the call has.
func (d Digest) ID() RefusalID { return RefusalID(fmt.Sprintf("%.6s", d)) }

// Objection is one rule's reason to refuse a call.
type Objection struct {
	Rule policy.RuleID `json:"rule"`
	Why  string        `json:"why"`
}

// Call is a tool call or a git command that has been refused. Like a receipt, it holds no command and no file's content.
type Call struct {
	Digest     Digest      `json:"digest"`
	Tool       string      `json:"tool"`
	Cwd        string      `json:"cwd"`
	Session    string      `json:"session,omitempty"`
	Objections []Objection `json:"objections"`
}

// Rules lists the rules that refused the call.
func (c Call) Rules() (ids []policy.RuleID) {
	for _, o := range c.Objections {
		if !slices.Contains(ids, o.Rule) {
			ids = append(ids, o.Rule)
		}
	}
	return ids
}

// Refusal is a refusal by any hook.
type Refusal struct {
	Call
	Time time.Time `json:"time"`
	// Final says that nobody can allow the call.
	Final bool `json:"final,omitempty"`
	// Within is the tool call that ran the git command, if a person had allowed that. It must be allowed again too.
	Within *Call `json:"within,omitempty"`
}

// Record keeps the refusal, and drops the oldest. A failure must not change a verdict, so it is not reported.
func (r Refusal) Record(dir home.Dir) {
	if paths := filesNamed(dir, refusalPrefix); len(paths) >= RefusalsKept {
		written := map[string]time.Time{}
		for _, path := range paths {
			written[path] = disk.Modified(path)
		}
		slices.SortFunc(paths, func(a, b string) int { return written[b].Compare(written[a]) })
		for _, path := range paths[RefusalsKept-1:] {
			_ = os.Remove(path)
		}
	}
	_ = save(path(dir, refusalPrefix+string(r.Digest.ID())), r)
}

// FindRefusal returns the refusal with an id or, given "", the latest.
func FindRefusal(dir home.Dir, id RefusalID) (latest Refusal, found bool) {
	for _, path := range filesNamed(dir, refusalPrefix) {
		r, err := jsonfile.Read[Refusal](path)
		if err == nil && len(r.Objections) > 0 && (id == "" || id == r.Digest.ID()) && !r.Time.Before(latest.Time) {
			latest, found = r, true
		}
	}
	return latest, found
}

// Allowance lets one call past the rules that refused it, once.
type Allowance struct {
	Call
	Expiry
}

func allowancePath(dir home.Dir, d Digest) string {
	return path(dir, allowancePrefix+disk.ShortSum(string(d)))
}

// Allow lets the refused call through if it comes again soon.
func (r Refusal) Allow(dir home.Dir, now time.Time) (err error) {
	sweep(dir, allowancePrefix, now)
	for _, call := range []*Call{r.Within, &r.Call} {
		if call != nil && err == nil {
			err = save(allowancePath(dir, call.Digest), Allowance{*call, Expiry{now.Add(AllowanceLasts)}})
		}
	}
	return err
}

// AllowanceFor returns the allowance that waits for a call, without using it.
func AllowanceFor(dir home.Dir, d Digest, now time.Time) (a Allowance, found bool) {
	a, err := jsonfile.Read[Allowance](allowancePath(dir, d))
	return a, err == nil && a.Digest == d && !a.over(now)
}

// Use ends the allowance. Of the hooks that try at the same time, it reports true to one.
func (a Allowance) Use(dir home.Dir) bool { return disk.Take(allowancePath(dir, a.Digest)) }

// Allowances lists those that are waiting.
func Allowances(dir home.Dir, now time.Time) (waiting []Allowance) {
	for _, path := range filesNamed(dir, allowancePrefix) {
		if a, err := jsonfile.Read[Allowance](path); err == nil && !a.over(now) {
			waiting = append(waiting, a)
		}
	}
	return waiting
}
