package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"ccx/internal/child"
	"ccx/internal/client"
	"ccx/internal/git"
	"ccx/internal/host"
	"ccx/internal/jsonfile"
	"ccx/internal/probe"
	"ccx/internal/report"
	"ccx/internal/settings"
	"ccx/shims"
)

// wiring is how one settings file would have the client start ccx.
type wiring struct {
	entries []settings.Entry
	env     host.Env
	silent  string // why the client would run none of the entries
}

// userSettings lists the settings file of each config root, once.
func (e *exam) userSettings() []string {
	var paths []string
	for _, root := range e.verified.Scanned.ConfigRoots {
		if path := client.UserSettings(root); !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (e *exam) wirings() groups[wiring] {
	var all groups[wiring]
	for _, path := range e.userSettings() {
		all.add(e.wiring(path), path, func(a, b wiring) bool { return reflect.DeepEqual(a, b) })
	}
	return all
}

func (e *exam) wiring(path string) wiring {
	const ignored = "the client ignores the settings"
	doc, _, err := settings.Load(path)
	if err != nil {
		return wiring{silent: ignored}
	}
	if flaw := doc.Flaw(); flaw != nil && flaw.Certain(e.client) {
		return wiring{silent: ignored}
	}
	if off, _ := doc.DisableAllHooks(); off {
		return wiring{silent: "disableAllHooks is set"}
	}
	if name, set := client.SilencingVariable(slices.Concat(e.host.Env, doc.Env())); set {
		return wiring{silent: name + " is set"}
	}
	return wiring{entries: doc.Owned(shims.Owns(e.home.Binary())), env: doc.Env()}
}

// handler returns the entry that the client would run for a call, and heed. Of several copies, the last counts.
func (w wiring) handler(call client.Call) (settings.Entry, *finding) {
	why, subject := w.silent, cmp.Or(call.Tool, client.Tool(call.Source), "a prompt") // what a matcher is held against
	for _, entry := range slices.Backward(w.entries) {
		if entry.Event != call.Event || entry.If != "" || !entry.Matcher.Reaches(subject) {
			continue
		}
		if !entry.Async {
			return entry, nil
		}
		why = "the entry is async, so its refusals are ignored"
		break
	}
	switch {
	case why != "":
	case len(w.entries) == 0:
		why = "ccx has no entry"
	default:
		why = fmt.Sprintf("no %s entry of ccx's reaches %s", call.Event, subject)
	}
	return settings.Entry{}, &finding{status: report.Off, detail: "the client would not start ccx: " + why}
}

// caller plays the client's part for one wiring.
type caller struct {
	wiring
	scene probe.Scene
	user  host.Env
	ctx   context.Context
	// giveUp spares the other calls the wait, once one has hung.
	giveUp context.CancelCauseFunc
}

// put judges what the client would make of the answer to a call.
func (c caller) put(s shot) finding {
	answer, failure := c.call(s)
	if failure != nil {
		return *failure
	}
	return reaction{answer.Denies, answer.Text}.judge(s.act, s.by)
}

// call runs the exact command of the settings, and reads its answer as the client would.
func (c caller) call(s shot) (answer client.Answer, failure *finding) {
	entry, off := c.handler(s.call)
	if off != nil {
		return answer, off
	}
	limit := patience
	if entry.Timeout > 0 && entry.Timeout < patience.Seconds() {
		limit = time.Duration(entry.Timeout * float64(time.Second))
	}
	s.call.Session = c.scene.Session()
	result, err := child.Process{
		Command: entry.CommandLine(), Dir: s.call.Cwd, Stdin: jsonfile.Marshal(s.call, ""), Limit: limit,
		Env: slices.Concat(git.Untied(slices.Concat(c.user, c.env)), s.env, agent(c.scene), host.Env{"CLAUDE_PROJECT_DIR=" + s.call.Cwd}),
	}.Run(c.ctx)
	if _, late := errors.AsType[child.LateError](err); late || c.ctx.Err() != nil {
		c.giveUp(err)
		return answer, new(unfired(fmt.Errorf("the hook was stopped: %w", context.Cause(c.ctx))))
	}
	outcome := "goes on without it"
	if entry.OnFailure == settings.Block {
		outcome = "refuses every call"
	}
	answer, ignored := s.call.Event.ReadAnswer(result.Stdout)
	switch {
	case err != nil:
		failure = new(broken("the hook cannot be started (%v), so the client %s", err, outcome))
	case result.Exit == 2 && s.call.Event.CanRefuse():
		answer = client.Answer{Denies: true, Text: result.Complaint()}
	case result.Exit != 0:
		failure = new(broken("the hook fails (%s), so the client %s", result.Complaint(), outcome))
	case ignored != nil:
		failure = new(broken("the client would ignore the hook's answer: %v", ignored))
	case answer.Allows:
		failure = new(broken(`the hook answers "allow", which skips the user's permission prompt`))
	}
	return answer, failure
}

// person is the environment that keeps a probe's receipts in its scene.
func person(scene probe.Scene) host.Env {
	return host.Env{probe.Variable + "=" + string(scene), host.SessionVariable + "=" + scene.Session()}
}

func agent(scene probe.Scene) host.Env { return append(person(scene), host.ClientVariable+"=1") }
