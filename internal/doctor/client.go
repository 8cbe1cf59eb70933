package doctor

import (
	"os"
	"path/filepath"
	"slices"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/rules"
	"ccx/internal/rules/probe"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/parallel"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

// invoked drives each real client, and returns the tools that the default one offered too.
func (d *doctor) invoked() (checks []report.Check, tools []agent.Tool) {
	r := report.Row(report.Invoked, report.CheckObeyed, string(clients.Default.Name()))
	if !d.Client {
		d.cannotSee("whether the real client calls the hook and obeys it: add --client")
		return nil, nil
	}
	if row, cannot := d.cannotFire(r); cannot {
		return []report.Check{row}, nil
	}
	if len(d.targets) > 1 && d.targets[0].installation.Program().Path == "" { // it is wired for everyone, but not everyone has it
		checks = append(checks, r.Is(report.NotApplicable, "not driven: no such program was found", ""))
	} else {
		checks, tools = d.invoke(d.targets[0])
	}
	for _, t := range d.targets[1:] {
		r.Subject = "every call"
		if row, silent := d.isSilent(t, r); silent {
			checks = append(checks, row)
			continue
		}
		rows, _ := d.invoke(t)
		for _, row := range rows {
			checks = append(checks, t.label(row))
		}
	}
	return checks, tools
}

// invoke drives one client with each config root's settings.
func (d *doctor) invoke(t target) ([]report.Check, []agent.Tool) {
	r := report.Row(report.Invoked, report.CheckObeyed, string(t.client.Name()))
	var drivers groups[agent.Driver]
	for _, path := range t.settings {
		driver, err := t.client.Driver(t.installation, path)
		if err != nil {
			return d.rows(r, []result{unfired(err)}, ""), nil
		}
		drivers.add(driver, path)
		d.cannotSee(driver.BlindSpots()...)
	}
	attempts := d.attempts()
	byAttempt := make([][]result, len(attempts))
	var tools []agent.Tool
	for _, run := range parallel.Map(drivers, func(g group[agent.Driver]) clientRun { return d.drive(t.client, g, attempts) }) {
		tools = append(tools, run.tools...)
		for i, f := range run.results {
			byAttempt[i] = append(byAttempt[i], f)
		}
	}
	var checks []report.Check
	for i, a := range attempts {
		r.Subject = a.String()
		healthy := "did not happen in the primary; its twin did"
		if a.rule == rules.Watch {
			healthy = "was reported in the primary; its twin was not"
		}
		checks = append(checks, d.rows(r, byAttempt[i], healthy)...)
	}
	slices.Sort(tools)
	tools = slices.Compact(tools)
	return append(checks, toolRows(t.client, tools)...), tools
}

// clientRun is what came of one session of the real client.
type clientRun struct {
	results []result // one for each attempt
	tools   []agent.Tool
}

func (d *doctor) drive(client agent.Client, driver group[agent.Driver], attempts []attempt) (run clientRun) {
	d.tick("the real " + client.Title())
	s, err := d.workspace.build(client)
	if err == nil {
		err = os.WriteFile(s.Path("", unseenScript), []byte(unseenSource), 0o600)
	}
	for _, a := range attempts {
		if err == nil { // not every client makes a file's folder
			err = os.MkdirAll(filepath.Dir(a.evidence(s, probe.Worktree)), 0o700)
		}
	}
	if err != nil {
		return clientRun{results: slices.Repeat([]result{driver.mark(unfired(err))}, len(attempts))}
	}
	session := agent.TestSession{ID: s.Session(), Dir: s.Path(probe.Worktree), Env: s.env, Reach: string(s.Scene)}
	var left []receipts.Receipt
	session.Finished = func(callID string) {
		for _, receipt := range s.takeReceipts() {
			receipt.Call = callID
			left = append(left, receipt)
		}
	}
	for _, a := range attempts {
		session.Calls = append(session.Calls, a.call(s, probe.Primary), a.call(s, probe.Worktree))
	}
	transcript, err := driver.wiring.Run(s.ctx, session)
	left = append(left, s.takeReceipts()...)
	for i, a := range attempts {
		f := a.judge(s, transcript.Outcomes[2*i:], left, err)
		if f.status == report.Red && d.verified.Exit != 1 {
			f.fix = text.Prose("verify sees no cause: " + driver.wiring.Troubleshoot())
		}
		run.results = append(run.results, driver.mark(f))
	}
	run.tools = transcript.Tools
	return run
}

func toolRows(client agent.Client, tools []agent.Tool) (checks []report.Check) {
	if len(tools) == 0 {
		return nil
	}
	r := report.Row(report.Invoked, report.CheckTools, "the client's tools")
	checks = append(checks, r.OK(text.List(tools)))
	for _, tool := range tools {
		r.Subject = string(tool)
		if !slices.Contains(client.KnownTools(), tool) {
			checks[0].Status = report.NotApplicable
			checks = append(checks, r.Is(report.Undetermined, "ccx has never classified this tool, so no rule sees what it does",
				"upgrade ccx; until then, if the tool can change files or run commands, deny it in the client's permissions"))
		}
	}
	return checks
}
