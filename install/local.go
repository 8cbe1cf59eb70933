package install

import (
	"fmt"
	"maps"
	"slices"

	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/rules"
	"ccx/internal/sys/hint"
	"ccx/manifests"
)

// localEvents returns the choices for single repositories that change something.
func (r Request) localEvents(p *planner) (events []manifests.Event, err error) {
	for _, wish := range r.Local {
		clone, err := repo.Open(wish.Repo, p.host.Env)
		if err != nil {
			return nil, err
		}
		var off map[rules.ID]manifests.Event
		if i := p.old.Governing(wish.Repo); i >= 0 {
			clone, off = p.old.Repositories[i].Clone, p.old.Repositories[i].Off
		} else if !slices.Contains(r.Repos, wish.Repo) {
			return nil, hint.With(fmt.Errorf("%s is not governed, so no rule acts on it", clone.Name()), "leave out --refresh to govern it")
		}
		earlier, isOff := off[wish.Rule]
		switch wantsOff := wish.Kind == manifests.Disable; {
		case !wantsOff && !isOff:
			p.warn("%s was not turned off in %s, so --enable with --here has nothing to undo; "+
				"to turn it on there, set it to deny under rules in %s", wish.Rule, clone.Name(), policy.FileName)
		case wantsOff && isOff && (r.Reason == "" || r.Reason == earlier.Reason):
		default:
			event := p.event(wish.Kind, r.Reason)
			event.Rule, event.Repository = wish.Rule, clone.Name()
			events = append(events, event)
		}
	}
	return events, nil
}

// chooseLocally records those choices with their repositories, which are governed by now.
func (p *planner) chooseLocally(events []manifests.Event) {
	for _, event := range events {
		i := p.Manifest.Governing(event.Repository)
		if i < 0 {
			continue // this run finishes an uninstall of it
		}
		record := &p.Manifest.Repositories[i]
		off := map[rules.ID]manifests.Event{} // the old manifest keeps its own
		maps.Copy(off, record.Off)
		delete(off, event.Rule)
		if event.Kind == manifests.Disable {
			off[event.Rule] = event
			does := "runs" // if it is one of the project's hooks
			if rule, known := rules.Find(event.Rule); known {
				does = rule.Does()
			}
			p.warn("%s is disabled in %s: there it no longer %s. Every verify shows this until --enable %[1]s --here",
				event.Rule, event.Repository, does)
		}
		record.Off = off
	}
}
