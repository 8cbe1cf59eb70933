package install

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/Masterminds/semver/v3"

	"ccx/githooks"
	"ccx/internal/agent/clients"
	"ccx/internal/rules"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
	"ccx/manifests"
	"ccx/shims"
)

// Request is one install.
type Request struct {
	manifests.Wishes
	// Approvals are reviews that a person has accepted. An interrupted install does not remember them.
	Approvals []Review
	DryRun    bool
	// Then, if set, runs once the steps are done, while no other ccx can change anything.
	Then func()
}

// Install brings the machine to the wanted state and returns what that took. With an
// error, nothing has changed, but for a journal if a step failed.
func Install(h host.Host, dir home.Dir, r Request) (Plan, error) {
	return job{verb: manifests.VerbInstall, dryRun: r.DryRun, plan: r.plan, apply: allOrNothing, then: r.Then}.run(h, dir)
}

// plan orders the steps so that an interruption loses nothing: the trace is
// written before a guard goes, and the manifest before anything outside the home.
func (r Request) plan(p *planner) error {
	r.Wishes, p.approvals = p.withPending(r.Wishes), r.Approvals
	p.intent = manifests.Journal{Wishes: r.Wishes, Release: p.pending.Release, Unwire: p.pending.Unwire}
	events, err := r.checkReplacement(p)
	if err != nil {
		return err
	}
	p.Manifest = manifests.Manifest{
		Version: p.host.Version, Rules: rules.Table, FailClosed: p.old.FailClosed,
		Choices: map[rules.ID]manifests.Event{}, CreatedDirs: slices.Clone(p.old.CreatedDirs), Lines: slices.Clone(p.old.Lines),
	}
	maps.Copy(p.Manifest.Choices, p.old.Choices)
	if r.FailClosed != nil {
		p.Manifest.FailClosed = *r.FailClosed
	}
	for _, dir := range p.fresh {
		p.created(dir)
	}
	local, err := r.localEvents(p)
	if err != nil {
		return err
	}
	if err := p.trace(slices.Concat(events, r.choose(p), local, p.approvalEvents())...); err != nil {
		return err
	}

	if err := p.chooseAgents(r.Agents); err != nil {
		return err
	}
	if err := p.governAll(r.Repos); err != nil {
		return err
	}
	p.chooseLocally(local)
	if err := p.wireAll(r.ConfigDirs); err != nil {
		return err
	}
	if err := p.wireAgents(); err != nil {
		return err
	}
	if err := errors.Join(p.copyScripts(), p.homeFiles(), p.record()); err != nil {
		return err
	}
	p.dropScripts(false)
	slices.SortStableFunc(p.Steps, func(a, b Step) int { return p.phase(a) - p.phase(b) })

	paths := append([]string{string(p.home)}, r.Repos...)
	for _, client := range clients.All {
		paths = append(paths, p.Manifest.RootsOf(client)...)
	}
	for _, path := range paths {
		if !utf8.ValidString(path) {
			return hint.With(fmt.Errorf("the path %q is not UTF-8, so JSON cannot hold it", path), "rename the folder")
		}
	}
	return nil
}

func (p *planner) phase(s Step) int {
	switch {
	case s.Op == makeDir:
		return 0
	case disk.Contains(string(p.home), s.Path):
		return 1
	}
	return 2
}

