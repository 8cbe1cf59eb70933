package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/urfave/cli/v2"

	"ccx/internal/agent"
	"ccx/internal/cli/usage"
	"ccx/internal/store/home"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
)

func (a app) logCommand() *cli.Command {
	return &cli.Command{
		Name:      "log",
		Usage:     "list what the hooks refused, could not check or repaired",
		UsageText: "ccx log --since 7d --stats",
		Flags: []cli.Flag{
			usage.Value("since", "go back only to `WHEN`: an age (90m, 12h, 7d, 2w), a date or a timestamp"),
			usage.List("rule", "list only `RULE` (can be repeated)"),
			usage.List("decision", "list only `DECISION`: "+text.List(receipts.Decisions)),
			usage.Switch("stats", "count by day and rule"),
			jsonFlag(),
		},
		Action: a.log,
	}
}

func (a app) log(c *cli.Context) error {
	filter, err := a.logFilter(c)
	if err != nil {
		return err
	}
	dir, err := home.Find(a.Host)
	if err != nil {
		return err
	}
	log, unread := receipts.Read(dir, filter)
	switch zone := a.Now().Location(); {
	case c.Bool("json") && c.Bool("stats"):
		printJSON(a, struct {
			versioned
			Stats   []receipts.Tally `json:"stats"`
			Damaged int              `json:"damaged"`
		}{v1, log.Stats(zone), log.Damaged})
	case c.Bool("json"):
		printJSON(a, struct {
			versioned
			Receipts []receipts.Receipt `json:"receipts"`
			Damaged  int                `json:"damaged"`
		}{v1, log.Receipts, log.Damaged})
	case len(log.Receipts) == 0:
		a.say("No receipts.")
	case c.Bool("stats"):
		a.printStats(log.Stats(zone))
	default:
		a.printReceipts(log.Receipts, zone)
	}
	if log.Damaged > 0 {
		a.Tell("ccx: skipped " + text.Count(log.Damaged, "damaged line", "damaged lines") + " in the log")
	}
	if unread != nil {
		return hint.With(unread, "make it a readable file, or move it away so that a new log can start")
	}
	return nil
}

func (a app) logFilter(c *cli.Context) (filter receipts.Filter, err error) {
	if filter.Rules, err = choices(c, "rule", "rule", a.ruleNames()); err != nil {
		return filter, err
	}
	if filter.Decisions, err = choices(c, "decision", "decision", receipts.Decisions); err != nil {
		return filter, err
	}
	if !c.IsSet("since") {
		return filter, nil
	}
	if filter.Since, err = parseSince(c.String("since"), a.Now()); err != nil {
		return filter, usage.Misuse(c, err)
	}
	return filter, nil
}

func parseSince(when string, now time.Time) (time.Time, error) {
	layouts := []string{time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04", "2006-01-02T15:04"}
	for _, layout := range layouts {
		if since, err := time.ParseInLocation(layout, when, now.Location()); err == nil {
			return since, nil
		}
	}
	if age, ok := text.ParseAge(when); ok {
		return now.Add(-age), nil
	}
	return time.Time{}, fmt.Errorf("--since %q is neither an age such as 12h or 7d nor a date such as %s", when, now.Format(time.DateOnly))
}

func (a app) printReceipts(list []receipts.Receipt, zone *time.Location) {
	rows := [][]string{{"TIME", "DECISION", "RULE", "AT", "SESSION", "TARGET"}}
	for _, r := range list {
		target := cmp.Or(r.Target, r.Cwd)
		if what := cmp.Or(r.Reason, r.Effect); what != "" && what != r.Tool {
			target += " (" + what + ")"
		}
		at := cmp.Or(string(r.GitHook), r.Event, r.Tool)
		rows = append(rows, []string{
			r.Time.In(zone).Format(time.DateTime), string(r.Decision), string(r.Rule), at, agent.ShortID(r.Session, 8), target,
		})
	}
	a.table(rows)
}

func (a app) printStats(tallies []receipts.Tally) {
	rows := [][]string{{"DAY", "RULE", "DENY", "UNCHECKED", "ESCAPE", "NOTICE", "REPAIR", "DELIVER", "ASK", "WARN"}}
	for _, t := range tallies {
		row := []string{t.Day, string(t.Rule)}
		for _, n := range []int{t.Denied, t.Unchecked, t.Escaped, t.Noticed, t.Repaired, t.Delivered, t.Asked, t.Warned} {
			row = append(row, strconv.Itoa(n))
		}
		rows = append(rows, row)
	}
	// The last two columns are of use only to those who have given a rule a mode.
	if !slices.ContainsFunc(tallies, func(t receipts.Tally) bool { return t.Asked+t.Warned > 0 }) {
		for i, row := range rows {
			rows[i] = row[:len(row)-2]
		}
	}
	a.table(rows)
}
