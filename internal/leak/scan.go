package leak

import (
	"bufio"
	"cmp"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ccx/internal/git"
)

// mostFound is where a scan stops listing.
const mostFound = 100

// Scan reads the messages and added lines of the commits that some revisions select, oldest first. Of a merge, it
// reads the lines that no parent has. A line counts even if a later commit takes it out, since both are published.
func (d Detector) Scan(g git.Runner, revisions ...string) ([]Leak, error) {
	s := scanner{Detector: d}
	err := plain(g).Stream(s.read, slices.Concat([]string{"log", "--reverse", "--root", "--cc"}, messages, patches, revisions, []string{"--"})...)
	return s.found, err
}

// ScanAgainst is Scan for when the commits between a base and HEAD are missing. It reads HEAD's message, and all that HEAD adds.
func (d Detector) ScanAgainst(g git.Runner, base string) ([]Leak, error) {
	s := scanner{Detector: d}
	err := plain(g).Stream(s.read, slices.Concat([]string{"log", "--max-count=1"}, messages, []string{"HEAD", "--"})...)
	err = cmp.Or(err, plain(g).Stream(s.read, slices.Concat([]string{"diff"}, patches, []string{base, "HEAD", "--"})...))
	return s.found, err
}

// No config or attribute may hide a line, or change how a patch looks.
var (
	messages = []string{"--no-notes", "--no-show-signature", "--encoding=UTF-8", "--format=%x01%H%n%w(0,1,1)%B"}
	patches  = []string{
		"--unified=0", "--inter-hunk-context=0", "--text", "--no-color", "--no-ext-diff", "--no-textconv",
		"--no-relative", "--find-renames", "--src-prefix=a/", "--dst-prefix=b/", "--submodule=short",
	}
)

func plain(g git.Runner) git.Runner {
	return g.Patient().Using("--no-replace-objects", "-c", "core.quotePath=false", "-c", "diff.suppressBlankEmpty=false")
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

type scanner struct {
	Detector
	found []Leak

	commit, file string
	line         int // the last one read, of the message or of the new file
	parents      int // the columns before each line of a hunk; 0 outside one
}

func (s *scanner) read(patch io.Reader) {
	hunk := regexp.MustCompile(`^(@@+) .*?\+(\d+)`)
	for lines := bufio.NewReader(patch); ; {
		line, err := lines.ReadString('\n')
		switch line = strings.TrimSuffix(line, "\n"); {
		case line == "" && s.file == "":
			s.line++
		case strings.HasPrefix(line, "\x01"):
			s.commit, s.file, s.line, s.parents = line[1:], "", 0, 0
		case strings.HasPrefix(line, "diff "):
			s.file, s.parents = "a file", 0
			s.name(line)
		case s.file == "":
			s.add(line[1:])
		case strings.HasPrefix(line, "@@"):
			match := hunk.FindStringSubmatch(line)
			start, _ := strconv.Atoi(match[2])
			s.line, s.parents = start-1, len(match[1])-1
		case s.parents == 0:
			s.header(line)
		case len(line) < s.parents || line[0] == '\\' || strings.Contains(line[:s.parents], "-"):
		case strings.Contains(line[:s.parents], " "):
			s.line++
		default:
			s.add(line[s.parents:])
		}
		if err != nil {
			return
		}
	}
}

// name takes the file from "diff --git a/x b/x" or "diff --cc x". A rename's header says it again.
func (s *scanner) name(line string) {
	names, ordinary := strings.CutPrefix(line, "diff --git ")
	if !ordinary {
		s.file = unquoted(strings.TrimPrefix(line, "diff --cc "))
		return
	}
	s.file = strings.TrimPrefix(unquoted(names[len(names)/2+1:]), "b/")
}

func (s *scanner) header(line string) {
	name, renamed := strings.CutPrefix(line, "rename to ")
	if renamed {
		s.file = unquoted(name)
	}
	if (renamed || strings.HasPrefix(line, "new file ")) && s.in(s.file) == Token {
		s.note(Leak{Token, s.commit, s.Masked(s.file), 0})
	}
}

func unquoted(name string) string {
	if bare, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return bare
	}
	return name
}

func (s *scanner) add(line string) {
	s.line++
	// Without its zero bytes, UTF-16 reads as ASCII.
	if kind := s.in(strings.TrimRight(strings.ReplaceAll(line, "\x00", ""), "\r\n")); kind != "" && len(s.found) < mostFound {
		s.note(Leak{kind, s.commit, s.Masked(s.file), s.line})
	}
}

func (s *scanner) note(l Leak) {
	if len(s.found) < mostFound {
		s.found = append(s.found, l)
	}
}
