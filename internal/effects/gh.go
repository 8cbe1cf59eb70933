package effects

import (
	"ccx/internal/argv"
	"ccx/internal/shell"
)

// gh plays the commands of GitHub's and GitLab's programs that run git in the current checkout.
func (a *analyser) gh(cmd shell.Command) shell.Outcome {
	const options argv.Spec = "repo|R= branch|b= base= name|n= upstream-remote-name|u= checkout|c force|f help|h"
	c := gitCall{analyser: a, Args: options.Parse(cmd.Args), cmd: cmd}
	group, action := c.Operand(0), c.Operand(1)
	if c.Has("help") || !group.In("pr mr co issue repo") || !c.locate() {
		return a.unfollowed(cmd.Args)
	}
	if group == "co" {
		group, action = "pr", "checkout"
	}
	kind := none
	switch group + " " + action {
	case "pr checkout", "pr co", "mr checkout", "mr co":
		c.by, kind = string(cmd.Program+" "+group)+" checkout", Switch
	case "issue develop":
		c.by, kind = "gh issue develop", when(c.Has("checkout"), Switch)
	case "repo sync":
		c.by, kind = "gh repo sync", when(c.Has("force") && len(c.Operands) == 2, Discard)
	case "repo clone":
		if c.Dashes >= 2 { // the rest are git's own options
			c.Operands = c.Operands[:c.Dashes]
		}
		c.Operands = c.After(2)
		clone(c)
	}
	c.act(kind, refsAndFiles)
	return shell.Outcome{}
}
