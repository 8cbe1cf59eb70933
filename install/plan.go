// Package install plans the steps from the machine's present state to the wanted one, and applies
// them under a lock. An uninstall works the same way, with a wanted state that has less in it.
package install

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"ccx/githooks"
	"ccx/internal/agent/clients"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/rules"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
	"ccx/manifests"
	"ccx/shims"
)

// inTheWay is the hint for an unreadable file in the ccx home.
const inTheWay = "move it out of the way, then try again"

// Plan is what an install or uninstall does, as data.
type Plan struct {
	Steps []Step
	// Skipped is what had to be left undone. Each error carries a hint.
	Skipped []error
	// Warnings call for the user's attention; Notes merely inform.
	Warnings, Notes []string
	// Manifest is the record that the steps leave behind.
	Manifest manifests.Manifest

	warnings []text.Message
}

// WarningMessages is Warnings, with their commands marked.
func (p Plan) WarningMessages() []text.Message { return p.warnings }

type planner struct {
	Plan
	host  host.Host
	home  home.Dir
	old   manifests.Manifest
	fault error    // what is wrong with manifest.json
	fresh []string // the home and its parents, where this run had to make them
	// pending is the journal of an interrupted run, and intent what this run's is to say.
	pending, intent manifests.Journal
	interrupted     bool
	stuck           bool // one of ccx's hooks could not be removed, so its record must stay too
	unfinished      bool // the interrupted run is left for a later run to finish
	hasConfigHooks  func() bool
	// reloading is set when a running session may still start the binary, and would be blocked without it.
	reloading bool
	// sharers are the other copies of ccx for which hooks stay. evicting removes hooks that only such copies use.
	sharers   []string
	evicting  bool
	approvals []Review
}

// newPlanner starts from what the home records now.
func newPlanner(h host.Host, dir home.Dir, fresh []string) *planner {
	p := &planner{host: h, home: dir, fresh: fresh}
	p.hasConfigHooks = sync.OnceValue(func() bool { return githooks.HasConfigHooks(h.Env) })
	p.old, p.fault = manifests.Load(dir)
	p.old = followLinks(p.old)
	p.resume()
	return p
}

func (p *planner) skip(err error, next string) { p.skipWith(err, text.Prose(next)) }

func (p *planner) skipWith(err error, next text.Message) {
	p.Skipped = append(p.Skipped, hint.Advise(err, next))
}

func (p *planner) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

func (p *planner) warn(format string, args ...any) {
	p.warnOf(text.Prose(fmt.Sprintf(format, args...)))
}

func (p *planner) warnOf(warning text.Message) {
	p.Warnings, p.warnings = append(p.Warnings, warning.String()), append(p.warnings, warning)
}

// installed reports whether the home holds any part of an installation, however damaged.
func (p *planner) installed() bool {
	return p.old.Whole() || p.interrupted || disk.Exists(p.home.ManifestCopy()) || disk.Exists(p.home.Guards()) ||
		slices.ContainsFunc(rules.GitHooks, func(hook git.Hook) bool {
			return isOurs(shims.Occupant(p.home.Shim(string(hook)), hook, p.home.Binary(), true))
		})
}

// put plans for path to hold data, and returns the file's record.
func (p *planner) put(what kind, path string, data []byte, mode fs.FileMode) (manifests.File, error) {
	file := manifests.File{Path: path, SHA256: disk.Sum(data), Mode: manifests.Mode(mode)}
	if file.Drift() == "" {
		return file, nil
	}
	old, err := readContent(path)
	if err != nil {
		return file, hint.With(err, inTheWay)
	}
	p.write(what, path, old, data, mode)
	return file, nil
}

// write plans to replace old with data, making any folder that is missing.
func (p *planner) write(what kind, path string, old content, data []byte, mode fs.FileMode) {
	for _, dir := range disk.MissingDirs(filepath.Dir(path)) {
		if !p.plans(makeDir, dir) {
			p.Steps = append(p.Steps, Step{Op: makeDir, Path: dir, kind: folder})
			p.created(dir)
		}
	}
	step := Step{Op: old.writeOp(), Path: path, kind: what, old: old, new: content{exists: true, data: data, mode: mode}}
	// A dry run shows a diff for the user's files and for changes to ccx's own, but not for ccx's new files.
	step.shared = !disk.Contains(string(p.home), path)
	step.noDiff = what == backup || !step.shared && !old.exists && path != p.home.Trace()
	p.Steps = append(p.Steps, step)
}

