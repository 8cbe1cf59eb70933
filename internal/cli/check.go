package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"ccx/internal/cli/usage"
	"ccx/internal/git"
	"ccx/internal/policy"
	"ccx/internal/rules"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
	"ccx/internal/team/leak"
	"ccx/internal/team/sequence"
)

func (a app) checkCommand() *cli.Command {
	return a.inRepo(uncheckedPolicy, a.check, cli.Command{
		Name:        "check",
		Usage:       "check a branch's policy, sequence numbers and leaks, as in CI",
		Description: "Needs no install. Exits 1 for a finding, else 2 if a check could not be made.",
		UsageText:   "ccx check --base origin/main",
		Flags: []cli.Flag{
			usage.Value("base", "the `REF` that the branch would be merged into (default: the trunk)"),
			usage.Switch("leak", "look for leaks even if the rule is not enabled here"),
		},
	})
}

type checkResult struct {
	Schema     int            `json:"schema"`
	Exit       int            `json:"exit"`
	Base       string         `json:"base"`
	Ran        []rules.ID     `json:"ran"`
	Findings   []checkFinding `json:"findings"`
	Warnings   []checkFinding `json:"warnings"` // they do not change the exit code
	BlindSpots []string       `json:"blindSpots"`
}

type checkFinding struct {
	Rule    rules.ID         `json:"rule"`
	Problem sequence.Problem `json:"problem,omitempty"`
	Commit  string           `json:"commit,omitempty"`
	File    string           `json:"file"`
	Line    int              `json:"line,omitempty"`
	Detail  string           `json:"detail"`
}

func (r *checkResult) cannotSee(spot string) { r.BlindSpots = append(r.BlindSpots, spot) }

func (a app) check(c *cli.Context, w openRepo) error {
	result := checkResult{Schema: 1, Base: c.String("base"), Ran: []rules.ID{}, BlindSpots: []string{}}
	if err := a.runChecks(c, w, &result); err != nil {
		a.complain(err)
		result.Exit = exitIncomplete
		result.cannotSee(err.Error())
	}
	a.checkPolicies(w, &result)
	result.Findings, result.Warnings = jsonfile.OrEmpty(result.Findings), jsonfile.OrEmpty(result.Warnings)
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
	for _, f := range result.Warnings {
		a.say("[%s] warning: %s", f.Rule, f.Detail)
	}
	for _, spot := range result.BlindSpots {
		a.say("Not checked: %s.", spot)
	}
	against := ""
	if result.Base != "" {
		against = " against " + result.Base
	}
	switch {
	case result.Exit == exitFailed:
		a.say("FAILED: %s%s.", text.Count(len(result.Findings), "finding", "findings"), against)
	case result.Exit == 0 && len(result.Ran) > 0:
		a.say("Passed%s: %s.", against, text.List(result.Ran))
	case result.Exit == 0:
		a.say("Nothing to check: this checkout has no policy, and leak is not enabled.")
	}
	return exitCode(result.Exit)
}

func (a app) runChecks(c *cli.Context, w openRepo, result *checkResult) error {
	if w.here.Root == "" {
		return errNoCheckout
	}
	sequences, err := sequence.All(w.Policy)
	if err != nil || w.policyErr != nil { // checkPolicies says why
		result.cannotSee("sequence numbers, because the policy cannot be used")
	}
	if w.Policy.Rules[rules.Sequence] == policy.Off {
		sequences = nil
		result.cannotSee("sequence numbers, because the policy turns that rule off")
	}
	leakMode, inPolicy := w.Policy.Rules[rules.Leak]
	leaks := c.Bool("leak") || leakMode != policy.Off && (inPolicy || slices.Contains(w.guards.Rules, rules.Leak))
	if len(sequences) == 0 && !leaks && result.Base == "" {
		return nil
	}
	g := git.In(w.here.Root, a.Env).NoTimeout()
	result.Base = cmp.Or(result.Base, append(w.TrunkRefs(), "the trunk")[0])
	base := g.Commit(result.Base)
	if base == "" {
		return hint.Advise(fmt.Errorf("%.100s is not in this clone", result.Base),
			text.Run("fetch it, as with ", "git fetch --depth=1 origin main:refs/remotes/origin/main").Suffix(", and name it with --base"))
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

func checkSequences(sequences []sequence.Sequence, change sequence.Change, result *checkResult) error {
	for _, s := range sequences {
		faults, err := s.Check(change)
		if err != nil {
			return err
		}
		for _, f := range faults {
			misuse := checkFinding{Rule: rules.Sequence, Problem: f.Problem, File: f.File, Detail: f.File + ": " + f.Detail}
			result.Findings = append(result.Findings, misuse)
		}
	}
	if len(sequences) > 0 {
		result.Ran = append(result.Ran, rules.Sequence)
		result.cannotSee("whether each number was allocated, which only the author's clone knows")
	}
	return nil
}

func (a app) checkLeaks(g git.Runner, w openRepo, base, fork string, result *checkResult) error {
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
		leaked := checkFinding{Rule: rules.Leak, Commit: l.Commit, File: l.File, Line: l.Line, Detail: l.String()}
		result.Findings = append(result.Findings, leaked)
	}
	result.Ran = append(result.Ran, rules.Leak)
	if detector.Caveat() != "" {
		result.cannotSee(detector.Caveat())
	}
	return err
}
