package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ccx/internal/coord"
	"ccx/internal/hint"
	"ccx/internal/jsonfile"
	"ccx/internal/rules"
	"ccx/internal/sessions"
	"ccx/internal/text"
	"ccx/internal/usage"
)

func (a app) sendCommand() *cli.Command {
	return a.inRepo(anyPolicy, a.send, cli.Command{
		Name: "send", ArgsUsage: string(worktreeKind + " " + usage.Text),
		Usage:       "leave a note for the session in a worktree",
		Description: "It gets the note once, at its next prompt or tool call. WORKTREE is a branch, a folder's name or a path.",
		UsageText:   "ccx send login-fix 'I am renaming auth.go'",
	})
}

func (a app) send(c *cli.Context, w workplace) error {
	message := strings.Join(strings.Fields(c.Args().Get(1)), " ")
	_, governed := w.guards.Repositories.Governing(w.Main())
	remedy := "a person can run: " + a.Command() + " install"
	switch {
	case message == "":
		return usage.Misuse(c, errors.New("TEXT is empty"))
	case !governed:
		return hint.With(fmt.Errorf("%s is not governed, so no hook would deliver the note", w.Name()), remedy)
	case !slices.Contains(w.guards.Rules, rules.Announce):
		return hint.With(errors.New("the rule announce is off, so no hook would deliver the note"), remedy+" --refresh --enable announce")
	}
	root, there, err := w.Send(c.Args().First(), cmp.Or(w.here.Root, w.Name()), message)
	if err != nil {
		return err
	}
	if len(message) > coord.MaxText {
		a.warn(fmt.Sprintf("the note is cut to %d bytes", coord.MaxText))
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
