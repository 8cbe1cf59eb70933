package git

import (
	"bytes"
	"maps"
	"slices"
	"strings"
)

// Config returns the effective value of a key, or "" when it is unset or git cannot say.
func (r Runner) Config(key string) string {
	value, _, _ := r.Query("config", "--get", key)
	return value
}

// Resolves reports whether git knows a revision.
func (r Runner) Resolves(revision string) bool {
	_, found, _ := r.Query("rev-parse", "--quiet", "--verify", "--end-of-options", revision)
	return found
}

// Commit is the id of the commit that a revision names, or "".
func (r Runner) Commit(revision string) string {
	if strings.HasPrefix(revision, ":/") { // a search, which would take the suffix for part of its text
		revision, _, _ = r.Query("rev-parse", "--quiet", "--verify", "--end-of-options", revision)
	}
	id, _, _ := r.Query("rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	return id
}

// IsAncestor reports whether git can show that one commit is in the history of another.
func (r Runner) IsAncestor(commit, of string) bool {
	_, is, _ := r.Query("merge-base", "--is-ancestor", commit, of)
	return is
}

// Branch is the checked-out branch, or "" when HEAD is detached.
func (r Runner) Branch() string {
	ref, _, _ := r.Query("symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(ref, "refs/heads/")
}

// IDs looks up many objects at once, such as "HEAD:name". One that does not exist has "".
func (r Runner) IDs(names []string) ([]string, error) {
	out, err := r.WithLines(names).Output("cat-file", "--batch-check=%(objectname)")
	ids := make([]string, len(names))
	for i, line := range strings.Split(out, "\n") {
		if i < len(ids) && !strings.HasSuffix(line, " missing") {
			ids[i] = line
		}
	}
	return ids, err
}

// Unlike lists the files whose content, after git's filters, does not have the id that is given for them.
func (r Runner) Unlike(ids map[string]string) (unlike []string) {
	names := slices.Sorted(maps.Keys(ids))
	quoter := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	for len(names) > 0 {
		var quoted []string
		for _, name := range names {
			quoted = append(quoted, `"`+quoter.Replace(name)+`"`)
		}
		var out bytes.Buffer
		_ = r.WithLines(quoted).run(&out, []string{"hash-object", "--stdin-paths"})
		// Git stops at a file that it cannot read, which counts as unlike.
		for _, id := range append(strings.Fields(out.String()), "") {
			if len(names) == 0 {
				break
			}
			if id != ids[names[0]] {
				unlike = append(unlike, names[0])
			}
			names = names[1:]
		}
	}
	return unlike
}

// Difference is one file of a diff.
type Difference struct {
	Path, RenamedFrom string
	ID, Mode          string // of its new content
	Status            byte   // git's letter, such as A for added
}

// Diff runs one of git's diff commands.
func (r Runner) Diff(verb string, args ...string) (all []Difference, err error) {
	fields, err := r.Paths(append([]string{verb, "--raw", "-z", "--no-abbrev"}, args...)...)
	all, _ = cutDifferences(fields)
	return all, err
}

// DiffEach returns what each of some commits has changed, from one git.
func (r Runner) DiffEach(commits []string, args ...string) (map[string][]Difference, error) {
	diff := []string{"diff-tree", "--stdin", "-r", "--root", "--raw", "-z", "--no-abbrev"}
	fields, err := r.WithLines(commits).Paths(append(diff, args...)...)
	changes := map[string][]Difference{}
	for len(fields) > 0 {
		commit := fields[0]
		changes[commit], fields = cutDifferences(fields[1:])
	}
	return changes, err
}

func cutDifferences(fields []string) (all []Difference, rest []string) {
	for len(fields) >= 2 && fields[0][0] == ':' {
		meta := strings.Fields(fields[0]) // two modes, two ids and a letter
		d := Difference{Path: fields[1], ID: meta[3], Mode: meta[1], Status: meta[4][0]}
		fields = fields[2:]
		if d.Status == 'R' { // the new name follows the old
			d.RenamedFrom, d.Path, fields = d.Path, fields[0], fields[1:]
		}
		all = append(all, d)
	}
	return all, fields
}
