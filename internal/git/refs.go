package git

import (
	"strconv"
	"strings"
	"time"
)

// Refs maps the full names of refs to the ids of their objects.
type Refs map[string]string

// Refs lists the refs that git for-each-ref selects with some arguments. Symbolic refs are left out.
func (r Runner) Refs(args ...string) (Refs, error) {
	out, err := r.Output(append([]string{"for-each-ref", "--format=%(refname) %(objectname) %(symref)"}, args...)...)
	refs := Refs{}
	for line := range strings.Lines(out) {
		if fields := strings.Fields(line); len(fields) == 2 {
			refs[fields[0]] = fields[1]
		}
	}
	return refs, err
}

// ReflogEntry is one change of a ref.
type ReflogEntry struct {
	Time    time.Time
	Message string // of the entry
	Commit  string // that the ref was set to
	Parent  string // the commit's first
	Subject string // the commit's
}

// Reflog lists the latest changes of a ref, newest first. A ref that does not exist has none.
func (r Runner) Reflog(ref string) (entries []ReflogEntry, err error) {
	const format, fieldCount = "--format=%gd%x00%gs%x00%H%x00%P%x00%s", 5
	out, err := r.Output("log", "--walk-reflogs", "--max-count=1000", "--ignore-missing", "--no-show-signature",
		"--date=unix", format, ref, "--")
	for line := range strings.SplitSeq(out, "\n") {
		if fields := strings.Split(line, "\x00"); len(fields) == fieldCount {
			_, when, _ := strings.Cut(strings.TrimSuffix(fields[0], "}"), "@{")
			seconds, _ := strconv.ParseInt(when, 10, 64)
			parent, _, _ := strings.Cut(fields[3], " ")
			entries = append(entries, ReflogEntry{time.Unix(seconds, 0), fields[1], fields[2], parent, fields[4]})
		}
	}
	return entries, err
}
