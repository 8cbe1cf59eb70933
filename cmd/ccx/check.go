package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"ccx/internal/git"
	"ccx/internal/hint"
	"ccx/internal/leak"
	"ccx/internal/rules"
	"ccx/internal/sequence"
	"ccx/internal/text"
	"ccx/internal/usage"
)

func (a app) checkCommand() *cli.Command {
	return a.inRepo(soundPolicy, a.check, cli.Command{
		Name:        "check",
		Usage:       "check a branch's sequence numbers, and for leaks, as in CI",
		Description: "Needs no install. Exits 1 for a finding, else 2 if a check could not be made.",
		UsageText:   "ccx check --base origin/main",
		Flags: []cli.Flag{
			usage.Value("base", "the `REF` that the branch would be merged into (default: the trunk)"),
			usage.Switch("leak", "look for leaks even if the rule is not enabled here"),
		},
	})
}

type checked struct {
	Schema     int        `json:"schema"`
	Exit       int        `json:"exit"`
	Base       string     `json:"base"`
	Ran        []rules.ID `json:"ran"`
	Findings   []finding  `json:"findings"`
	BlindSpots []string   `json:"blindSpots"`
}

type finding struct {
	Rule    rules.ID         `json:"rule"`
	Problem sequence.Problem `json:"problem,omitempty"`
	Commit  string           `json:"commit,omitempty"`
	File    string           `json:"file"`
	Line    int              `json:"line,omitempty"`
	Detail  string           `json:"detail"`
}

func (r *checked) cannotSee(spot string) { r.BlindSpots = append(r.BlindSpots, spot) }

func (a app) check(c *cli.Context, w workplace) error {
	result := checked{Schema: 1, Base: c.String("base"), Ran: []rules.ID{}, Findings: []finding{}, BlindSpots: []string{}}
	if err := a.runChecks(c, w, &result); err != nil {
		a.complain(err)
		result.Exit = exitIncomplete
		result.cannotSee(err.Error())
	}
	if len(result.Findings) > 0 {
		result.Exit = exitFailed
	}
	if c.Bool("json") {
		printJSON(a, result)
		return exitCode(result.Exit)
	}
	for _, f := range result.Findings {
		a.say("[%s] %s", f.Rule, f.Detail)
	}
	for _, spot := range result.BlindSpots {
		a.say("Not checked: %s.", spot)
	}
	switch {
	case result.Exit == exitFailed:
		a.say("FAILED: %s against %s.", text.Count(len(result.Findings), "finding", "findings"), result.Base)
	case result.Exit == 0 && len(result.Ran) > 0:
		a.say("Passed against %s: %s.", result.Base, text.List(result.Ran))
	case result.Exit == 0:
		a.say("Nothing to check: the policy has no sequences, and leak is not enabled.")
	}
	return exitCode(result.Exit)
}

func (a app) runChecks(c *cli.Context, w workplace, result *checked) error {
	if w.here.Root == "" {
		return errNoCheckout
	}
	sequences, err := sequence.All(w.Policy)
	if err != nil {
		return err
	}
	leaks := c.Bool("leak") || slices.Contains(w.guards.Rules, rules.Leak)
	if len(sequences) == 0 && !leaks && result.Base == "" {
		return nil
	}
	g := git.In(w.here.Root, a.Env).Patient()
	result.Base = cmp.Or(result.Base, append(w.TrunkRefs(), "the trunk")[0])
	base := g.Commit(result.Base)
	if base == "" {
		return hint.With(fmt.Errorf("%.100s is not in this clone", result.Base),
			"fetch it, as with git fetch --depth=1 origin main:refs/remotes/origin/main, and name it with --base")
	}
	// A shallow clone may lack the commit at which the branch began. The base itself must then stand in.
	fork, _, _ := g.Query("merge-base", base, "HEAD")
	change := sequence.Change{
		Git: g, Parent: cmp.Or(fork, base), Unrelated: fork == "",
		Trunks: func() []string { return []string{base} },
	}
	if err := checkSequences(sequences, change, result); err != nil || !leaks {
		return err
	}
	return a.checkLeaks(g, w, base, change.Parent, result)
}

func checkSequences(sequences []sequence.Sequence, change sequence.Change, result *checked) error {
	for _, s := range sequences {
		faults, err := s.Check(change)
		if err != nil {
			return err
		}
		for _, f := range faults {
			misuse := finding{Rule: rules.Sequence, Problem: f.Problem, File: f.File, Detail: f.File + ": " + f.Detail}
			result.Findings = append(result.Findings, misuse)
		}
	}
	if len(sequences) > 0 {
		result.Ran = append(result.Ran, rules.Sequence)
		result.cannotSee("whether each number was allocated, which only the author's clone knows")
	}
	return nil
}

func (a app) checkLeaks(g git.Runner, w workplace, base, fork string, result *checked) error {
	detector, err := leak.Load(w.Home, a.Env)
	if err != nil {
		return err
	}
	var found []leak.Leak
	// Git shows a commit whose parents were cut off as if it had added every file.
	shallow, _ := g.Output("rev-parse", "--is-shallow-repository")
	if cut, _ := g.Output("rev-list", "--max-parents=0", "HEAD", "--not", base); cut != "" && shallow == "true" {
		result.cannotSee("leaks in the commits before HEAD, which this shallow clone lacks; HEAD is compared with the base")
		found, err = detector.ScanAgainst(g, fork)
	} else {
		found, err = detector.Scan(g, "HEAD", "--not", base)
	}
	for i, f := range result.Findings {
		result.Findings[i].File, result.Findings[i].Detail = detector.Masked(f.File), detector.Masked(f.Detail)
	}
	for _, l := range found {
		leaked := finding{Rule: rules.Leak, Commit: l.Commit, File: l.File, Line: l.Line, Detail: l.String()}
		result.Findings = append(result.Findings, leaked)
	}
	result.Ran = append(result.Ran, rules.Leak)
	if detector.Caveat() != "" {
		result.cannotSee(detector.Caveat())
	}
	return err
}
