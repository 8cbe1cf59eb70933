package adapter

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/settings"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
)

// Entry is one handler in a group.
type Entry = settings.Entry

// Groups is the Wirer for a JSON file that has Claude Code's groups of handlers, each with a command for a shell.
// ccx's groups have no matcher, so a tool that the client adds or renames needs no new entry.
type Groups struct {
	// SetTimeout gives an entry its time limit, which each client spells in its own way.
	SetTimeout func(entry *Entry, seconds float64)
	// Moved is the warning for a change that gives someone else's handlers other places in their lists.
	Moved string
}

// quote also splits what follows a $ from it, since Gemini expands variables in its settings.
func quote(s string) string { return strings.ReplaceAll(text.POSIX(s), "$", "$''") }

// command works in sh and in fish, and always exits 0. A session keeps the hooks that it started with, and some clients
// block every tool if one fails, as it would once ccx is uninstalled.
func command(t Target, hook agent.Hook) string {
	run := quote(t.Binary) + " hook " + hook.Name
	if t.FailClosed && hook.Moment == agent.BeforeCall {
		return run + " || test ! -e " + quote(t.Guards) + " || echo " + quote(strings.TrimSpace(t.CannotRun))
	}
	return run + " || exit 0"
}

func (g Groups) entries(t Target) (all []Entry) {
	for _, hook := range t.Hooks {
		entry := Entry{Event: hook.Event, Command: command(t, hook)}
		g.SetTimeout(&entry, hook.Timeout())
		all = append(all, entry)
	}
	return all
}

// programOf returns the ccx that an entry starts, or "".
func (t Target) programOf(e Entry) string {
	for _, hook := range t.Hooks {
		if quoted, _, found := strings.Cut(e.Command+" ", " hook "+hook.Name+" "); found {
			program := strings.NewReplacer(`'\''`, "'", "'", "").Replace(quoted)
			if disk.IsAbs(program) && strings.HasPrefix(filepath.Base(program), "ccx") {
				return program
			}
		}
	}
	return ""
}

// Owns reports whether an entry is this ccx's, or one that a deleted ccx home has left behind.
func (t Target) Owns(e Entry) bool {
	program := t.programOf(e)
	return program != "" && (disk.LeadsTo(program, t.Binary) || !disk.IsInstalled(program))
}

func (t Target) others(doc *settings.Doc) (programs []string) {
	for _, e := range doc.Entries() {
		if program := t.programOf(e); program != "" && !t.Owns(e) && !slices.Contains(programs, program) {
			programs = append(programs, program)
		}
	}
	return programs
}

// Drift implements Wirer.
func (g Groups) Drift(content []byte, t Target) (drifts []string, err error) {
	doc, err := settings.Parse(content)
	if err != nil {
		return nil, err
	}
	live, wanted := doc.Owned(t.Owns), g.entries(t)
	for _, want := range wanted {
		if !slices.ContainsFunc(live, func(e Entry) bool {
			return e.Event == want.Event && e.Command == want.Command && e.Timeout == want.Timeout && e.TimeoutSec == want.TimeoutSec &&
				(e.Matcher == "" || e.Matcher == "*") && !e.Async
		}) {
			drifts = append(drifts, fmt.Sprintf("ccx's %s entry is missing or changed", want.Event))
		}
	}
	if len(live) > len(wanted) {
		drifts = append(drifts, "ccx has an entry too many")
	}
	return drifts, nil
}

// Wire implements Wirer.
func (g Groups) Wire(file agent.WiredFile, content []byte, t Target) (r agent.Rewrite, err error) {
	doc, err := settings.Parse(content)
	if err != nil {
		return r, err
	}
	r.Others = t.others(doc)
	if drifts, _ := g.Drift(content, t); len(drifts) == 0 {
		return r, nil
	}
	if obstacle := doc.Obstacle(g.entries(t)); obstacle != nil {
		return r, obstacle
	}
	r.Warning = g.remove(doc, file, t)
	r.Base, r.Absent = doc.Bytes(), !disk.Exists(file.Path) || file.Absent && doc.Blank()
	if r.Absent {
		r.Base = []byte("\n")
	}
	if doc, err = settings.Parse(r.Base); err != nil {
		return r, err
	}
	r.Placeholders = doc.Add(g.entries(t))
	r.Needed, r.New = true, doc.Bytes()
	return r, nil
}

// Unwire implements Wirer.
func (g Groups) Unwire(file agent.WiredFile, content []byte, t Target) (r agent.Rewrite, err error) {
	doc, err := settings.Parse(content)
	if err != nil {
		return r, err
	}
	r.Others, r.Warning = t.others(doc), g.remove(doc, file, t)
	r.New, r.Absent = doc.Bytes(), file.Absent && doc.Blank()
	r.Needed = !slices.Equal(r.New, content)
	return r, nil
}

// remove takes ccx's entries out, and returns any warning.
func (g Groups) remove(doc *settings.Doc, file agent.WiredFile, t Target) string {
	theirs := slices.DeleteFunc(doc.Entries(), t.Owns)
	doc.Remove(t.Owns, file.Placeholders)
	if slices.EqualFunc(theirs, doc.Entries(), func(a, b Entry) bool { return a.Group == b.Group && a.Index == b.Index }) {
		return ""
	}
	return g.Moved
}

// Command implements Wirer.
func (Groups) Command(content []byte, t Target, hook agent.Hook) text.Command {
	for _, entry := range OwnEntries(content, t) {
		if entry.Event == hook.Event {
			return text.Command{"sh", "-c", entry.Command}
		}
	}
	return nil
}

// OwnEntries lists ccx's entries in some content.
func OwnEntries(content []byte, t Target) []Entry {
	doc, err := settings.Parse(content)
	if err != nil {
		return nil
	}
	return doc.Owned(t.Owns)
}

// WithOwnEntries adds ccx's entries from a view to some JSON of ccx's own.
func WithOwnEntries(base string, v View) []byte {
	doc, err := settings.Parse([]byte(base))
	if err != nil {
		panic(err) // it is a constant
	}
	doc.Add(OwnEntries(v.Content(), v.Target))
	return doc.Bytes()
}
