package effects

import (
	"cmp"
	"maps"
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// Destination is one ref of another repository that a push would set or delete.
type Destination struct {
	Ref    argv.Word // its full name
	Source argv.Word // the revision that is pushed; "" deletes the ref
	Forced bool
	// Matched says that a pattern or an option such as --all has picked the ref, and not its name.
	Matched bool
	// Moved says whether an earlier part of the call has changed which commit Source is.
	Moved flow.Truth
	// Exists says whether the other repository has the ref, and Old is then its commit.
	Exists flow.Truth
	Old    string
	// Tracking is the clone's own copy of the ref, if it keeps one.
	Tracking string
}

// Deletes reports whether the push would delete the ref.
func (d Destination) Deletes() bool { return d.Source == "" }

func (p pushCall) destinations(given []argv.Word) (all []Destination) {
	var excluded []refspec
	for _, word := range p.refspecs(given) {
		switch spec := parseRefspec(word); {
		case word.HasPrefix("^"):
			excluded = append(excluded, parseRefspec(word[1:]))
		case word.In(": +:"):
			matching := p.expand(refspec{branchPrefix + "*", branchPrefix + "*", spec.forced}, false)
			all = append(all, slices.DeleteFunc(matching, func(d Destination) bool { return d.Exists == flow.False })...)
		case spec.source.Contains("*"):
			all = append(all, p.expand(spec, p.Has("prune") || p.mirrors())...)
		default:
			all = append(all, p.named(spec))
		}
	}
	return slices.DeleteFunc(all, func(d Destination) bool {
		return slices.ContainsFunc(excluded, func(spec refspec) bool {
			_, matches := spec.maps(d.Ref)
			return matches
		})
	})
}

// expand lists the destinations of a pattern. To prune is also to delete those that have no source.
func (p pushCall) expand(spec refspec, prune bool) (all []Destination) {
	if !p.sim.Budget.Spend(len(p.refs) + len(p.remote.refs)) {
		return nil
	}
	for _, ref := range slices.Sorted(maps.Keys(p.refs)) {
		if target, matches := spec.maps(argv.Word(ref)); matches {
			d := p.destination(argv.Word(ref), target, spec.forced)
			d.Matched = true
			all = append(all, d)
		}
	}
	for _, ref := range slices.Sorted(maps.Keys(p.remote.refs)) {
		if source, matches := spec.reversed().maps(argv.Word(ref)); prune && matches && p.refs[string(source)] == "" {
			all = append(all, p.destination("", argv.Word(ref), spec.forced))
		}
	}
	return all
}

// named is the destination of a refspec without a pattern, with its names in full.
func (p pushCall) named(spec refspec) Destination {
	source, target := cmp.Or(p.localRef(spec.source), spec.source), spec.target
	if isHead(source) && p.branch != "" {
		source = branchPrefix + p.branch
	}
	switch {
	case target == spec.source && source.HasPrefix("refs/"):
		target = source
	case target.HasPrefix("refs/"):
	case target.HasPrefix("heads/") || target.HasPrefix("tags/"):
		target = "refs/" + target
	case p.remote.refs[string(branchPrefix+target)] != "":
		target = branchPrefix + target
	case source.HasPrefix(tagPrefix) || p.remote.refs[string(tagPrefix+target)] != "",
		source == "" && p.localRef(target).HasPrefix(tagPrefix):
		target = tagPrefix + target
	default:
		target = branchPrefix + target
	}
	return p.destination(source, target, spec.forced)
}

func (p pushCall) destination(source, target argv.Word, forced bool) Destination {
	d := Destination{Ref: target, Source: source, Forced: forced || p.Has("force", "force-with-lease"), Moved: flow.True}
	d.Old, d.Exists, d.Tracking = p.remote.refs[string(target)], p.remote.has(target), string(p.remote.tracking(target))
	branch, isBranch := source.CutPrefix(branchPrefix)
	switch {
	case !source.Exact():
	case isBranch:
		d.Moved = p.hasMoved(branch, p.refs)
	case source.HasPrefix("HEAD") || source.HasPrefix("@"):
		d.Moved = p.hasMoved(p.branch, p.refs)
	default:
		d.Moved = p.hasMoved(source, p.refs)
	}
	return d
}
