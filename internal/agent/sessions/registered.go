package sessions

import (
	"strings"
	"time"

	"ccx/internal/agent/clients"
	"ccx/internal/store/marks"
	"ccx/internal/sys/disk"
)

// registered lists the sessions in the default client's records that are not dead. A client that is killed leaves its record behind,
// and thousands can pile up. Those are listed in a mark, and not read again unless they change.
func (r Registry) registered() (all []Session) {
	const worthListing, clockSlack = 100, 2 * time.Second
	mark, started := marks.Ended(r.Home), time.Now()
	header, paths, _ := strings.Cut(string(mark.Read()), "\x00")
	listedAt, _ := time.Parse(time.RFC3339Nano, header) // with no list, nothing is older
	listed := map[string]bool{}
	for path := range strings.SplitSeq(paths, "\x00") {
		listed[path] = true
	}
	var ended, newlyEnded []string
	hasEnded := func(path string) bool {
		unchanged := listed[path] && disk.Modified(path).Before(listedAt)
		if unchanged {
			ended = append(ended, path)
		}
		return unchanged
	}
	for _, record := range clients.Default.Sessions(r.Env, r.Roots, hasEnded) {
		if s := sessionOf(record); s.State == Dead {
			newlyEnded = append(newlyEnded, record.Path)
		} else {
			all = append(all, s)
		}
	}
	if len(newlyEnded) >= worthListing && r.Home != "" {
		mark.Write([]byte(started.Add(-clockSlack).Format(time.RFC3339Nano) + "\x00" + strings.Join(append(ended, newlyEnded...), "\x00")))
	}
	return all
}
