package worktree

import (
	"path/filepath"
	"slices"

	"ccx/internal/agent/sessions"
	"ccx/internal/git/repo"
	"ccx/internal/sys/parallel"
	"ccx/internal/sys/text"
	"ccx/internal/team"
)

// Listing is all of a clone's checkouts, the primary first.
type Listing struct {
	Trunk     string `json:"trunk"` // empty if there is none
	Worktrees []Info `json:"worktrees"`
	// Gaps says why the listing may leave something out.
	Gaps []text.Message `json:"gaps"`
}

// List looks at every checkout, and changes nothing.
func (r Repo) List() (Listing, error) {
	against, done, err := r.comparer()
	if err != nil {
		return Listing{}, err
	}
	defer done()
	roster := r.allSessions()
	claims, faults := r.Claims().List()
	infos := parallel.Map(r.Sorted(), func(c repo.Checkout) Info {
		info := r.compare(c, against)
		if info.New {
			info.Merged, info.MergedAs = false, ""
		}
		info.Sessions = append([]sessions.Session{}, roster.In(c)...)
		info.Claims = team.KeysHeldBy(claims, c.Root)
		return info
	})
	gaps := r.gaps(roster, infos)
	for _, fault := range faults {
		gaps = append(gaps, text.Prose(fault.Error()))
	}
	return Listing{Trunk: against.String(), Worktrees: infos, Gaps: gaps}, nil
}

// allSessions includes the session that asks. It is not its own peer, but belongs in a list of who is where.
func (r Repo) allSessions() sessions.Roster {
	r.Registry.Self = ""
	return r.Registry.Read()
}

// gaps says why a report may lack some sessions or changes.
func (r Repo) gaps(roster sessions.Roster, infos []Info) []text.Message {
	gaps := []text.Message{}
	for _, s := range team.Uncertain(r.Clone, roster) {
		gaps = append(gaps, text.Prose("there is "+s.String()))
	}
	for _, info := range infos {
		if info.Error != "" {
			gaps = append(gaps, text.Prose(info.Path+": "+info.Error))
		}
	}
	if severed := r.Severed(); len(severed) > 0 {
		gaps = append(gaps, text.Run("git has lost the way back from "+text.Some(severed, 3)+"; run: ", r.Reattach()))
	}
	return gaps
}

func messages(faults []error) []string {
	all := []string{}
	for _, fault := range faults {
		all = append(all, fault.Error())
	}
	return all
}

// compare is inspect, and also says how far the checkout is from the trunk and whether it is merged.
func (r Repo) compare(c repo.Checkout, against comparer) Info {
	info := r.inspect(c)
	if info.Head != "" {
		var err error
		if info.Ahead, info.Behind, info.MergedAs, err = against.measure(info.Head); err != nil {
			info.Error = err.Error()
		}
	}
	info.Merged = info.MergedAs != ""
	info.New = info.MergedAs == ancestor && c.Linked() && !r.hasMoved(info)
	return info
}

// hasMoved reports whether a worktree's branch has ever been at another commit. Without a reflog, it may have.
func (r Repo) hasMoved(info Info) bool {
	ref := "worktrees/" + filepath.Base(info.checkout.GitDir) + "/HEAD"
	if info.Branch != "" {
		ref = branchRef(info.Branch)
	}
	ids, _ := r.revList("-g", ref, "--")
	return len(ids) == 0 || slices.ContainsFunc(ids, func(id string) bool { return id != info.Head })
}
