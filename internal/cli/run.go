package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"ccx/internal/cli/usage"
	"ccx/internal/git"
	"ccx/internal/policy"
	"ccx/internal/projecthook"
	"ccx/internal/projecthook/unstaged"
	"ccx/internal/rules"
	"ccx/internal/store/approved"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
)

func (a app) runCommand() *cli.Command {
	return a.inRepo(uncheckedPolicy, a.run, cli.Command{
		Name: "run", ArgsUsage: string(eventKind),
		Usage: "run the project's own hooks, by hand or in CI",
		Description: "EVENT is a git hook, such as pre-commit. Needs no install: where no hooks are approved, " +
			"it runs those of this checkout's policy. Exits 1 if one fails.",
		UsageText: "ccx run pre-commit --all-files",
		Flags: []cli.Flag{
			usage.Switch("all-files", "check every tracked file, and stage nothing"),
			usage.List("only", "run only `HOOK` (can be repeated)"),
			usage.List("message", "check the message in `FILE` (default: that of HEAD)"),
			usage.Switch("unapproved", "run this checkout's hooks, not the approved ones"),
		},
	})
}

type runResult struct {
	Schema   int       `json:"schema"`
	Exit     int       `json:"exit"`
	Event    git.Hook  `json:"event"`
	Approved bool      `json:"approved"` // false for the checkout's own hooks
	Hooks    []ranHook `json:"hooks"`
}

type ranHook struct {
	Name    rules.ID           `json:"name"`
	Status  projecthook.Status `json:"status"`
	Mode    policy.Mode        `json:"mode"`
	Detail  string             `json:"detail,omitempty"`
	Caveat  string             `json:"caveat,omitempty"`
	Output  string             `json:"output"`
	Fixed   []string           `json:"fixed"`
	Seconds float64            `json:"seconds"`

	say string
}

// hookSet is the hooks that ccx run chooses from.
type hookSet struct {
	hooks  approved.Hooks
	copies home.Dir
	mode   func(approved.Hook) policy.Mode
}

func (a app) run(c *cli.Context, w openRepo) error {
	event, err := a.eventOf(c, w)
	if err != nil {
		return err
	}
	if err := (unstaged.Checkout{Host: event.Host, Checkout: w.here}).Recover(); err != nil {
		return err
	}
	temp, err := os.MkdirTemp(a.Abs(a.Env.TempDir()), "ccx-run-")
	if err != nil {
		return hint.With(err, "set TMPDIR to a folder that you can write in")
	}
	defer func() { _ = disk.RemoveAll(temp) }()
	set, err := a.hooksToRun(c, w, home.Dir(temp))
	if err != nil {
		return err
	}
	hooks, err := only(c, set.hooks, event.Hook)
	message, messageErr := a.path(c, "message")
	if err = cmp.Or(err, messageErr); err != nil {
		return err
	}
	// A hook that is off still runs when it is asked for by name.
	toRun := hooks.Where(func(h approved.Hook) bool { return set.mode(h) != policy.Off || c.IsSet("only") })
	var results []projecthook.Result
	if event.Copies = set.copies; len(toRun) > 0 {
		if event, err = event.LikeGit(temp, message); err == nil {
			results, err = event.Run(toRun)
		}
	}
	if errors.Is(err, projecthook.ErrInterrupted) {
		a.complain(errors.New("interrupted, so the hooks have not all run"))
		return exitCode(exitInterrupted)
	} else if err != nil {
		return err
	}
	return a.showRun(c, newRunResult(event.Hook, set.copies == w.Home, hooks, set.mode, results))
}

func (a app) eventOf(c *cli.Context, w openRepo) (event projecthook.Event, err error) {
	hook := git.Hook(c.Args().First())
	switch {
	case hook == policy.Command:
		err := errors.New("a command guard runs nothing")
		return event, usage.Misuse(c, hint.Run(err, "to try one, run: ", "ccx explain --tool Bash COMMAND"))
	case !hook.In(git.ClientHooks...):
		return event, usage.Misuse(c, text.Unknown("event", string(hook), git.ClientHooks))
	case c.IsSet("message") && !hook.GetsMessage():
		return event, usage.Misuse(c, fmt.Errorf("git gives %s no message", hook))
	case w.here.Root == "":
		return event, errNoCheckout
	}
	event = projecthook.Event{Host: a.Host, Checkout: w.here, Hook: hook, AllFiles: c.Bool("all-files")}
	if event.Host.Dir = w.here.Root; a.Abs(".") != w.here.Root { // otherwise another tool's hook may have started us, with git's own index
		event.Host.Env = git.WithoutRepoEnv(a.Env)
	}
	return event, nil
}