// created records a folder for uninstall to remove. Those inside the home are always removed, so they need no record.
func (p *planner) created(dir string) {
	if !slices.Contains(p.Manifest.CreatedDirs, dir) && !slices.Contains(p.home.Folders()[1:], dir) {
		p.Manifest.CreatedDirs = append(p.Manifest.CreatedDirs, dir)
	}
}

func (p *planner) plans(op Op, path string) bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Op == op && s.Path == path })
}

// keep plans a private copy of a file's bytes in dir, and returns its path.
func (p *planner) keep(dir, of string, data []byte) string {
	path := filepath.Join(dir, fmt.Sprintf("%.12s-%s", disk.Sum(data), filepath.Base(of)))
	if !disk.Exists(path) && !p.plans(create, path) {
		p.write(backup, path, content{}, data, 0o600)
	}
	return path
}

// event starts a line of the trace.
func (p *planner) event(kind manifests.Kind, reason string) manifests.Event {
	return manifests.Event{
		Kind: kind, Time: p.host.Now().UTC().Truncate(time.Second), User: p.host.User(), Reason: reason, Version: p.host.Version,
	}
}

// trace plans to add lines to the trace. The lock makes a rewrite as good as
// an append, and a rewrite cannot leave half a line.
func (p *planner) trace(events ...manifests.Event) error {
	if len(events) == 0 {
		return nil
	}
	old, err := readContent(p.home.Trace())
	if err != nil {
		return hint.With(err, inTheWay)
	}
	data := slices.Clone(old.data)
	if n := len(data); n > 0 && data[n-1] != '\n' {
		data = append(data, '\n')
	}
	for _, event := range events {
		data = append(data, event.Line()...)
	}
	p.write(traceFile, p.home.Trace(), old, data, 0o600)
	return nil
}

// record plans the manifest and its copy.
func (p *planner) record() error {
	if _, err := p.put(backup, p.home.ManifestCopy(), p.Manifest.Bytes(), 0o600); err != nil {
		return err
	}
	_, err := p.put(manifestFile, p.home.Manifest(), p.Manifest.Bytes(), 0o600)
	return err
}

// prune plans to remove each of dirs that the other steps leave empty.
func (p *planner) prune(dirs []string) {
	dirs = slices.Clone(dirs)
	slices.SortFunc(dirs, func(a, b string) int { return len(b) - len(a) }) // children first
	for _, dir := range dirs {
		entries, err := os.ReadDir(dir)
		stays := func(entry fs.DirEntry) bool {
			path := filepath.Join(dir, entry.Name())
			goes := p.plans(remove, path) || p.plans(removeDir, path) || p.plans(unlinkDir, path)
			return !goes && path != p.home.Lock() && path != p.home.Journal()
		}
		fills := func(s Step) bool { return (s.new.exists || s.Op == handOver) && disk.Contains(dir, s.Path) }
		if err == nil && p.mayHaveMade(dir) && disk.Resolve(dir) == dir && !slices.Contains(p.fresh, dir) && !p.plans(removeDir, dir) &&
			!slices.ContainsFunc(entries, stays) && !slices.ContainsFunc(p.Steps, fills) {
			p.Steps = append(p.Steps, Step{Op: removeDir, Path: dir, kind: folder})
		}
	}
}

// mayHaveMade keeps a tampered record from naming someone else's empty folder.
func (p *planner) mayHaveMade(dir string) bool {
	var roots []string
	for _, client := range clients.All {
		own, _ := client.Roots(p.host, nil)
		for _, root := range own {
			roots = append(roots, filepath.Dir(client.UserSettings(root)), root)
		}
	}
	_, inGitDir := repo.AtGitDir(filepath.Dir(dir))
	return inGitDir && filepath.Base(dir) == "hooks" ||
		slices.ContainsFunc(append(roots, p.home.Folders()...), func(path string) bool { return disk.Contains(dir, disk.Resolve(path)) }) ||
		slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Op == remove && disk.Contains(dir, s.Path) }) ||
		p.interrupted && slices.ContainsFunc(p.pending.Folders, func(path string) bool { return disk.Contains(dir, path) })
}
