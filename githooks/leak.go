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
		ids = append(ids, u.newID)
	}
	inTags, tagErr := detector.ScanTags(e.git, ids)
	if found = append(found, inTags...); len(found) == 0 {
		return nil, cmp.Or(err, tagErr)
	}
	for _, l := range found {
		places = append(places, l.String())
	}
	return &rules.Refusal{
		Why: "the push would publish what is private:", Details: places,
		Next:     "Rewrite those commits without it; a later commit that takes it out still publishes it. This shows the first:",
		Commands: []text.Command{{"git", "-C", e.Dir, "log", "-1", "--stat", "--oneline", found[0].Commit}},
	}, nil
}
