package rules

import (
	"fmt"

	"ccx/internal/rules/probe"
	"ccx/internal/sys/text"
)

// BlanketStage has files staged by name.
const BlanketStage ID = "blanket-stage"

func blanketStage(a Action) *Verdict {
	if !a.governed() {
		return nil
	}
	why := fmt.Sprintf("%s would stage whatever has changed in %s, and the user has chosen that files be staged by name.", a.By, a.Path)
	return &Verdict{
		Why:      why,
		Next:     "Name the files that you changed. This lists the candidates:",
		Commands: []text.Command{{"git", "-C", a.Path, "status", "--short"}},
	}
}

func blanketStageProbes() probes {
	return probes{probe.Shell(probe.Worktree, "git add -A").PassesIn(probe.Ungoverned)}
}
