package rules

import (
	"cmp"
	"fmt"

	"ccx/internal/rules/probe"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/text"
	"ccx/internal/team/leak"
)

// Leak keeps what is private out of pushed commits.
const Leak ID = "leak"

func checkLeak(g GitRun) (*Verdict, error) {
	updates, err := g.pushed()
	if err != nil || len(updates) == 0 {
		return nil, err
	}
	detector, err := leak.Load(g.Home, g.Host.Env)
	if err != nil {
		return nil, err
	}
	// What another remote has may be private still.
	scanner, selection := g.Git.Outgoing(updates, g.Args[0])
	found, err := detector.Scan(scanner, selection...)
	var ids, places []string
	for _, u := range updates {
		ids = append(ids, u.NewID)
		if u.Creates() && detector.Masked(u.Ref) != u.Ref {
			places = append(places, fmt.Sprintf("the name %s has %s", detector.Masked(u.Ref), leak.Token))
		}
	}
	inTags, tagErr := detector.ScanTags(g.Git, ids)
	found = append(found, inTags...)
	if len(found)+len(places) == 0 {
		return &Verdict{Decision: receipts.Allowed, Caveat: detector.Caveat()}, cmp.Or(err, tagErr)
	}
	for _, l := range found {
		places = append(places, l.String())
	}
	// No command is given, since one that shows a commit would show the match.
	return &Verdict{
		Why: "the push would publish what is private:", Details: places, Caveat: detector.Caveat(),
		Next: "Rewrite that without it; a later commit that takes it out still publishes it. " +
			"If the remote has those commits already, fetch it first. A line whose home path is harmless can say ccx:allow.",
	}, nil
}

func leakProbes() probes {
	saying := func(branch, message string) probe.Act {
		return probe.Git(probe.Occupied, "push", "origin", "HEAD").
			After(text.Command{"switch", "-C", branch, "topic"}, text.Command{"commit", "-m", message, probe.Tracked})
	}
	return probes{saying("leaky", "See /home/somebody/notes").Unlike(saying("tidy", "See the notes"))}
}
