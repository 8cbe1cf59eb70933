package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ccx/internal/agent"
	"ccx/internal/agent/sessions"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
	"ccx/internal/worktree"
)

// way writes the advice that takes one session to a worktree, and its work from there to the trunk.
// It always leads to a nested worktree, whatever the policy's layout: a client keeps its session below the folder that it started in.
type way struct {
	worktree.Repo
	session string
	cwd     string        // where the session's next command runs; "" if that is not known
	here    repo.Checkout // that holds cwd
	roster  func() sessions.Roster
	client  agent.Client
	// mover is the session's client, if that may move it into a worktree.
	mover agent.Mover
	// avoid is a worktree that is not the session's, though it may have worked there.
	avoid repo.Checkout
}

func (s Session) way(r worktree.Repo) way {
	w := way{Repo: r, session: s.Event.Session, cwd: s.Event.Cwd, here: s.here(), roster: s.roster, client: s.Client}
	if s.Event.Subagent == "" && w.here.GitDir == r.CommonDir && !slices.Contains(s.Guards.Rules, Relocate) {
		w.mover, _ = s.Client.(agent.Mover)
	}
	return w
}

// own returns the worktree that the session already has: the one that it is in, else the last that it wrote in or made.
func (w way) own() (own repo.Checkout, found bool) {
	if w.here.Linked() && w.here.CommonDir == w.CommonDir && w.here.Root != "" && w.here != w.avoid {
		return w.here, true
	}
	var latest time.Time
	for _, c := range w.Linked() {
		used := w.Registry.LastUsed(c)
		if used.IsZero() && (worktree.IsSuggested(c.Root, w.session) || w.roster().SelfSitsIn(c)) {
			used = c.Made()
		}
		if _, exists := repo.At(c.Root); exists && used.After(latest) && c != w.avoid && !w.roster().Sits(c) {
			own, latest = c, used
		}
	}
	return own, !latest.IsZero()
}

// toWorktree ends a verdict, whose Next asks for a worktree, with the way to the session's own.
func (w way) toWorktree(v *Verdict) *Verdict {
	if own, found := w.own(); found {
		return w.back(v, own)
	}
	name, possible := w.Suggest(w.session)
	switch {
	case !possible:
		v.Next = worktree.NeedsFirstCommit
		return v
	case w.mover != nil:
		v.Next += " " + w.mover.EnterNew(name) + " If you lack that tool, this makes one and prints its path:"
	default:
		v.Next += w.obstacleToNew(name) + " This makes one and prints its path. Work there from then on:"
	}
	v.Commands = append(v.Commands, w.nested("new", name))
	return v
}

func (w way) back(v *Verdict, own repo.Checkout) *Verdict {
	has := " You have one: " + own.Root + ". "
	switch nested := disk.Contains(w.Primary, own.Root); {
	case own == w.here:
		v.Next += " You are in one: " + own.Root + ". Use the paths inside it, and stay there:"
	case nested && w.mover != nil && !w.roster().SelfSitsIn(own):
		v.Next += has + w.mover.Enter(own.Root) + " If you lack that tool:"
	case nested && w.mover != nil:
		v.Next += has + "Go back to it:"
	default:
		v.Next += has + "Edit the files there." + w.obstacle(own.Root) +
			" Your shell may not stay in that folder, so start each command with:"
	}
	v.Commands = append(v.Commands, text.Command{"cd", own.Root})
	return v
}

// withWork is toWorktree for a session whose work may lie uncommitted in the primary.
func (w way) withWork(v *Verdict) *Verdict {
	if own, found := w.own(); found {
		return w.back(v, own)
	}
	name, possible := w.Suggest(w.session)
	if !possible {
		v.Next = worktree.NeedsFirstCommit
		return v
	}
	v.Next += w.obstacleToNew(name) +
		" This copies the work to a new worktree and prints its path. Go on there, and tell the user that the primary has it too:"
	v.Commands = append(v.Commands, w.nested("rescue", name))
	return v
}

// obstacle is what the client has to add about a worktree, after a space, or "".
func (w way) obstacle(root string) string {
	if w.client == nil {
		return ""
	}
	return strings.TrimRight(" "+w.client.Obstacle(cmp.Or(w.roster().Self().Cwd, w.here.Root, w.Primary), root), " ")
}

func (w way) obstacleToNew(name string) string {
	w.Policy.WorktreeLayout = policy.Nested
	return w.obstacle(w.Policy.WorktreeDir(w.Clone, name))
}

func (w way) nested(verb, name string) text.Command {
	return w.Command(w.cwd, verb, "--layout", string(policy.Nested), name)
}

// finish says how work gets from a worktree to the trunk here.
func (w way) finish() string {
	const lead = "When your work is committed and tested, "
	land := w.Command(w.Name(), "land").String()
	switch remote := w.Remote(); {
	case w.AgentsMayLand():
		return lead + "put it on the trunk by running this in the worktree: " + land
	case remote != "":
		return lead + "push your branch: " + text.Command{"git", "push", "-u", remote, "HEAD"}.String()
	}
	return lead + "ask the user to run this in the worktree: " + land
}
