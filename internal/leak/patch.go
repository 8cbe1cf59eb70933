package leak

import (
	"bufio"
	"io"
	"regexp"
	"strconv"
	"strings"
)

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
	// Without its zero bytes, UTF-16 reads as ASCII.
	if kind := s.in(strings.TrimRight(strings.ReplaceAll(line, "\x00", ""), "\r\n")); kind != "" {
		s.note(kind, s.line)
	}
}

func (s *scanner) note(kind Kind, line int) {
	if len(s.found) < mostFound {
		s.found = append(s.found, Leak{kind, s.commit, s.Masked(s.file), line})
	}
}
