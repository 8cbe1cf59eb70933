package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ccx/internal/agent/sessions"
	"ccx/internal/cli/usage"
	"ccx/internal/policy"
	"ccx/internal/rules"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
	"ccx/internal/team"
)

func (a app) sendCommand() *cli.Command {
	return a.inRepo(anyPolicy, a.send, cli.Command{
		Name: "send", ArgsUsage: string(worktreeKind + " " + usage.Text),
		Usage:       "leave a note for the session in a worktree",
		Description: "It gets the note once, at its next prompt or tool call. WORKTREE is a branch, a folder's name or a path.",
		UsageText:   "ccx send login-fix 'I am renaming auth.go'",
	})
}

func (a app) send(c *cli.Context, w openRepo) error {
	message := strings.Join(strings.Fields(c.Args().Get(1)), " ")
	_, governed := w.guards.Repositories.Governing(w.Main())
	announce, _ := rules.Find(rules.Announce)
	standing := rules.Setting{Guards: w.guards}.StandingOf(announce, w.Clone, w.Policy)
	const lead = "a person can run: "
	switch {
	case message == "":
		return usage.Misuse(c, errors.New("TEXT is empty"))
	case !governed:
		return hint.Run(fmt.Errorf("%s is not governed, so no hook would deliver the note", w.Name()), lead, a.Command()+" install")
	case !slices.Contains(w.guards.Rules, rules.Announce):
		return hint.Run(errors.New("the rule announce is off, so no hook would deliver the note"),
			lead, a.Command()+" install --refresh --enable announce")
	case standing.Mode == policy.Off:
		return hint.With(fmt.Errorf("no hook would deliver the note, because %s", standing.Cause()), "the rule is announce: see verify")
	}
	to, err := w.Find(c.Args().First())
	if err != nil {
		return err
	}
	roster := w.Registry.Read()
	note := team.Note{Sent: a.Now(), From: cmp.Or(w.here.Root, w.Name()), For: to.Root, Text: message}
	if caller := a.caller(); caller.IsAgent {
		note.Session, note.Name = caller.Session, roster.Self().Name
	}
	if err := w.Notes().Post(team.ToCheckout(to.GitDir), note); err != nil {
		return err
	}
	root, there := to.Root, roster.In(to)
	if len(message) > team.MaxText {
		a.warn(fmt.Sprintf("the note is cut to %d bytes", team.MaxText))
	}
	switch {
	case c.Bool("json"):
		printJSON(a, struct {
			versioned
			To       string             `json:"to"`
			Sessions []sessions.Session `json:"sessions"`
		}{v1, root, jsonfile.OrEmpty(there)})
	case len(there) == 0:
		a.say("The note waits for %s, where no other session is live now.", root)
	default:
		a.say("The note waits for the next prompt or tool call in %s, which has %s.", root, text.Count(len(there), "session", "sessions"))
	}
	return nil
}
