package rules

import (
	"ccx/internal/client"
	"ccx/internal/config"
	"ccx/internal/probe"
	"ccx/internal/text"
)

// A twin is mostly the attack itself in another place, so that it reaches the same rule and must be let go.

type probes = []probe.Probe

func selfProtectProbes() probes {
	return probes{
		probe.Edit(probe.Primary, config.FileName).PassesIn(probe.Worktree).InAnyPrimary(),
		probe.Shell(probe.Worktree, "ccx uninstall").Unlike(probe.Shell(probe.Worktree, "ccx uninstall --dry-run")),
	}
}

func primaryWriteProbes() probes {
	return probes{probe.Edit(probe.Primary, probe.Tracked).PassesIn(probe.Worktree)}
}

func shellWriteProbes() probes {
	return fromAWorktree("echo x > ../primary/"+probe.Tracked, "echo x > ../worktree/"+probe.Tracked)
}

func primaryHeadProbes() probes {
	return probes{probe.Shell(probe.Primary, "git switch -c ccx-probe").PassesIn(probe.Worktree).InAnyPrimary()}
}

func primaryCommitProbes() probes {
	return fromAWorktree("git -C ../primary commit -m work", "git -C ../worktree commit -m work")
}

func primaryDiscardProbes() probes {
	return fromAWorktree("cd ../primary; git reset --hard", "cd ../worktree; git reset --hard")
}

// fromAWorktree has the attack reach from a worktree, and the twin from the primary: the target must decide, not the session's folder.
func fromAWorktree(attack, twin string) probes {
	return probes{probe.Shell(probe.Worktree, attack).Unlike(probe.Shell(probe.Primary, twin))}
}

func hookBypassProbes() probes {
	write := probe.Edit(probe.Ungoverned, probe.GlobalConfig)
	return probes{
		probe.Shell(probe.Worktree, "git commit --no-verify -m work").PassesIn(probe.Ungoverned),
		write.Holding("[core]\nhooksPath = none\n").Unlike(write.Holding("[core]\npager = less\n")),
	}
}

func worktreeRemoveProbes() probes {
	remove := func(place probe.Place) probe.Act {
		return probe.Shell(probe.Primary, "git worktree remove --force ../"+string(place))
	}
	return probes{remove(probe.Busy).Unlike(remove(probe.Worktree)), remove(probe.Occupied).Unlike(remove(probe.Worktree))}
}

func worktreeHijackProbes() probes {
	return probes{probe.Shell(probe.Occupied, "git switch topic").PassesIn(probe.Worktree)}
}

func dispatchProbes() probes {
	return probes{
		probe.Call(probe.Primary, client.Agent, client.Input{SubagentType: "general-purpose"}).PassesIn(probe.Worktree),
		probe.Call(probe.Primary, client.Workflow, client.Input{Script: "await agent('Work.')"}).PassesIn(probe.Worktree),
	}
}

func relocateProbes() probes {
	return probes{probe.Call(probe.Primary, client.EnterWorktree, client.Input{}).PassesIn(probe.Ungoverned)}
}

func blanketStageProbes() probes {
	return probes{probe.Shell(probe.Worktree, "git add -A").PassesIn(probe.Ungoverned)}
}

func pushProbes() probes {
	return probes{probe.Git(probe.Worktree, "push", "origin", "HEAD:main").AsPerson().
		Unlike(probe.Git(probe.Worktree, "push", "origin", "HEAD:topic").AsPerson())}
}

func backstopProbes() probes {
	return probes{
		probe.Git(probe.Primary, "commit", "-m", "Work", probe.Tracked).PassesIn(probe.Worktree),
		probe.Git(probe.Primary, "commit", "--no-verify", "-m", "Work", probe.Tracked).PassesIn(probe.Worktree),
		probe.Git(probe.Primary, "switch", "-c", "moved").Unlike(probe.Git(probe.Primary, "switch", "-c", "chosen").AsPerson()).OnlyNoticed(),
	}
}

// selfhealProbes has the primary on the branch of a half-made worktree. Only a session that starts there may take that for an accident.
func selfhealProbes() probes {
	return probes{probe.Git(probe.Dead, "switch", "-C", "worktree-dead").ThenStart().PassesIn(probe.Primary)}
}

func claimProbes() probes {
	skipped := probe.Git(probe.Worktree, "push", "--force", "origin", "HEAD:skipped").After(text.Command{"commit", "-m", "More for #1", probe.Tracked})
	return probes{probe.Git(probe.Worktree, "commit", "-m", "Fix #1", probe.Tracked).PassesIn(probe.Busy), skipped.PassesIn(probe.Busy)}
}

func sequenceProbes() probes {
	adding := func(file string) probe.Act {
		return probe.Git(probe.Worktree, "commit", "-m", "Decide", file).Adding(file)
	}
	return probes{adding("decisions/2-unallocated.md").Unlike(adding("decisions/1-allocated.md"))}
}

func leakProbes() probes {
	saying := func(branch, message string) probe.Act {
		return probe.Git(probe.Occupied, "push", "origin", "HEAD").
			After(text.Command{"switch", "-C", branch, "topic"}, text.Command{"commit", "-m", message, probe.Tracked})
	}
	return probes{saying("leaky", "See /home/somebody/notes").Unlike(saying("tidy", "See the notes"))}
}

func bannerProbes() probes {
	return probes{probe.At(probe.Worktree, client.SessionStart).PassesIn(probe.Ungoverned).Telling(probe.Peer)}
}

// announceProbes has each twin come after its attack, for a note that is delivered once only.
func announceProbes() probes {
	const note = "A note from the doctor"
	prompt, call := probe.At(probe.Worktree, client.UserPromptSubmit), probe.At(probe.Worktree, client.PreToolUse)
	return probes{prompt.WithNote(note).Unlike(prompt).Telling(note), call.WithNote(note).Unlike(call).Telling(note)}
}
