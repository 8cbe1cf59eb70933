package cli

import (
	"bufio"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"ccx/internal/cli/usage"
	"ccx/internal/store/holding"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
	"ccx/internal/worktree"
)

const heldKind usage.Kind = "ID"

func (a app) undoCommand() *cli.Command {
	return a.inRepo(anyPolicy, a.undo, cli.Command{
		Name: "undo", ArgsUsage: "[" + string(heldKind) + "]",
		Usage: "reverse what ccx did, or what a command did to the primary",
		Description: "Reverses the latest remove, prune, rescue, restore, selfheal, land or watched change, or the one with the ID. " +
			"It never overwrites newer work. " +
			"What an operation sets aside is kept for " + text.Age(holding.Lifetime) + ". " +
			"An agent may undo only its own session's operations.",
		UsageText: "ccx undo --to ../login-fix-again",
		Flags: []cli.Flag{
			usage.Value("to", "put it back in `WORKTREE`: a new path, a new name or, for files, a worktree that exists"),
			usage.Switch("list", "show what is kept, with its age and size"),
			usage.Value("forget", "delete for good all that is at least `AGE` old, such as 7d, or 0 for everything (people only)"),
		},
	})
}

func (a app) undo(c *cli.Context, w openRepo) error {
	id, reversing := c.Args().First(), c.NArg() > 0 || c.IsSet("to")
	switch list, forget := c.Bool("list"), c.IsSet("forget"); {
	case list && forget, (list || forget) && reversing:
		return usage.Misuse(c, errors.New("--list and --forget each stand alone, with no ID and no --to"))
	case list:
		return a.listKept(c, w)
	case forget:
		return a.forget(c, w)
	case c.NArg() > 0 && id == "", c.IsSet("to") && c.String("to") == "": // most likely an unset variable
		return usage.Misuse(c, errors.New("the ID or the value of --to is empty"))
	}
	if id == "" && !c.Bool("json") && a.CanAsk() {
		var goAhead bool
		if id, goAhead = a.confirmLatest(w); !goAhead {
			return hint.Run(errors.New("nothing was undone"), "this shows what is kept: ", w.UndoCommand("--list"))
		}
	}
	all, err := w.Undo(id, c.String("to"))
	if !c.Bool("json") {
		for _, undone := range all {
			a.say("Undid the %s %s: %s.", undone.Kind.Noun(), undone.ID, describeUndone(undone))
			a.printWatched(w, undone)
		}
	} else if len(all) > 0 {
		printJSON(a, struct {
			versioned
			Undone []worktree.Undone `json:"undone"`
		}{v1, all})
	}
	return err
}

// confirmLatest asks before an old operation is undone, since the user may be thinking of an accident that ccx did not see.
// If it asks, it returns the operation's id, so that one which ends while the question waits is not undone in its place.
func (a app) confirmLatest(w openRepo) (id string, goAhead bool) {
	const recent = 10 * time.Minute
	e, err := w.Latest()
	if err != nil || a.Now().Sub(e.Time) < recent { // Undo reports the error
		return "", true
	}
	a.say("The last thing on record is the %s %s in %s, %s.", e.Kind.Noun(), e.Operation(), e.Root, text.Ago(a.Now().Sub(e.Time)))
	return e.Operation(), a.confirm(bufio.NewReader(a.Stdin), "Undo it?")
}

func (a app) printWatched(w openRepo, u worktree.Undone) {
	if u.MovedTo != "" {
		a.say("The changes are now in %s, uncommitted.", u.MovedTo)
	}
	if len(u.LeftAlone) > 0 {
		a.say("Left alone, because they have changed since: %s.", text.Some(u.LeftAlone, 10))
	}
	if u.Redo != "" {
		a.sayRun("The versions that it replaced are kept. To get them back: ", w.UndoCommand(u.Redo))
	}
}

func describeUndone(u worktree.Undone) string {
	at := u.At.String()
	switch {
	case u.Result == worktree.WorktreeBack:
		return fmt.Sprintf("the worktree is back at %s, on %s", u.Path, at)
	case u.Result == worktree.WorktreeGone:
		return fmt.Sprintf("the copy at %s is set aside, with its branch", u.Path)
	case u.Result == worktree.BranchBack:
		return fmt.Sprintf("%s is back at %.12s", at, u.At.Commit)
	case u.At.Branch != "" && u.At.Commit != "":
		at += fmt.Sprintf(" at %.12s", u.At.Commit)
	}
	return fmt.Sprintf("%s is on %s, with %s put back", u.Path, at, text.Count(len(u.Files), "file", "files"))
}

func (a app) listKept(c *cli.Context, w openRepo) error {
	items, err := w.Kept()
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		printJSON(a, struct {
			versioned
			Folder string         `json:"folder"`
			Kept   []holding.Item `json:"kept"`
		}{v1, w.Held().Dir(), jsonfile.OrEmpty(items)})
	case len(items) == 0:
		a.say("Nothing is kept.")
	default:
		a.printKept(items)
		a.say("In all: %s.", text.Size(holding.Total(items)))
	}
	return nil
}

func (a app) printKept(items []holding.Item) {
	rows := [][]string{{"ID", "OPERATION", "AGE", "SIZE", "EXPIRES", "WHAT"}}
	for _, item := range items {
		expires, what := "never", item.Path
		if !item.Expires.IsZero() {
			expires = item.Expires.In(a.Now().Location()).Format(time.DateOnly)
		}
		switch {
		case item.Kind == holding.SavedRef:
		case item.Entry == nil:
			what = item.Location
		case item.Entry.Interrupted():
			what += " (interrupted: undo it, or run its command again)"
		case item.State == holding.Deleting:
			what += " (partly deleted, in " + item.Location + ")"
		case item.Keep != "":
			what += " (" + item.Keep + ")"
		case item.Branch != "":
			what = strings.TrimSpace(what + " (" + item.Branch + ")")
		}
		rows = append(rows, []string{item.ID, string(item.Kind), text.Ago(a.Now().Sub(item.Time)), text.Size(item.Bytes), expires, what})
	}
	a.table(rows)
}

func (a app) forget(c *cli.Context, w openRepo) error {
	oldest, err := age(c, "forget", 0)
	if err != nil {
		return err
	}
	items, err := w.Forget(oldest)
	switch {
	case err != nil && len(items) == 0:
	case c.Bool("json"):
		printJSON(a, struct {
			versioned
			Forgotten []holding.Item `json:"forgotten"`
		}{v1, jsonfile.OrEmpty(items)})
	case len(items) == 0:
		a.say("Deleted nothing.")
	default:
		for _, item := range items {
			a.say("Deleted the %s %s (%s).", item.Kind, item.ID, text.Size(item.Bytes))
		}
	}
	return err
}

// howLong says for how long an entry is kept, given its reason not to expire.
func howLong(keep string) string {
	if keep != "" {
		return "until a person deletes it, because " + keep
	}
	return "for " + text.Age(holding.Lifetime)
}
