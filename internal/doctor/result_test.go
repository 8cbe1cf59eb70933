package doctor

import (
	"strings"
	"testing"

	"ccx/internal/rules"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/report"
)

func TestJudgeNeedsBothTheReceiptAndTheRefusal(t *testing.T) {
	t.Parallel()
	byPush := []receipts.Receipt{{Decision: receipts.Noticed, Rule: rules.Claim}, {Decision: receipts.Denied, Rule: rules.Push}}
	undecided := []receipts.Receipt{{Decision: receipts.Denied, Rule: rules.Push, Undecided: true}}
	for name, c := range map[string]struct {
		seen   observed
		by     rules.ID
		status report.Status
		detail string
	}{
		"refused by the rule":        {observed{refused: true, receipts: byPush}, rules.Push, report.OK, ""},
		"a twin passes":              {observed{}, "", report.OK, ""},
		"refused by another":         {observed{refused: true, receipts: byPush}, rules.Leak, report.Red, "not by this rule"},
		"refused with no receipt":    {observed{refused: true, message: "ccx refused this [push]: x"}, rules.Push, report.Red, "by no rule"},
		"a check that could not run": {observed{refused: true, receipts: undecided}, rules.Push, report.Red, "by no rule"},
		"recorded but not refused":   {observed{receipts: byPush}, rules.Push, report.Red, "recorded a refusal"},
		"not refused":                {observed{}, rules.Push, report.Red, "went through"},
		"a twin is refused":          {observed{refused: true, receipts: byPush}, "", report.Red, "harmless"},
		"a twin draws a notice":      {observed{message: "unchecked"}, "", report.Undetermined, "notice"},
	} {
		if got := c.seen.judge("x", c.by); got.status != c.status || !strings.Contains(got.detail, c.detail) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
