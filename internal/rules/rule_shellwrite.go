package rules

import "ccx/internal/rules/probe"

// ShellWrite is PrimaryWrite for the shell tools, and has the same verdict.
const ShellWrite ID = "shell-write"

func shellWriteProbes() probes {
	return fromAWorktree("echo x > ../primary/"+probe.Tracked, "echo x > ../worktree/"+probe.Tracked)
}
