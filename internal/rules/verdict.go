package rules

import (
	"fmt"
	"strconv"
	"strings"

	"ccx/internal/store/exceptions"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
)

// Verdict is what a rule has decided. A rule that has nothing to say or do returns none.
type Verdict struct {
	Rule ID
	// Decision is a refusal unless the rule sets another. An Allowed verdict says nothing, and has only Steps or a Caveat.
	Decision receipts.Decision

	Why      string         // what would have happened
	Details  []string       // each gets a line, as far as there is room
	Quote    string         // someone else's text
	Output   string         // of one of a project's hooks. Lines leaves it out
	Next     string         // what to do instead
	Commands []text.Command // they run as printed
	Caveat   string         // what a git check could not look at
	ToUser   bool           // the user should see it too
	Routine  bool           // a notice that only informs

	// For the receipt:
	Effect string // in ccx's own words, such as "git stash"
	Target string
	Reason string
	// Undecided marks a refusal by a check that could not run.
	Undecided bool

	// Steps are the changes that the verdict needs. A rule never makes them itself.
	Steps []Step

	// The rest is set after the rule has answered. Only watch sets commonDir itself: see Session.Hear.

	// Standing is the mode that has let the action through, or has left it to the user.
	Standing Standing
	Silent   bool              // it only leaves a receipt
	Passes   []exceptions.Pass // for the git hooks that the action will reach
	// Failure says why a git check could not decide.
	Failure   error
	commonDir string
	wayRound  string
}

// Refuses reports whether the verdict stops the action.
func (v Verdict) Refuses() bool { return v.Decision == receipts.Denied }

// Final reports whether a refusal is one that nobody can allow.
func (v Verdict) Final() bool { return v.Rule == SelfProtect || v.Failure != nil }

// Objection is a refusal as `ccx allow` shows it.
func (v Verdict) Objection() exceptions.Objection {
	return exceptions.Objection{Rule: v.Rule, Why: line(v.Why)}
}

// Allowable adds to a refusal that a person can let the action through.
func (v Verdict) Allowable(id exceptions.RefusalID, byAgent bool) Verdict {
	if v.Refuses() && !v.Final() {
		v.wayRound = " " + HowToAllow(id, byAgent)
	}
	return v
}

// HowToAllow tells an agent or a person how one refusal can be overridden.
func HowToAllow(id exceptions.RefusalID, toAgent bool) string {
	if toAgent {
		return fmt.Sprintf("Only the user can override this, with ccx allow %s.", id)
	}
	return fmt.Sprintf("To let it through once, run ccx allow %s.", id)
}

// Question is what the user is asked about a verdict that leaves the action to them.
func (v Verdict) Question() string {
	return fmt.Sprintf("ccx [%s]: %s You decide, because %s.", v.Rule, line(v.Why), v.Standing.Cause())
}

// line keeps any text to one line of a message.
func line(s string) string {
	const longest = 600
	return text.Clip(text.Line(s), longest)
}

// Unchecked is the verdict on a call that goes ahead though it could not be judged. rule is "" if no rule got to see it.
func Unchecked(rule ID, target string, cause error) Verdict {
	v := Verdict{Rule: rule, Decision: receipts.Unchecked, Target: target, Reason: cause.Error()}
	v.Why = "ccx let this call through, but it was not checked: " + withHint(cause)
	v.Next = "Make sure that it changes neither a primary checkout nor the guards."
	if r, _ := Find(rule); r.forPeers {
		v.Next = "Make sure that it spoils no other session's work."
	}
	return v
}

// Unseen is the same for an event that is no call.
func Unseen(cause error) Verdict {
	why := "ccx could not look at this session's repository: " + withHint(cause)
	return Verdict{Decision: receipts.Unchecked, Reason: cause.Error(), Why: why}
}

func withHint(err error) string {
	if next := hint.Of(err); next != "" {
		return fmt.Sprintf("%v (%s)", err, next)
	}
	return err.Error()
}

func (v Verdict) verb() string {
	switch {
	case v.Routine:
		return "reports"
	case v.Decision == receipts.Asked:
		return "asked the user about"
	case v.Decision == receipts.Noticed:
		return "noticed"
	case v.Decision == receipts.Repaired:
		return "repaired"
	case v.Decision == receipts.Delivered:
		return "delivered"
	}
	return "refused"
}

// Text is Lines as one string.
func (v Verdict) Text(by host.Identity, dialect text.Dialect) string {
	return v.Lines(by, dialect).String()
}

// Headline is the first line of a verdict.
func (v Verdict) Headline() text.Message {
	subject := ""
	switch {
	case v.isWarning() && v.Standing != Standing{}:
		return text.Prose(fmt.Sprintf("ccx: WARNING [%s]: %s It goes ahead, because %s.", v.Rule, line(v.Why), v.Standing.Cause()))
	case v.isWarning():
		return text.Prose(fmt.Sprintf("ccx: WARNING [%s]: %s", v.Rule, line(v.Why)))
	case v.Rule != "":
		subject = " this [" + string(v.Rule) + "]"
	}
	return text.Prose(fmt.Sprintf("ccx %s%s: %s%s", v.verb(), subject, line(v.Why), v.wayRound))
}

func (v Verdict) isWarning() bool {
	return v.Decision == receipts.Escaped || v.Decision == receipts.Warned
}

// Lines is the verdict as an agent or a person reads it, signed by the copy of ccx
// that decided. Only commands are indented, and no path or name can add a line.
func (v Verdict) Lines(by host.Identity, dialect text.Dialect) text.Messages {
	const mostDetails = 8
	switch {
	case v.Decision == receipts.Unchecked:
		return text.Paragraph(strings.TrimSpace(line(v.Why) + ". " + v.Next))
	case v.isWarning():
		return text.Messages{v.Headline()}
	case v.Decision == receipts.Asked:
		v.Next = "If they decline: " + v.Next
	}
	lines := []string{v.Headline().String()}
	for _, detail := range v.Details[:min(mostDetails, len(v.Details))] {
		lines = append(lines, "- "+line(detail))
	}
	if len(v.Details) > mostDetails {
		lines = append(lines, fmt.Sprintf("- and %d more", len(v.Details)-mostDetails))
	}
	if v.Quote != "" {
		quote := strings.ReplaceAll(strconv.Quote(v.Quote), "</", `<\/`) // it closes no tag that the client puts round it
		lines = append(lines, "> "+quote)
	}
	all := text.Paragraph(strings.Join(append(lines, line(v.Next)), "\n"))
	for _, command := range v.Commands {
		all = append(all, text.Run("    ", command.In(dialect)))
	}
	return append(all, text.Prose(fmt.Sprintf("(%s)", by)))
}