// checkReplacement decides whether this ccx may replace the installed one.
func (r Request) checkReplacement(p *planner) ([]manifests.Event, error) {
	running, err := semver.NewVersion(p.host.Version)
	if err != nil {
		return nil, hint.With(fmt.Errorf("this ccx's version, %q, is not a semantic version", p.host.Version),
			"build it with -ldflags '-X main.version=1.2.3'")
	}
	if errors.Is(p.fault, manifests.ErrNewer) {
		return nil, hint.With(p.fault, "upgrade ccx, or uninstall first")
	}
	if p.fault != nil && !p.installed() {
		return nil, hint.With(fmt.Errorf("%s is not ccx's", p.home.Manifest()),
			"set CCX_HOME to a folder of ccx's own, or move that file away")
	}
	if p.fault != nil && !p.interrupted {
		p.note("The manifest was rebuilt: %v.", p.fault)
		if broken, err := disk.Read(p.home.Manifest(), disk.MaxText); err == nil {
			p.keep(p.home.EditedBackups(), p.home.Manifest(), broken)
		}
	}
	if p.old.Version == "" || !running.LessThan(semver.MustParse(p.old.Version)) {
		return nil, nil
	}
	if !r.AllowDowngrade {
		return nil, hint.With(fmt.Errorf("this would downgrade ccx from %s to %s", p.old.Version, p.host.Version),
			"use the newer ccx ("+text.Program(p.home.Binary())+"), or add --allow-downgrade")
	}
	p.warn("ccx is downgraded from %s to %s", p.old.Version, p.host.Version)
	event := p.event(manifests.Downgrade, r.Reason)
	event.From = p.old.Version
	return []manifests.Event{event}, nil
}

// choose records the rules that are turned on or off, and returns the choices that are new.
func (r Request) choose(p *planner) []manifests.Event {
	var events []manifests.Event
	record := func(kind manifests.Kind, id rules.ID) {
		event := p.event(kind, r.Reason)
		event.Rule = id
		p.Manifest.Choices[id] = event
		events = append(events, event)
	}
	enabled := func(id rules.ID) bool { return p.Manifest.Enabled().Has(id) }
	for _, id := range r.Enable {
		if !enabled(id) {
			record(manifests.Enable, id)
		}
	}
	for _, id := range r.Disable {
		choice, chosen := p.Manifest.Choices[id]
		if !enabled(id) && !chosen {
			p.note("%s is opt-in and was never enabled, so it is off already.", id)
			continue
		}
		if enabled(id) || r.Reason != "" && r.Reason != choice.Reason {
			record(manifests.Disable, id)
		}
		rule, _ := rules.Find(id)
		p.warn("%s is disabled in every repository: it no longer %s. Every verify shows this until --enable %[1]s", id, rule.Does())
	}
	askedForEither := slices.Contains(r.Enable, rules.Relocate) || slices.Contains(r.Enable, rules.Dispatch)
	if askedForEither && enabled(rules.Relocate) && enabled(rules.Dispatch) {
		p.warn("with both relocate and dispatch on, the client's way out of the primary is closed: " +
			"a session that opens there can neither enter a worktree nor start a subagent that shares its folder. " +
			"It can only reach into a worktree by path, or use isolated subagents")
	}
	return events
}

// homeFiles plans the home's own files: the running binary, the shims and the guards.
func (p *planner) homeFiles() error {
	binary, err := os.ReadFile(p.host.Executable)
	if err != nil {
		return hint.With(fmt.Errorf("cannot read the running ccx: %w", err), "run install from an intact ccx")
	}
	tampered := func(f manifests.File) bool { return f.Path == p.host.Executable && f.SHA256 != disk.Sum(binary) }
	if !p.interrupted && p.old.Version == p.host.Version && slices.ContainsFunc(p.old.Files, tampered) {
		return hint.With(fmt.Errorf("%s has been changed since it was installed, so it cannot vouch for itself", p.host.Executable),
			"run install from a fresh copy of ccx")
	}
	var faults []error
	own := func(what kind, path string, data []byte, mode fs.FileMode) {
		file, err := p.put(what, path, data, mode)
		p.Manifest.Files = append(p.Manifest.Files, file)
		faults = append(faults, err)
	}
	own(binaryFile, p.home.Binary(), binary, 0o700)
	for _, hook := range rules.GitHooks {
		path := p.home.Shim(string(hook))
		p.backUpEdits(path, githooks.Slot{Hook: hook}, p.old.Files)
		own(shimFile, path, shims.Script(hook, p.home.Binary()), 0o700)
	}
	own(guardsFile, p.home.Guards(), p.Manifest.Guards(), 0o600)
	return errors.Join(faults...)
}
