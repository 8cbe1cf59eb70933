package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/urfave/cli/v2"

	"ccx/install"
	"ccx/internal/agent/clients"
	"ccx/internal/cli/usage"
	"ccx/internal/git/repo"
	"ccx/internal/rules"
	"ccx/internal/store/home"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
	"ccx/manifests"
)

func (a app) installCommand() *cli.Command {
	return &cli.Command{
		Name:  "install",
		Usage: "guard a repository, or upgrade and repair what is installed",
		Description: "Adds the repository you stand in, or each --repo, and refreshes those already governed. " +
			"The first five flags can be repeated.",
		UsageText: "ccx install --repo ~/src/shop",
		Flags: []cli.Flag{
			usage.List("repo", "govern the repository at `PATH`"),
			usage.List("agent", "also wire `AGENT`: codex, copilot, gemini or opencode"),
			usage.List("config-dir", "also wire the Claude Code config root `DIR`"),
			usage.List("disable", "turn `RULE` off everywhere, on the record"),
			usage.List("enable", "turn `RULE` on"),
			usage.Switch("here", "make --disable or --enable apply only to this repository"),
			usage.Value("reason", "`TEXT` to record with an opt-out or a downgrade"),
			usage.Switch("refresh", "do not add the repository you stand in"),
			usage.Switch("approve", "show the project's own hooks, and let them run"),
			usage.Switch("add-lines", "add a line to hook scripts such as husky's, if git needs it"),
			usage.Switch("fail-closed", "block tool calls when ccx cannot run (undo with =false)"),
			usage.Switch("allow-downgrade", "replace a newer installed ccx"),
			usage.Switch("dry-run", "show the changes and make none"),
			jsonFlag(),
		},
		Action: a.install,
	}
}

func (a app) install(c *cli.Context) error {
	dir, homeErr := home.Find(a.Host)
	request, err := a.installRequest(c, dir)
	if err = cmp.Or(err, homeErr); err != nil {
		return err
	}
	if request.Approvals, err = a.approvals(c, dir, request); err != nil {
		return err
	}
	// What is enforced is read back from the machine, not assumed from the plan.
	var verified report.Report
	request.Then = func() {
		verified = manifests.Verify(a.Host, dir, manifests.Scope{ManagedDir: clients.Default.ManagedDir(a.Env)})
	}
	before, _ := manifests.Load(dir) // install reports any fault
	plan, err := install.Install(a.Host, dir, request)
	if err != nil {
		return err
	}
	result := newInstallResult(plan, request.DryRun)
	result.Approved = request.Approvals
	result.addProblems(verified)
	if a.show(c, result) && !request.DryRun {
		a.summarise(before, result, text.Program(dir.Binary()))
	}
	return exitCode(result.Exit)
}

func (a app) installRequest(c *cli.Context, dir home.Dir) (install.Request, error) {
	r := install.Request{
		Wishes: manifests.Wishes{AllowDowngrade: c.Bool("allow-downgrade"), AddLines: c.Bool("add-lines")},
		DryRun: c.Bool("dry-run"),
	}
	if c.IsSet("fail-closed") {
		r.FailClosed = new(c.Bool("fail-closed"))
	}
	var errs [6]error
	r.Reason, errs[4] = reason(c)
	r.Agents, errs[5] = agentsFlag(c)
	r.Repos, errs[0] = a.paths(c, "repo")
	r.ConfigDirs, errs[1] = a.paths(c, "config-dir")
	if _, inRepository := repo.Find(a.Abs(".")); inRepository && len(r.Repos) == 0 && !c.Bool("refresh") {
		r.Repos = []string{a.Abs(".")}
	}
	var hooks map[string][]rules.ID
	if c.IsSet("enable") || c.IsSet("disable") {
		hooks = install.HookNames(a.Host, dir, nil)
		maps.Copy(hooks, install.HookNames(a.Host, dir, r.Repos))
	}
	r.Enable, errs[2] = choices(c, "enable", "rule", withHooks(hooks))
	r.Disable, errs[3] = choices(c, "disable", "rule", withHooks(hooks))
	if err := cmp.Or(errs[:]...); err != nil {
		return r, err
	}
	for _, id := range r.Disable {
		if rule, _ := rules.Find(id); rule.Default == rules.Always {
			return r, usage.Misuse(c, errors.New(string(id)+" cannot be disabled; ccx uninstall turns everything off"))
		}
		if slices.Contains(r.Enable, id) {
			return r, usage.Misuse(c, fmt.Errorf("%s is given to both --enable and --disable", id))
		}
	}
	if c.Bool("here") {
		return a.locally(c, r)
	}
	r.Disable, r.Enable = perProject(&r, r.Disable, manifests.Disable, hooks), perProject(&r, r.Enable, manifests.Enable, hooks)
	return r, nil
}

// withHooks lists the rules, and then the hooks of some projects.
func withHooks(hooks map[string][]rules.ID) []rules.ID {
	names := slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(hooks))...)))
	return append(rules.Table.IDs(), slices.DeleteFunc(slices.Compact(names), isRule)...)
}

func isRule(id rules.ID) bool { return rules.Table.Has(id) }

// perProject makes the choice about a project's hook in each repository that has one of that name. It returns the other choices.
func perProject(r *install.Request, ids []rules.ID, kind manifests.Kind, hooks map[string][]rules.ID) []rules.ID {
	for _, repository := range slices.Sorted(maps.Keys(hooks)) {
		for _, id := range ids {
			if !isRule(id) && slices.Contains(hooks[repository], id) {
				r.Local = append(r.Local, manifests.LocalWish{Repo: repository, Rule: id, Kind: kind})
			}
		}
	}
	return slices.DeleteFunc(ids, func(id rules.ID) bool { return !isRule(id) })
}

// locally makes a request's choices apply to each --repo, or else to the repository that we stand in.
func (a app) locally(c *cli.Context, r install.Request) (install.Request, error) {
	if len(r.Disable)+len(r.Enable) == 0 {
		return r, usage.Misuse(c, errors.New("--here goes with --disable RULE or --enable RULE"))
	}
	paths := r.Repos
	if len(paths) == 0 {
		paths = []string{a.Abs(".")}
	}
	for _, path := range paths {
		for _, id := range r.Disable {
			r.Local = append(r.Local, manifests.LocalWish{Repo: path, Rule: id, Kind: manifests.Disable})
		}
		for _, id := range r.Enable {
			r.Local = append(r.Local, manifests.LocalWish{Repo: path, Rule: id, Kind: manifests.Enable})
		}
	}
	r.Disable, r.Enable = nil, nil
	return r, nil
}
