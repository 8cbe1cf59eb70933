package githooks

import (
	"cmp"
	"fmt"

	"ccx/internal/leak"
	"ccx/internal/rules"
	"ccx/internal/text"
)

func checkLeak(e *event) (*rules.Refusal, error) {
	updates, err := e.pushed()
	if err != nil || len(updates) == 0 {
		return nil, err
	}
	detector, err := leak.Load(e.home, e.Env)
	if err != nil {
		return nil, err
	}
	if caveat := detector.Caveat(); caveat != "" {
		fmt.Fprintln(e.Stderr, "ccx: [leak] "+text.Line(caveat))
	}
	// What another remote has may be private still.
	g, selection := e.outgoing(updates, e.args[0])
	found, err := detector.Scan(g, selection...)
	var ids, places []string
	for _, u := range updates {
		if ids = append(ids, u.newID); isNull(u.oldID) && detector.Masked(u.ref) != u.ref {
			places = append(places, fmt.Sprintf("the name %s has %s", detector.Masked(u.ref), leak.Token))
		}
	}
	inTags, tagErr := detector.ScanTags(e.git, ids)
	if found = append(found, inTags...); len(found)+len(places) == 0 {
		return nil, cmp.Or(err, tagErr)
	}
	for _, l := range found {
		places = append(places, l.String())
	}
	// No command is given, since one that shows a commit would show the match.
	return &rules.Refusal{
		Why: "the push would publish what is private:", Details: places,
		Next: "Rewrite that without it; a later commit that takes it out still publishes it. If the remote has those commits already, fetch it first. " +
			"A line whose home path is harmless can say ccx:allow.",
	}, nil
}
