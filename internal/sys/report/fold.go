package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccx/internal/sys/text"
)

// Fold joins the subjects of rows that are otherwise the same, among those that may be folded.
func Fold(checks []Check, may func(Check) bool) []Check {
	var folded []Check
	for _, check := range checks {
		alike := func(c Check) bool { return may(c) && may(check) && c.Detail == check.Detail && c.Fix == check.Fix }
		if i := slices.IndexFunc(folded, alike); i >= 0 {
			folded[i].Subject += ", " + check.Subject
		} else {
			folded = append(folded, check)
		}
	}
	return folded
}

// ByCause keeps one row for each cause. Rows have the same cause if they say so, or if they differ only in their subject.
func ByCause(checks []Check) (rows []Check) {
	type key struct {
		status      Status
		detail, fix string
	}
	var groups [][]Check
	places := map[key]int{}
	for _, check := range checks {
		k := key{check.Status, check.Detail, check.Fix}
		if check.Cause != nil {
			k = key{detail: check.Cause.Key}
		}
		if _, seen := places[k]; !seen {
			places[k], groups = len(groups), append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], check)
	}
	for _, group := range groups {
		rows = append(rows, merge(group))
	}
	return rows
}

func merge(group []Check) Check {
	gravity := []Status{Red, Off, Undetermined}
	row := slices.MinFunc(group, func(a, b Check) int { return slices.Index(gravity, a.Status) - slices.Index(gravity, b.Status) })
	if len(group) == 1 {
		return row
	}
	var subjects, lost []string
	for _, check := range group {
		if subjects = appendNew(subjects, check.Subject); check.Cause != nil {
			lost = appendNew(lost, check.Cause.Lost...)
		}
	}
	const longest = 240
	if row.Subject = text.List(subjects); len(row.Subject) > longest || len(subjects) > 2 && strings.ContainsAny(subjects[0], `/\`) {
		row.Subject = fmt.Sprintf("%s and %d more", subjects[0], len(subjects)-1)
	}
	if row.Cause != nil {
		row.Line = ""
		row = row.Advises(row.Status, Unwired(text.List(lost), row.Cause.Detail), cmp.Or(row.Cause.Advice, row.Advice))
	}
	return row
}

// Unwired is the detail of a row about a cause that keeps some rules from being enforced.
func Unwired(rules, cause string) string {
	if rules == "" {
		return cause
	}
	return "UNWIRED " + rules + ": " + cause
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
