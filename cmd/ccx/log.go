package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"text/tabwriter"
	"time"

	"github.com/urfave/cli/v2"

	"ccx/internal/hint"
	"ccx/internal/home"
	"ccx/internal/receipts"
	"ccx/internal/rules"
	"ccx/internal/text"
)

func (a app) logCommand() *cli.Command {
	return &cli.Command{
		Name:        "log",
		Usage:       "list what the hooks refused, could not check, let through or repaired",
		Description: "Example: ccx log --since 7d --stats",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "since", Usage: "go back only to `WHEN`: an age (90m, 12h, 7d, 2w), a date or a timestamp"},
			listFlag("rule", "list only the rule `ID`"),
			listFlag("decision", "list only the `KIND`: "+text.List(receipts.Decisions)),
			switchFlag("stats", "count by day and rule"),
			jsonFlag(),
		},
		Action: a.log,
	}
}

func (a app) log(c *cli.Context) error {
	filter, err := a.logFilter(c)
	if err != nil {
		return misuse(c, err)
	}
	dir, err := home.Find(a.Host)
	if err != nil {
		return err
	}
	log, unread := receipts.Read(dir, filter)
	switch zone := a.Now().Location(); {
	case c.Bool("json") && c.Bool("stats"):
		printJSON(a, struct {
			Schema  int              `json:"schema"`
			Stats   []receipts.Tally `json:"stats"`
			Damaged int              `json:"damaged"`
		}{1, log.Stats(zone), log.Damaged})
	case c.Bool("json"):
		printJSON(a, struct {
			Schema   int                `json:"schema"`
			Receipts []receipts.Receipt `json:"receipts"`
			Damaged  int                `json:"damaged"`
		}{1, log.Receipts, log.Damaged})
	case len(log.Receipts) == 0:
		a.say("No receipts.")
	case c.Bool("stats"):
		a.printStats(log.Stats(zone))
	default:
		a.printReceipts(log.Receipts, zone)
	}
	if log.Damaged > 0 {
		fmt.Fprintf(a.Stderr, "ccx: skipped %s in the log\n", text.Count(log.Damaged, "damaged line", "damaged lines"))
	}
	if unread != nil {
		return hint.With(unread, "make it a readable file, or move it away so that a new log can start")
	}
	return nil
}

func (a app) logFilter(c *cli.Context) (filter receipts.Filter, err error) {
	for _, name := range c.StringSlice("rule") {
		if _, known := rules.Find(rules.ID(name)); !known {
			return filter, fmt.Errorf("unknown rule %q; the nearest is %q", name, text.Nearest(name, rules.Table.IDs()))
		}
		filter.Rules = append(filter.Rules, rules.ID(name))
	}
	for _, name := range c.StringSlice("decision") {
		if !slices.Contains(receipts.Decisions, receipts.Decision(name)) {
			return filter, fmt.Errorf("--decision must be one of %s", text.List(receipts.Decisions))
		}
		filter.Decisions = append(filter.Decisions, receipts.Decision(name))
	}
	if c.IsSet("since") {
		filter.Since, err = parseSince(c.String("since"), a.Now())
	}
	return filter, err
}

func parseSince(when string, now time.Time) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04", "2006-01-02T15:04"} {
		if since, err := time.ParseInLocation(layout, when, now.Location()); err == nil {
			return since, nil
		}
	}
	// Go's durations stop at hours.
	inHours := regexp.MustCompile(`[\d.]+[dw]`).ReplaceAllStringFunc(when, func(part string) string {
		n, err := strconv.ParseFloat(part[:len(part)-1], 64)
		if err != nil {
			return part
		}
		return fmt.Sprintf("%fh", n*map[byte]float64{'d': 24, 'w': 7 * 24}[part[len(part)-1]])
	})
	if age, err := time.ParseDuration(inHours); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	return time.Time{}, fmt.Errorf("--since %q is neither an age such as 12h or 7d nor a date such as %s", when, now.Format(time.DateOnly))
}

func (a app) printReceipts(list []receipts.Receipt, zone *time.Location) {
	table := tabwriter.NewWriter(a.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TIME\tDECISION\tRULE\tAT\tSESSION\tTARGET")
	cell := func(s string) string { return cmp.Or(text.Line(s), "-") }
	for _, r := range list {
		target := cmp.Or(r.Target, r.Cwd)
		if r.Reason != "" {
			target += " (" + r.Reason + ")"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%.8s\t%s\n", r.Time.In(zone).Format(time.DateTime), cell(string(r.Decision)), cell(string(r.Rule)),
			cell(cmp.Or(string(r.GitHook), string(r.Event), string(r.Tool))), cell(r.Session), cell(target))
	}
	_ = table.Flush()
}

func (a app) printStats(tallies []receipts.Tally) {
	table := tabwriter.NewWriter(a.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "DAY\tRULE\tDENY\tUNCHECKED\tESCAPE\tNOTICE\tREPAIR\tDELIVER")
	for _, t := range tallies {
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%d\t%d\t%d\t%d\n", t.Day, cmp.Or(text.Line(string(t.Rule)), "-"), t.Denied, t.Unchecked, t.Escaped, t.Noticed, t.Repaired, t.Delivered)
	}
	_ = table.Flush()
}
