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
		a.disk.Mention(cmd.Args, true)
		return shell.Outcome{}
	}
	kind := none
	switch {
	case group == "co" || group.In("pr mr") && action.In("checkout co"):
		c.by, kind = string(cmd.Program+" "+group.Replace("co", "pr"))+" checkout", Switch
	case group == "issue" && action == "develop" && c.Has("checkout"):
		c.by, kind = "gh issue develop", Switch
	case group == "repo" && action == "sync" && c.Has("force") && len(c.Operands) == 2:
		c.by, kind = "gh repo sync", Discard
	case group == "repo" && action == "clone":
		if c.Dashes >= 2 {
			c.Operands = c.Operands[:c.Dashes]
		}
		c.Operands = c.After(2)
		clone(c)
	}
	c.act(kind, refsAndFiles)
	return shell.Outcome{}
}

// unnamed is a program whose name is not known. If it is called as git would be, it may well be git.
func (a *analyser) unnamed(cmd shell.Command) shell.Outcome {
	c := gitCall{analyser: a, cmd: cmd, global: gitOptions.ParseLeading(cmd.Args)}
	if v := verbs[c.global.Operand(0)]; (v.kind != none || v.refine != nil) && c.locate() {
		c.doubtInPrimary("a program that is only known when the command runs may be git")
	}
	a.disk.Mention(cmd.Args, true)
	return shell.Outcome{}
}
