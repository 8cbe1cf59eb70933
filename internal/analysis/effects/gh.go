package effects

import (
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
)

// gh simulates the commands of GitHub's and GitLab's programs that run git in the current checkout.
func (a *analyser) gh(cmd bash.Command) bash.Outcome {
	const options argv.Spec = "repo|R= branch|b= base= name|n= upstream-remote-name|u= checkout|c force|f help|h"
	c := gitCall{analyser: a, Args: options.Parse(cmd.Args), cmd: cmd}
	group, action := c.Operand(0), c.Operand(1)
	a.predict(cmd)
	if c.Has("help") || !group.In("pr mr co issue repo") || !c.locate() {
		a.disk.Mention(cmd.Args)
		return bash.Outcome{}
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
		c.by, c.Operands = string(cmd.Program)+" repo clone", c.After(2)
		clone(c)
	}
	reported := len(a.Effects)
	c.act(kind, refsAndFiles)
	if kind != none || action == "merge" {
		c.verb = "gh"
		c.remember(reported)
	}
	return bash.Outcome{}
}
