package exceptions

import (
	"fmt"
	"slices"
	"time"

	"ccx/internal/policy"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
)

// AllowanceLasts is how long an allowed call has to come again.
const AllowanceLasts = 10 * time.Minute

const allowancePrefix = "allowed-"

// Digest identifies a call without revealing it.
type Digest string

// DigestOf works out the digest of the parts that make a call what it is.
func DigestOf(parts ...string) Digest { return Digest(disk.Sum(fmt.Appendf(nil, "%q", parts))) }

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

// Refusal is the last refusal by any hook.
type Refusal struct {
	Call
	Time time.Time `json:"time"`
	// Final says that nobody can allow the call.
	Final bool `json:"final,omitempty"`
	// Within is the tool call that ran the git command, if a person had allowed that. It must be allowed again too.
	Within *Call `json:"within,omitempty"`
}

// Record makes this the last refusal. A failure must not change a verdict, so it is not reported.
func (r Refusal) Record(dir home.Dir) { _ = save(path(dir, "refused"), r) }

// LastRefusal returns what Record saved last.
func LastRefusal(dir home.Dir) (r Refusal, found bool) {
	r, err := jsonfile.Read[Refusal](path(dir, "refused"))
	return r, err == nil && len(r.Objections) > 0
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
