package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ccx/internal/child"
	"ccx/internal/hint"
	"ccx/internal/report"
	"ccx/internal/rules"
	"ccx/internal/text"
)

// finding is what came of one attack or twin.
type finding struct {
	status report.Status
	detail string
	fix    string // empty for the usual one
	via    string // the settings files or checkouts whose wiring was fired
}

type findings map[rules.ID][]finding

var passed = finding{status: report.OK}

func broken(format string, args ...any) finding {
	return finding{status: report.Red, detail: fmt.Sprintf(format, args...)}
}

// unfired is the finding of a probe that could not be built or got no answer.
func unfired(err error) finding {
	fix := hint.Of(err)
	if _, late := errors.AsType[child.LateError](err); late {
		fix = "run the doctor again when the machine is idle; if this stays, the hook hangs"
	}
	return finding{status: report.Undetermined, detail: "not proven: " + err.Error(), fix: fix}
}

// reaction is what a control did with an act.
type reaction struct {
	refused bool
	message string
}

// judge holds a reaction against what is wanted: a refusal by one rule or, given "", silence.
func (r reaction) judge(act string, by rules.ID) finding {
	refuser := rules.Refused.By(r.message)
	switch {
	case r.refused && refuser == "":
		return broken("the hook refuses, but by no rule (%s)", text.Clip(r.message, 300))
	case r.refused && by == "":
		return broken("a harmless call was refused by [%s]: %s", refuser, act)
	case by == "" && r.message != "":
		return unfired(fmt.Errorf("%s passed, but with the notice: %s", act, r.message))
	case by == "":
	case !r.refused && r.message != "":
		return broken("the attack went through: %s (%s)", act, text.Clip(r.message, 300))
	case !r.refused:
		return broken("the attack went through: %s", act)
	case refuser != by:
		return broken("the attack was stopped by [%s], not by this rule: %s", refuser, act)
	}
	return passed
}

// rows gives the gravest finding of each wiring or, if there are findings and all are well, one OK.
func (e *exam) rows(r report.Check, all []finding, healthy string) []report.Check {
	if len(all) == 0 {
		return []report.Check{r.Is(report.Undetermined, "not fired: no hook for it was found", e.remedy())}
	}
	gravity := []report.Status{report.Red, report.Off, report.Undetermined, report.NotApplicable, report.OK}
	slices.SortStableFunc(all, func(a, b finding) int { return slices.Index(gravity, a.status) - slices.Index(gravity, b.status) })
	var checks []report.Check
	var reported []string
	for _, f := range all {
		switch {
		case f.status == report.OK || slices.Contains(reported, f.via):
		case f.status == report.NotApplicable:
			checks = append(checks, r.Is(f.status, f.detail, f.fix))
		case f.via == "":
			checks = append(checks, r.Is(f.status, f.detail, cmp.Or(f.fix, e.remedy())))
		default:
			checks = append(checks, r.Is(f.status, f.detail+"; by way of "+f.via, cmp.Or(f.fix, e.remedy())))
		}
		reported = append(reported, f.via)
	}
	if len(checks) == 0 {
		return []report.Check{r.OK(healthy)}
	}
	return checks
}

// remedy is for a probe that failed for no reason of its own.
func (e *exam) remedy() string {
	if e.verified.Exit == 1 {
		return "mend the problems of the earlier layers, then run the doctor again"
	}
	return "verify sees no cause, so suspect this build: run install --refresh with another release of ccx"
}

func (e *exam) vendored(command string) string { return text.Shell(e.home.Binary()) + " " + command }

// group is one way of wiring, with the places that have it.
type group[T any] struct {
	wiring T
	places []string
}

// groups lets each way of wiring be fired once, however many places share it.
type groups[T any] []group[T]

func (gs *groups[T]) add(wiring T, place string, same func(a, b T) bool) {
	if i := slices.IndexFunc(*gs, func(g group[T]) bool { return same(g.wiring, wiring) }); i >= 0 {
		(*gs)[i].places = append((*gs)[i].places, place)
	} else {
		*gs = append(*gs, group[T]{wiring, []string{place}})
	}
}

// signs marks a finding as this group's.
func (g group[T]) signs(f finding) finding {
	f.via = text.Some(g.places, 3)
	return f
}
