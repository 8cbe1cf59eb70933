package leak

import (
	"bufio"
	"cmp"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"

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
	g = g.NoTimeout().Using("--no-replace-objects", "-c", "core.quotePath=false", "-c", "diff.suppressBlankEmpty=false")
	return g.Stream(s.read, append(slices.Concat(args...), "--")...)
}

// ScanTags reads the message of each annotated tag among some objects.
func (d Detector) ScanTags(g git.Runner, ids []string) ([]Leak, error) {
	objects, err := g.NoTimeout().WithLines(ids).Output("cat-file", "--batch=\x01%(objecttype) %(objectname)")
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

// mostFound is where a scan stops listing.
const mostFound = 100

// scanner reads the output of git log or git diff, and keeps its place.
type scanner struct {
	Detector
	found []Leak

	commit, file string
	line         int // the last one read, of the message or of the new file
	parents      int // the columns before each line of a hunk; 0 outside one
}

func (s *scanner) read(patch io.Reader) {
	hunk := regexp.MustCompile(`^(@@+) .*?\+(\d+)`)
	lines := bufio.NewReader(patch) // a Scanner would give up at a long line
	for {
		line, err := lines.ReadString('\n')
		line = strings.TrimSuffix(line, "\n")
		switch {
		case strings.HasPrefix(line, "\x01"):
			s.commit, s.file, s.line, s.parents = line[1:], "", 0, 0
		case strings.HasPrefix(line, "diff "):
			s.file, s.parents = fileOf(line), 0
		case s.file == "":
			s.add(strings.TrimPrefix(line, " ")) // a message is indented, so that none of it can pass for a patch
		case strings.HasPrefix(line, "@@"):
			match := hunk.FindStringSubmatch(line)
			start, _ := strconv.Atoi(match[2])
			s.line, s.parents = start-1, len(match[1])-1
		case s.parents == 0:
			s.header(line)
		default:
			s.inHunk(line)
		}
		if err != nil {
			return
		}
	}
}

// fileOf takes the file from "diff --git a/x b/x" or "diff --cc x". It is wrong for a rename, whose header says it again.
func fileOf(line string) string {
	names, ordinary := strings.CutPrefix(line, "diff --git ")
	if !ordinary {
		return unquoted(strings.TrimPrefix(line, "diff --cc "))
	}
	return strings.TrimPrefix(unquoted(names[len(names)/2+1:]), "b/")
}

func (s *scanner) header(line string) {
	name, renamed := strings.CutPrefix(line, "rename to ")
	if renamed {
		s.file = unquoted(name)
	}
	if (renamed || strings.HasPrefix(line, "new file ")) && s.in(s.file) == Token {
		s.note(Token, 0)
	}
}

func (s *scanner) inHunk(line string) {
	if len(line) < s.parents || line[0] == '\\' { // as in "\ No newline at end of file"
		return
	}
	switch columns := line[:s.parents]; {
	case strings.Contains(columns, "-"): // it is gone from the new file
	case strings.Contains(columns, " "): // a parent has it
		s.line++
	default:
		s.add(line[s.parents:])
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
	for _, text := range readings(line) {
		if kind := s.in(strings.TrimRight(text, "\r\n")); kind != "" {
			s.note(kind, s.line)
			return
		}
	}
}

// readings lists the texts that a line may hold. A patch does not name its files' encodings,
// so a line with zero bytes is read as binary data and as UTF-16 in both byte orders.
func readings(line string) []string {
	if !strings.Contains(line, "\x00") {
		return []string{line}
	}
	// Git ends a line at the byte \n, so in little-endian text the newline's second byte starts the next line.
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().String(strings.TrimPrefix(line, "\x00"))
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder().String(line)
	return []string{strings.ReplaceAll(line, "\x00", ""), little, big}
}

func (s *scanner) note(kind Kind, line int) {
	if len(s.found) < mostFound {
		s.found = append(s.found, Leak{kind, s.commit, s.Masked(s.file), line})
	}
}
