package worktree

import (
	"ccx/internal/parallel"
	"ccx/internal/repo"
	"ccx/internal/sessions"
)

// Listing is all of a clone's checkouts, the primary first.
type Listing struct {
	Trunk     string `json:"trunk"` // empty if there is none
	Worktrees []Info `json:"worktrees"`
	// Gaps says why the listing may leave something out.
	Gaps []string `json:"gaps"`
}

// List looks at every checkout, and changes nothing.
func (r Repo) List() (Listing, error) {
	y, done, err := r.yardstick()
	if err != nil {
		return Listing{}, err
	}
	defer done()
	roster := r.everyone()
	claims, faults := r.Claims().List()
	infos := parallel.Map(r.checkouts(), func(c repo.Checkout) Info {
		info := r.measured(c, y)
		info.Sessions = append([]sessions.Session{}, roster.In(c)...)
		info.Claims = keysHeldBy(claims, c.Root)
		return info
	})
	return Listing{Trunk: y.String(), Worktrees: infos, Gaps: append(r.gaps(roster, infos), messages(faults)...)}, nil
}

func messages(faults []error) []string {
	all := []string{}
	for _, fault := range faults {
		all = append(all, fault.Error())
	}
	return all
}

// measured is inspect, with how the checkout stands to the trunk.
func (r Repo) measured(c repo.Checkout, y yardstick) Info {
	info := r.inspect(c)
	if info.Head != "" {
		var err error
		if info.Ahead, info.Behind, info.MergedAs, err = y.measure(info.Head); err != nil {
			info.Error = err.Error()
		}
	}
	info.Merged = info.MergedAs != ""
	return info
}
