package worktree

import (
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/coord"
	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/parallel"
	"ccx/internal/repo"
	"ccx/internal/sessions"
)

// Info is the state of one checkout.
type Info struct {
	Path      string             `json:"path"`
	Primary   bool               `json:"primary"`
	Branch    string             `json:"branch"` // empty when detached
	Head      string             `json:"head"`
	Ahead     int                `json:"ahead"` // of the trunk
	Behind    int                `json:"behind"`
	Changes   int                `json:"changes"` // files that are modified, staged or untracked
	Merged    bool               `json:"merged"`
	MergedAs  Merged             `json:"mergedAs,omitempty"`
	Sessions  []sessions.Session `json:"sessions"`
	Claims    []string           `json:"claims"`
	Locked    bool               `json:"locked"`
	Missing   bool               `json:"missing"` // its folder, or the .git in it
	Operation git.Operation      `json:"operation,omitempty"`
	Error     string             `json:"error,omitempty"` // why the rest may be wrong

	checkout repo.Checkout
	changes  []git.Change
	lock     string // its reason
}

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
	l := Listing{Trunk: y.String(), Worktrees: parallel.Map(r.checkouts(), func(c repo.Checkout) Info {
		info := r.measured(c, y)
		info.Sessions = append([]sessions.Session{}, roster.In(c)...)
		info.Claims = []string{}
		for _, claim := range claims {
			if claim.HeldBy(c.Root) {
				info.Claims = append(info.Claims, claim.Key)
			}
		}
		return info
	})}
	l.Gaps = r.gaps(roster, l.Worktrees)
	for _, fault := range faults {
		l.Gaps = append(l.Gaps, fault.Error())
	}
	return l, nil
}

// everyone has the asking session too, which is no peer but belongs in a list of who is where.
func (r Repo) everyone() sessions.Roster {
	r.Registry.Self = ""
	return r.Registry.Read()
}

// gaps says why there may be sessions or changes that a report lacks.
func (r Repo) gaps(roster sessions.Roster, infos []Info) []string {
	gaps, unsure := []string{}, roster.Damaged()
	for _, peer := range r.Peers(roster) {
		if peer.State != sessions.Live && !slices.Contains(unsure, peer.Session) {
			unsure = append(unsure, peer.Session)
		}
	}
	for _, s := range unsure {
		gaps = append(gaps, "there is "+s.String())
	}
	for _, info := range infos {
		if info.Error != "" {
			gaps = append(gaps, info.Path+": "+info.Error)
		}
	}
	return gaps
}

// Claims is where the clone keeps its claims.
func (r Repo) Claims() coord.Claims { return coord.Claims(r.Policy.StateDir(r.Clone)) }

// inspect asks git about a checkout itself.
func (r Repo) inspect(c repo.Checkout) Info {
	g := r.at(c)
	live, _ := repo.AtGitDir(filepath.Join(c.Root, ".git"))
	reason, err := disk.Read(filepath.Join(c.GitDir, "locked"), disk.MaxText)
	info := Info{
		Path: c.Root, Primary: !c.Linked(), Branch: r.Branch(c), Head: g.Commit("HEAD"), Operation: g.Operation(c.GitDir),
		Locked: !disk.Absent(err), Missing: !disk.Same(live.GitDir, c.GitDir), checkout: c, lock: strings.TrimSpace(string(reason)),
	}
	if disk.IsDir(c.Root) {
		if info.changes, err = r.work(c, g); err != nil {
			info.Error = err.Error()
		}
	}
	info.Changes = len(names(info.changes))
	return info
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

// names lists each changed path once, sorted.
func names(changes []git.Change) []string {
	var all []string
	for _, change := range changes {
		all = append(all, change.Path)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
