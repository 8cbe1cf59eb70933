package policy

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"ccx/internal/git/ignore"
	"ccx/internal/git/repo"
	"ccx/internal/sys/hint"
)

// Accepts returns an error when a ccx version does not meet "requires".
func (p Policy) Accepts(version string) error {
	if p.Requires == "" {
		return nil
	}
	wanted, err := semver.NewConstraint(p.Requires)
	if err != nil {
		return err
	}
	wanted.IncludePrerelease = true
	if v, err := semver.NewVersion(version); err == nil && wanted.Check(v) {
		return nil
	}
	return hint.With(fmt.Errorf("%s requires ccx %s, and this is %s", p.Source, p.Requires, version),
		"install with a ccx that meets it")
}

// StateDir is the folder that holds the clone's claims, locks and kept files.
func (p Policy) StateDir(clone repo.Clone) string {
	return filepath.Join(clone.CommonDir, cmp.Or(p.Prefix, "ccx")+"-coord")
}

// WorktreeDir is where the worktree for a branch goes. A slash in the branch's name makes no further folder.
func (p Policy) WorktreeDir(clone repo.Clone, branch string) string {
	name := strings.ReplaceAll(branch, "/", "-")
	switch {
	case clone.Primary != "" && p.WorktreeLayout == Nested:
		return filepath.Join(clone.Primary, repo.Nest, name)
	case clone.Primary != "":
		return clone.Primary + "-" + name
	case strings.HasPrefix(filepath.Base(clone.CommonDir), "."): // such as shop/.bare, whose worktrees lie beside it
		return filepath.Join(filepath.Dir(clone.CommonDir), name)
	}
	return strings.TrimSuffix(clone.CommonDir, ".git") + "-" + name
}

// AllowsWrite reports whether allowPrimaryWrites lets agents edit a path, given relative to the primary.
func (p Policy) AllowsWrite(rel string) bool { return matches(p.AllowPrimaryWrites, rel) }

// dependencyFiles are the manifests and lock files that nearly every branch must touch.
const dependencyFiles = "go.mod go.sum go.work go.work.sum package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lockb " +
	"*.lock *.lockfile Cargo.toml pyproject.toml requirements*.txt Pipfile Gemfile composer.json pom.xml build.gradle build.gradle.kts " +
	"libs.versions.toml *.csproj packages.lock.json Directory.Packages.props Package.swift Package.resolved Podfile pubspec.yaml " +
	"mix.exs deno.json"

// IsShared reports whether sharedFiles lets several sessions change a path at once.
func (p Policy) IsShared(rel string) bool {
	return matches(orDefault(p.SharedFiles, strings.Fields(dependencyFiles)), rel)
}

func matches(list []string, rel string) bool {
	return ignore.Parse("", list).MatchLast(filepath.ToSlash(rel))
}

// MayHaveSequences reports whether the policy has any, or had before it became corrupt.
func (p Policy) MayHaveSequences() bool { return len(p.Sequences) > 0 || p.lostSequences }

// SequenceKinds lists their names.
func (p Policy) SequenceKinds() []string { return slices.Sorted(maps.Keys(p.Sequences)) }

// Protects reports whether a full ref name is protected on a remote with these default branches.
func (p Policy) Protects(ref string, defaultBranches []string) bool {
	patterns := orDefault(p.ProtectedRefs, append([]string{"main", "master"}, defaultBranches...))
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if !strings.HasPrefix(pattern, "refs/") {
			pattern = "refs/heads/" + pattern
		}
		// A pattern covers what lies below its match too: release/* has release/1/rc.
		for name := ref; name != "." && name != "/"; name = path.Dir(name) {
			if ok, _ := path.Match(pattern, name); ok && (name == ref || strings.HasSuffix(pattern, "*")) {
				return true
			}
		}
		return false
	})
}

// IsDoc reports whether a repository-relative path is documentation.
func (p Policy) IsDoc(name string) bool {
	prefixes := orDefault(p.DocPaths.Prefixes, []string{"docs/", ".github/"})
	suffixes := orDefault(p.DocPaths.Suffixes, []string{".md"})
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) ||
		slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// Kinds lists the words that tie a #N in a commit subject to a claim. The default applies to agents only.
func (p Policy) Kinds(agent bool) []string {
	kinds := p.SequenceKinds()
	if agent || p.ClaimKinds != nil {
		kinds = append(kinds, p.WorkKinds()...)
	}
	return kinds
}

// WorkKinds lists the kinds for which KIND #N and a bare #N are the same piece of work.
func (p Policy) WorkKinds() []string { return orDefault(p.ClaimKinds, []string{"issue"}) }

// EmptiedLists describes each list that the policy empties on purpose.
func (p Policy) EmptiedLists() []string {
	var decisions []string
	for _, list := range []struct {
		values  []string
		meaning string
	}{
		{p.ProtectedRefs, "protectedRefs is empty: no ref is protected"},
		{p.ClaimKinds, "claimKinds is empty: issue #N needs no claim"},
		{p.SharedFiles, "sharedFiles is empty: no file counts as shared"},
		{p.AllowPrimaryWrites, "allowPrimaryWrites is empty: agents may edit only ignored files in the primary"},
		{p.DocPaths.Prefixes, "docPaths.prefixes is empty: no folder counts as documentation"},
		{p.DocPaths.Suffixes, "docPaths.suffixes is empty: no file type counts as documentation"},
	} {
		if list.values != nil && len(list.values) == 0 {
			decisions = append(decisions, list.meaning)
		}
	}
	return decisions
}

func orDefault(list, fallback []string) []string {
	if list == nil {
		return fallback
	}
	return list
}
