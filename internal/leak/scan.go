package leak

import (
	"cmp"
	"slices"
	"strings"

	"ccx/internal/git"
)

// Scan reads the messages and added lines of the commits that some revisions select, oldest first. Of a merge, it
// reads the lines that no parent has. A line counts even if a later commit takes it out, since both are published.
func (d Detector) Scan(g git.Runner, revisions ...string) ([]Leak, error) {
	s := scanner{Detector: d}
	err := s.scan(g, []string{"log", "--reverse", "--root", "--cc"}, messages, patches, revisions)
	return s.found, err
}

// ScanAgainst is Scan for when the commits between a base and HEAD are missing. It reads HEAD's message, and all that HEAD adds.
func (d Detector) ScanAgainst(g git.Runner, base string) ([]Leak, error) {
	s := scanner{Detector: d}
	logErr := s.scan(g, []string{"log", "--max-count=1"}, messages, []string{"HEAD"})
	diffErr := s.scan(g, []string{"diff"}, patches, []string{base, "HEAD"})
	return s.found, cmp.Or(logErr, diffErr)
}

// No config or attribute may hide a line, or change how a patch looks.
var (
	messages = []string{"--no-notes", "--no-show-signature", "--encoding=UTF-8", "--format=%x01%H%n%w(0,1,1)%B"}
	patches  = []string{
		"--unified=0", "--inter-hunk-context=0", "--text", "--no-color", "--no-ext-diff", "--no-textconv",
		"--no-relative", "--find-renames", "--src-prefix=a/", "--dst-prefix=b/", "--submodule=short",
	}
)

// scan reads what a git command prints, given its arguments in groups.
func (s *scanner) scan(g git.Runner, args ...[]string) error {
	g = g.Patient().Using("--no-replace-objects", "-c", "core.quotePath=false", "-c", "diff.suppressBlankEmpty=false")
	return g.Stream(s.read, append(slices.Concat(args...), "--")...)
}

// ScanTags reads the message of each annotated tag among some objects.
func (d Detector) ScanTags(g git.Runner, ids []string) ([]Leak, error) {
	objects, err := g.Patient().FedLines(ids).Output("cat-file", "--batch=\x01%(objecttype) %(objectname)")
	s := scanner{Detector: d}
	for object := range strings.SplitSeq(objects, "\x01") {
		if tag, isTag := strings.CutPrefix(object, "tag "); isTag {
			_, message, _ := strings.Cut(tag, "\n\n")
			s.commit, _, _ = strings.Cut(tag, "\n")
			s.line = 0
			for line := range strings.Lines(message) {
				s.add(line)
			}
		}
	}
	return s.found, err
}
