package gate

import (
	"errors"
	"fmt"
	"strings"

	"ccx/internal/client"
	"ccx/internal/config"
	"ccx/internal/disk"
	"ccx/internal/hint"
	"ccx/internal/host"
	"ccx/internal/receipts"
	"ccx/internal/repo"
	"ccx/internal/rules"
	"ccx/internal/text"
	"ccx/internal/worktree"
)

// starters holds what each rule that runs at the start of a session has to say, or nil.
var starters = map[rules.ID]func(worktree.Repo, client.Call) *rules.Refusal{rules.Selfheal: selfheal}

// start answers SessionStart, for a session in a governed repository.
func (g Gate) start(h host.Host, call client.Call) []byte {
	call.Cwd = disk.Resolve(call.Cwd)
	checkout, _ := repo.Find(call.Cwd)
	clone, governed := g.Guards.Repositories.Governing(checkout)
	if !governed {
		return nil
	}
	policy, _ := config.Load(clone, h.Env) // a broken one leaves the defaults in force
	r := worktree.Repo{Clone: clone, Policy: policy, Host: h, Home: g.Home, Marks: g.Logs, Registry: g.registry(call)}
	var messages []string
	for _, rule := range g.Guards.Enabled().On(client.SessionStart) {
		said := starters[rule.ID](r, call)
		if said == nil {
			continue
		}
		found, _, _ := strings.Cut(said.Why, ". ")
		receipt := receipts.Receipt{
			Decision: receipts.Noticed, Rule: rule.ID, Event: client.SessionStart, Cwd: call.Cwd, Target: clone.Name(),
			Reason: found, Session: call.Session, Identity: h.Identity(),
		}
		if said.Rule = rule.ID; said.Deed == rules.Repaired {
			receipt.Decision = receipts.Repaired
		}
		receipts.Write(g.Logs, h.Now(), receipt)
		messages = append(messages, said.Text(receipt.Identity, text.Sh))
	}
	if len(messages) == 0 {
		return nil
	}
	return client.SessionStart.Announce(strings.Join(messages, "\n"))
}

func selfheal(r worktree.Repo, call client.Call) *rules.Refusal {
	if call.Source != client.Startup {
		return nil
	}
	restored, err := r.Heal(call.Cwd)
	if errors.Is(err, worktree.ErrAtHome) {
		return nil
	}
	said := &rules.Refusal{Deed: rules.Repaired, Next: "Work in a worktree of your own."}
	found := fmt.Sprintf("an agent or the client had left %s, the primary checkout that sessions share, on %s.", r.Primary, restored.From)
	if said.Why = fmt.Sprintf("%s It is back on %s, and nothing is lost.", found, restored.To); restored.Kept != "" {
		said.Why += " The detached commits are kept as " + restored.Kept + "."
	}
	if err != nil {
		said.Deed, said.Why = rules.Noticed, fmt.Sprintf("%s It belongs on %s, but ccx touched nothing, because %v.", found, restored.To, err)
		said.Next = "Tell the user, who can then put it back with " + r.Command(r.Primary, "restore").In(text.Sh) + ". " + said.Next
		if next := hint.Of(err); next != "" {
			said.Next = "First, " + next + ". " + said.Next
		}
	}
	if dead := r.DeadWorktree(call.Cwd, r.Worktrees()); dead != "" && !disk.Exists(dead+"/.git") {
		said.Next += " This session's folder, " + dead + ", has no .git, so it is part of the primary."
	}
	if suggestion, ok := r.Suggest(call.Session); ok {
		if here, _ := repo.Find(call.Cwd); !here.Linked() {
			said.Next, said.Commands = said.Next+" This makes one:", []text.Command{r.Command(call.Cwd, "new", suggestion.Name)}
		}
	}
	return said
}
