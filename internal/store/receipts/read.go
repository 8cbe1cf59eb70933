package receipts

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"time"

	"ccx/internal/policy"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
)

// Filter picks receipts. Its zero value picks all.
type Filter struct {
	Since     time.Time
	Rules     []policy.RuleID
	Decisions []Decision
}

func (f Filter) picks(r Receipt) bool {
	return !r.Time.Before(f.Since) && (f.Rules == nil || slices.Contains(f.Rules, r.Rule)) &&
		(f.Decisions == nil || slices.Contains(f.Decisions, r.Decision))
}

// Log is what could be read.
type Log struct {
	Receipts []Receipt // oldest first
	Damaged  int       // lines that are no receipt
}

// Read returns the receipts that a filter picks. With an error, it returns those of the other files.
func Read(dir home.Dir, filter Filter) (Log, error) {
	const largest = 256 << 20 // only a log from before rotation comes near it
	log, faults := Log{Receipts: []Receipt{}}, []error{}
	for _, path := range Files(dir) {
		data, err := disk.Read(path, largest)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			faults = append(faults, err)
		}
		for line := range bytes.Lines(data) {
			log.add(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))), filter)
		}
	}
	slices.SortStableFunc(log.Receipts, func(a, b Receipt) int { return a.Time.Compare(b.Time) })
	return log, errors.Join(faults...)
}

func (l *Log) add(line []byte, filter Filter) {
	// A full disk can cut a line short, and the next receipt then follows it at once.
	if start := bytes.LastIndex(line, []byte(`{"schema":`)); start > 0 {
		line = line[start:]
		l.Damaged++
	}
	r := Receipt{Schema: 1}
	switch err := json.Unmarshal(line, &r); {
	case len(line) == 0:
	case err != nil || r.Decision == "":
		l.Damaged++
	case filter.picks(r):
		l.Receipts = append(l.Receipts, r)
	}
}

// Tally counts the receipts of one rule on one day.
type Tally struct {
	Day       string        `json:"day"`
	Rule      policy.RuleID `json:"rule"` // "" for a call that no rule got to see
	Denied    int           `json:"deny"`
	Unchecked int           `json:"unchecked"`
	Escaped   int           `json:"escape"`
	Noticed   int           `json:"notice"`
	Repaired  int           `json:"repair"`
	Delivered int           `json:"deliver"`
	Asked     int           `json:"ask"`
	Warned    int           `json:"warn"`
	Total     int           `json:"total"`
}

// Stats counts the receipts by day and rule, in that order.
func (l Log) Stats(zone *time.Location) []Tally {
	tallies := map[Tally]Tally{}
	for _, r := range l.Receipts {
		key := Tally{Day: r.Time.In(zone).Format(time.DateOnly), Rule: r.Rule}
		tally := cmp.Or(tallies[key], key)
		tally.Total++
		switch r.Decision {
		case Denied:
			tally.Denied++
		case Unchecked:
			tally.Unchecked++
		case Escaped:
			tally.Escaped++
		case Noticed:
			tally.Noticed++
		case Repaired:
			tally.Repaired++
		case Delivered:
			tally.Delivered++
		case Asked:
			tally.Asked++
		case Warned:
			tally.Warned++
		}
		tallies[key] = tally
	}
	return jsonfile.OrEmpty(slices.SortedFunc(maps.Values(tallies), func(a, b Tally) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Rule, b.Rule))
	}))
}