// hooksToRun takes the approved hooks if there are any, so that a pull changes nothing here either. temp is for the scripts of others.
func (a app) hooksToRun(c *cli.Context, w openRepo, temp home.Dir) (hookSet, error) {
	setting := rules.Setting{Guards: w.guards}
	clone, _ := w.guards.Repositories.Governing(w.here)
	declared, err := projecthook.ReadIn(w.here.Root, a.Env)
	err = cmp.Or(err, declared.Err())
	set, pol := hookSet{hooks: setting.ProjectHooks(clone), copies: w.Home}, w.Policy
	switch {
	case len(set.hooks) > 0 && !c.Bool("unapproved"):
		if err != nil || len(declared.Changes(set.hooks, w.Home)) > 0 {
			a.warn("this checkout's hooks are not those that were approved. The approved ones run; --unapproved runs the checkout's")
		}
	case err != nil:
		return set, err
	default:
		set, pol = hookSet{hooks: declared.Hooks, copies: temp}, declared.Policy
		err = declared.CopyScripts(temp)
		if err != nil {
			return set, err
		}
	}
	set.mode = func(h approved.Hook) policy.Mode { return setting.ModeOf(h, clone, pol) }
	return set, nil
}

// only keeps the hooks of an event, or those of them that --only names.
func only(c *cli.Context, all approved.Hooks, event git.Hook) (approved.Hooks, error) {
	if c.IsSet("only") && len(all) == 0 {
		return nil, usage.Misuse(c, errors.New("this project has no hooks for --only to name"))
	}
	names, err := choices(c, "only", "hook", all.Names())
	for _, name := range names {
		if hook, _ := all.Named(name); hook.On != event {
			return nil, usage.Misuse(c, fmt.Errorf("%s runs on %s, not on %s", name, hook.On, event))
		}
	}
	return all.On(event).Where(func(h approved.Hook) bool { return len(names) == 0 || slices.Contains(names, h.Name) }), err
}

func newRunResult(event git.Hook, isApproved bool, hooks approved.Hooks, mode func(approved.Hook) policy.Mode,
	results []projecthook.Result,
) runResult {
	out := runResult{Schema: 1, Event: event, Approved: isApproved, Hooks: []ranHook{}}
	for _, hook := range hooks {
		ran := ranHook{Name: hook.Name, Mode: mode(hook), Fixed: []string{}, say: hook.Say}
		ran.Status, ran.Detail = projecthook.Skipped, "is turned off"
		if i := slices.IndexFunc(results, func(r projecthook.Result) bool { return r.Hook.Name == hook.Name }); i >= 0 {
			r := results[i]
			ran.Status, ran.Detail, ran.Output, ran.Fixed = r.Status, r.Cause, r.Output, jsonfile.OrEmpty(r.Fixed)
			ran.Caveat = r.Caveat
			if ran.Seconds = r.Took.Round(time.Millisecond).Seconds(); r.Status == projecthook.Skipped {
				ran.Detail = "has no matching file"
			}
		}
		if ran.Status == projecthook.Failed && ran.Mode != policy.Warn {
			out.Exit = exitFailed
		}
		out.Hooks = append(out.Hooks, ran)
	}
	return out
}

func (a app) showRun(c *cli.Context, result runResult) error {
	if c.Bool("json") {
		printJSON(a, result)
		return exitCode(result.Exit)
	}
	if len(result.Hooks) == 0 {
		a.say("This project has no %s hook.", result.Event)
	}
	for _, ran := range result.Hooks {
		switch {
		case ran.Status == projecthook.Skipped:
			a.say("--   %s %s", ran.Name, ran.Detail)
		case ran.Status == projecthook.Passed && len(ran.Fixed) > 0:
			a.say("OK   %s fixed and staged %s", ran.Name, text.Some(ran.Fixed, 5))
		case ran.Status == projecthook.Passed:
			a.say("OK   %s", ran.Name)
		case ran.Mode == policy.Warn:
			a.say("WARN %s %s", ran.Name, ran.Detail)
		default:
			a.say("FAIL %s %s", ran.Name, ran.Detail)
		}
		if ran.Caveat != "" {
			a.say("WARN %s %s", ran.Name, ran.Caveat)
		}
		if ran.Status == projecthook.Failed {
			a.print(ran.Output)
			if ran.say != "" {
				a.say("%s", ran.say)
			}
		}
	}
	return exitCode(result.Exit)
}
