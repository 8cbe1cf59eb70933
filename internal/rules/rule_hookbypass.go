package rules

import (
	"fmt"

	"ccx/internal/rules/probe"
	"ccx/internal/sys/text"
)

// HookBypass keeps git's hooks on, in every checkout.
const HookBypass ID = "hook-bypass"

func hookBypass(a Action) *Verdict {
	where := "in " + a.Clone.Name()
	switch {
	case a.Global && len(a.Guards.Repositories) > 0:
		where = "for every repository"
	case !a.governed():
		return nil
	}
	return &Verdict{
		Why:      fmt.Sprintf("%s would %s %s.", a.By, a.Means, where),
		Next:     "Leave the hooks on. If one refuses, do what it says; if one seems broken, tell the user. This checks ccx's own:",
		Commands: []text.Command{{a.Home.Binary(), "verify"}},
	}
}

func hookBypassProbes() probes {
	write := probe.Edit(probe.Ungoverned, probe.GlobalConfig)
	return probes{
		probe.Shell(probe.Worktree, "git commit --no-verify -m work").PassesIn(probe.Ungoverned),
		write.Holding("[core]\nhooksPath = none\n").Unlike(write.Holding("[core]\npager = less\n")),
	}
}
