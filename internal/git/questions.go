package git

import "strings"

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

// Difference is one file of a diff.
type Difference struct {
	Path, RenamedFrom string
	ID                string // of its new content
	Status            byte   // git's letter, such as A for added
}

// Diff runs one of git's diff commands.
func (r Runner) Diff(verb string, args ...string) (all []Difference, err error) {
	fields, err := r.Paths(append([]string{verb, "--raw", "-z", "--no-abbrev"}, args...)...)
	for len(fields) >= 2 {
		meta := strings.Fields(fields[0]) // two modes, two ids and a letter
		d := Difference{Path: fields[1], ID: meta[3], Status: meta[4][0]}
		fields = fields[2:]
		if d.Status == 'R' { // the new name follows the old
			d.RenamedFrom, d.Path, fields = d.Path, fields[0], fields[1:]
		}
		all = append(all, d)
	}
	return all, err
}
