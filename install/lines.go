package install

import (
	"fmt"
	"path/filepath"
	"slices"

	"ccx/githooks"
	"ccx/internal/git"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/manifests"
)

// MissingLineError says that git will not run one of ccx's hooks, and that the AddLines option would repair that.
type MissingLineError struct {
	Repository string
	Slot       githooks.Slot

	err error
}

func (e *MissingLineError) Error() string { return e.err.Error() }

func (e *MissingLineError) Unwrap() error { return e.err }

// reachByLine deals with a hook that git looks for in someone else's folder. It adds ccx's line there if it may, or says what is missing.
func (p *planner) reachByLine(record manifests.Repository, lookup githooks.Lookup, hook git.Hook) {
	slot := githooks.Slot{Dir: lookup.Dir, Hook: hook}
	gap := lookup.Gap(hook, record.Name(), p.home.Binary(), p.host.Env)
	// The script cannot be followed before the binary is in place. Verify does that afterwards.
	if gap.Cause == "" || slot.StartsWithLine(p.home.Binary(), p.host.Env) {
		return
	}
	lost := p.Manifest.EnabledIn(record).Lost(hook)
	err := fmt.Errorf("%w %s hook in %s: %s; not enforced there: %s", ErrHookNotRun, hook, record.Name(), gap.Cause, lost)
	switch {
	case gap.Line == "" || !slot.CanAddLine(record.Name()):
		p.skipWith(err, gap.Advice)
	case p.mayAddLines(record):
		p.addLine(slot, record)
	default:
		p.Skipped = append(p.Skipped, &MissingLineError{record.Name(), slot, hint.Advise(err, gap.Advice)})
	}
}

// mayAddLines keeps the option to the repositories that the request names, if it names any.
func (p *planner) mayAddLines(record manifests.Repository) bool {
	wishes, only := p.intent.Wishes, manifests.Manifest{Repositories: []manifests.Repository{record}}
	named := slices.ContainsFunc(wishes.Repos, func(path string) bool { return only.Governing(path) == 0 })
	return wishes.AddLines && (named || len(wishes.Repos) == 0)
}

func (p *planner) addLine(slot githooks.Slot, record manifests.Repository) {
	line := slot.LineToAdd(p.home.Binary(), p.host.Env)
	step, err := p.scriptStep(line.Path)
	if err != nil {
		p.Skipped = append(p.Skipped, err)
		return
	}
	if !step.new.exists {
		step.new.exists = true
		step.new.data, step.new.mode = slot.NewScript()
	}
	step.new.data, _ = line.RemoveFrom(step.new.data) // it may be too far down, or planned for another repository
	step.new.data = line.AddTo(step.new.data)
	p.setScriptStep(step)
	p.recordLine(line)
	if folder, inside := disk.Within(record.Name(), filepath.Dir(slot.Script())); inside {
		note := "Commit the changes in " + folder + ". A worktree or branch runs ccx's git checks only once it has that commit."
		p.Notes = union(p.Notes, []string{note})
	}
}

// recordLine replaces any earlier record of the same line, but remembers that ccx made the script.
func (p *planner) recordLine(line githooks.AddedLine) {
	i := slices.IndexFunc(p.Manifest.Lines, func(l githooks.AddedLine) bool { return l.Path == line.Path && l.Text == line.Text })
	if i < 0 {
		p.Manifest.Lines = append(p.Manifest.Lines, line)
	} else if line.Created {
		p.Manifest.Lines[i] = line
	}
}

// scriptStep returns the step that is planned for a script, or else one that changes nothing yet. Several hooks may share a script.
func (p *planner) scriptStep(path string) (Step, error) {
	if i := slices.IndexFunc(p.Steps, editsScript(path)); i >= 0 {
		return p.Steps[i], nil
	}
	data, _ := disk.Read(path, disk.MaxText) // writable reports one that cannot be read
	old, err := writable(path, data)
	return Step{Path: path, kind: hookLine, old: old, new: old, shared: true}, err
}

func (p *planner) setScriptStep(step Step) {
	step.Op = step.old.writeOp()
	if !step.new.exists {
		step.Op = remove
	}
	p.Steps = append(slices.DeleteFunc(p.Steps, editsScript(step.Path)), step)
}

func editsScript(path string) func(Step) bool {
	return func(s Step) bool { return s.kind == hookLine && s.Path == path }
}

// removeLines plans to take out the lines that ccx added, except those that the remaining repositories need.
func (p *planner) removeLines(remaining []manifests.Repository) {
	p.Manifest.Lines = nil
	for _, line := range union(p.old.Lines, p.pending.Previous.Lines) {
		if slices.ContainsFunc(remaining, func(record manifests.Repository) bool { return p.needsLine(record, line) }) {
			p.Manifest.Lines = append(p.Manifest.Lines, line)
		} else {
			p.removeLine(line)
		}
	}
}

// needsLine says yes if git cannot tell, as for a repository on a disk that is not mounted.
func (p *planner) needsLine(record manifests.Repository, line githooks.AddedLine) bool {
	lookup, err := githooks.Look(record.Clone, record.Name(), p.host.Env)
	return err != nil || disk.Resolve(githooks.Slot{Dir: lookup.Dir, Hook: line.Hook}.Script()) == line.Path
}

func (p *planner) removeLine(line githooks.AddedLine) {
	step, err := p.scriptStep(disk.Resolve(line.Path))
	rest, found := line.RemoveFrom(step.new.data)
	switch {
	case !found:
		return
	case err != nil:
		p.Skipped, p.stuck = append(p.Skipped, err), true
		return
	case line.Created && githooks.IsBlank(rest):
		step.new = content{}
	default:
		step.new.data = rest
	}
	p.setScriptStep(step)
	if git.In(filepath.Dir(step.Path), p.host.Env).Run("grep", "-qF", "-e", line.Text, "HEAD", "--", filepath.Base(step.Path)) == nil {
		p.Notes = union(p.Notes, []string{"ccx's lines were committed, so git now shows changes in " + filepath.Dir(step.Path) +
			". Commit them, or discard them if other people use ccx."})
	}
}

// noteLeftLine tells of a line that starts ccx and that ccx will not remove, because a person added or edited it.
func (p *planner) noteLeftLine(slot githooks.Slot, record manifests.Repository) {
	path := disk.Resolve(slot.Script())
	stillNeeded := slices.ContainsFunc(p.Manifest.Lines, func(l githooks.AddedLine) bool { return l.Path == path })
	if !stillNeeded && !slices.ContainsFunc(p.Steps, editsScript(path)) && slot.CallsCcx(record.Name(), p.host.Env) {
		p.note("Left the line in %s that starts ccx, because the file is yours.", slot.Script())
	}
}

// moveLines updates the record of the lines in a repository that has moved.
func (p *planner) moveLines(from, to string) {
	for i, line := range p.Manifest.Lines {
		if rel, inside := disk.Within(from, line.Path); inside {
			p.Manifest.Lines[i].Path = filepath.Join(to, rel)
		}
	}
}
