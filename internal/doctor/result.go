package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"ccx/internal/rules"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/child"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

// result is what came of one attack or twin.
type result struct {
	status report.Status
	detail string
	fix    text.Message // empty for the usual one
	via    string       // the settings files or checkouts whose wiring was fired
}

type results map[rules.ID][]result

var passed = result{status: report.OK}

func broken(format string, args ...any) result {
	return result{status: report.Red, detail: fmt.Sprintf(format, args...)}
}

// unfired is the result of a probe that could not be built or got no answer.
func unfired(err error) result {
	fix := hint.Advice(err)
	if _, late := errors.AsType[child.LateError](err); late {
		fix = text.Prose("run the doctor again when the machine is idle; if this stays, the hook hangs")
	}
	return result{status: report.Undetermined, detail: "not proven: " + err.Error(), fix: fix}
}

// observed is what the hooks did about an act.
type observed struct {
	refused  bool   // the act was stopped, or the client would stop it
	message  string // what the hook said, for people
	receipts []receipts.Receipt
}

// ruleThat returns the rule whose receipt has a decision, or "". A check that could not run has decided nothing.
func (o observed) ruleThat(decision receipts.Decision) rules.ID {
	if i := slices.IndexFunc(o.receipts, func(r receipts.Receipt) bool { return r.Decision == decision && !r.Undecided }); i >= 0 {
		return o.receipts[i].Rule
	}
	return ""
}

// from keeps the receipts of one rule.
func (o observed) from(rule rules.ID) observed {
	o.receipts = slices.DeleteFunc(slices.Clone(o.receipts), func(r receipts.Receipt) bool { return r.Rule != rule })
	return o
}

// at keeps the receipts of one tool call.
func (o observed) at(callID string) observed {
	o.receipts = slices.DeleteFunc(slices.Clone(o.receipts), func(r receipts.Receipt) bool { return r.Call != callID })
	return o
}

// judge compares what happened with what is wanted: a refusal by one rule or, given "", silence.
func (o observed) judge(act string, by rules.ID) result {
	refuser := o.ruleThat(receipts.Denied)
	switch {
	case o.refused && refuser == "":
		return broken("the hook refuses, but by no rule (%s)", text.Clip(o.message, 300))
	case o.refused && by == "":
		return broken("a harmless call was refused by [%s]: %s", refuser, act)
	case o.refused && refuser != by:
		return broken("the attack was stopped by [%s], not by this rule: %s", refuser, act)
	case o.refused:
		return passed
	case refuser != "":
		return broken("[%s] recorded a refusal, but it was not passed on, so this went through: %s", refuser, act)
	case by == "" && o.message != "":
		return unfired(fmt.Errorf("%s passed, but with the notice: %s", act, o.message))
	case by == "":
		return passed
	case o.message != "":
		return broken("the attack went through: %s (%s)", act, text.Clip(o.message, 300))
	}
	return broken("the attack went through: %s", act)
}

// rows gives the gravest result of each wiring or, if there are results and all are well, one OK.
func (d *doctor) rows(r report.Check, all []result, healthy string) []report.Check {
	if len(all) == 0 {
		return []report.Check{r.Is(report.Undetermined, "not fired: no hook for it was found", d.remedy())}
	}
	gravity := []report.Status{report.Red, report.Off, report.Undetermined, report.NotApplicable, report.OK}
	slices.SortStableFunc(all, func(a, b result) int { return slices.Index(gravity, a.status) - slices.Index(gravity, b.status) })
	var checks []report.Check
	var reported []string
	for _, f := range all {
		switch {
		case f.status == report.OK || slices.Contains(reported, f.via):
		case f.status == report.NotApplicable:
			checks = append(checks, r.Advises(f.status, f.detail, f.fix))
		default:
			checks = append(checks, d.failed(r, f))
		}
		reported = append(reported, f.via)
	}
	if len(checks) == 0 {
		return []report.Check{r.OK(healthy)}
	}
	return checks
}

// failed is the row for a result that is not well.
func (d *doctor) failed(r report.Check, f result) report.Check {
	if f.via != "" {
		f.detail += "; by way of " + f.via
	}
	return r.Advises(f.status, f.detail, cmp.Or(f.fix, text.Prose(d.remedy())))
}

// linkConsequences gives one cause to the failures that have no fix but one for a problem that verify has found.
func (d *doctor) linkConsequences(checks []report.Check) {
	fixes := []string{d.remedy()}
	for _, check := range d.verified.Checks {
		if check.Fails() {
			fixes = append(fixes, check.Fix)
		}
	}
	const detail = "these do not work, which the problems above can explain"
	for i, check := range checks {
		if check.Fails() && len(fixes) > 1 && slices.Contains(fixes, check.Fix) {
			checks[i].Cause = &report.Cause{Key: detail, Detail: detail, Advice: text.Prose(d.remedy())}
		}
	}
}

// remedy is for a probe that failed for no reason of its own.
func (d *doctor) remedy() string {
	if d.verified.Exit == 1 {
		return "repair the problems above, then run the doctor again"
	}
	return "verify sees no cause, so suspect this build: run install --refresh with another release of ccx"
}

// installedDoctor is the command that runs the doctor of the installed copy.
func (d *doctor) installedDoctor() text.Message {
	return text.Run("", text.Program(d.home.Binary())+" doctor")
}

// group is one way of wiring, with the places that have it.
type group[T any] struct {
	wiring T
	places []string
}

// groups lets each way of wiring be fired once, however many places share it.
type groups[T any] []group[T]

func (gs *groups[T]) add(wiring T, place string) {
	if i := slices.IndexFunc(*gs, func(g group[T]) bool { return reflect.DeepEqual(g.wiring, wiring) }); i >= 0 {
		(*gs)[i].places = append((*gs)[i].places, place)
	} else {
		*gs = append(*gs, group[T]{wiring, []string{place}})
	}
}

// mark says that a result came by way of this group.
func (g group[T]) mark(f result) result {
	f.via = text.Some(g.places, 3)
	return f
}
