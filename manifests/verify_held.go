package manifests

import (
	"fmt"

	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/store/holding"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
	"ccx/internal/team"
)

// largeHoldingArea is the size from which verify mentions what a clone has set aside.
const largeHoldingArea = 1 << 30

func (v *verifier) holdingArea(clone repo.Clone) []report.Check {
	area := holding.Area{Clone: clone, Host: v.host}
	size := area.Size()
	if size < largeHoldingArea {
		return nil
	}
	detail := fmt.Sprintf("what ccx has set aside takes up %s", text.Size(size))
	fix := text.Run("a person can delete the older part with undo --forget AGE; this lists it: ",
		v.host.Command()+" undo --list --repo "+text.Shell(clone.Name()))
	return []report.Check{report.Row(report.Installed, report.CheckHoldingArea, area.Dir()).Warns(detail, fix)}
}

func (v *verifier) stateFolder(clone repo.Clone) []report.Check {
	pol, _ := policy.Load(clone, v.host.Env) // a broken one has its own row
	state := pol.StateDir(clone)
	if err := team.Usable(state); err != nil {
		detail := "you cannot use the clone's claims, numbers and notes, so commits that need them are refused: " + err.Error()
		return []report.Check{report.Row(report.Installed, report.CheckRepository, state).Advises(report.Red, detail, team.OpenUp(state))}
	}
	return nil
}
