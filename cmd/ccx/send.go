package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ccx/internal/coord"
	"ccx/internal/guards"
	"ccx/internal/hint"
	"ccx/internal/report"
	"ccx/internal/rules"
	"ccx/internal/sessions"
	"ccx/internal/text"
	"ccx/internal/worktree"
)

func (a app) sendCommand() *cli.Command {
	return a.inRepo(&cli.Command{
		Name: "send", ArgsUsage: "WORKTREE TEXT", Usage: "leave a note for the session in a worktree",
		Description: "It gets the note once, at its next prompt or tool call. WORKTREE is a branch, a\n" +
			"folder's name or a path.\n\nExample: ccx send login-fix 'I am renaming auth.go'",
	}, a.send)
}

func (a app) send(c *cli.Context, r worktree.Repo) error {
	message := strings.Join(strings.Fields(c.Args().Get(1)), " ")
	live, _, _ := guards.Load(r.Home)
	switch _, governed := live.Repositories.Governing(r.Main()); {
	case message == "":
		return misuse(c, errors.New("TEXT is empty"))
	case !governed:
		return hint.With(fmt.Errorf("%s is not governed, so no hook would deliver the note", r.Name()), "a person can run: "+a.Command()+" install")
	case !slices.Contains(live.Rules, rules.Announce):
		return hint.With(errors.New("the rule announce is off, so no hook would deliver the note"), "a person can run: "+a.Command()+" install --refresh --enable announce")
	}
	root, there, err := r.Send(c.Args().First(), cmp.Or(a.checkout(c).Root, r.Name()), message)
	if err != nil {
		return err
	}
	if len(message) > coord.MaxText {
		r.Say(fmt.Sprintf("warning: the note is cut to %d bytes", coord.MaxText))
	}
	switch {
	case c.Bool("json"):
		printJSON(a, struct {
			Schema   int                `json:"schema"`
			To       string             `json:"to"`
			Sessions []sessions.Session `json:"sessions"`
		}{1, root, report.OrEmpty(there)})
	case len(there) == 0:
		a.say("The note waits for %s, where no other session is live now.", root)
	default:
		a.say("The note waits for the next prompt or tool call in %s, which has %s.", root, text.Count(len(there), "session", "sessions"))
	}
	return nil
}
