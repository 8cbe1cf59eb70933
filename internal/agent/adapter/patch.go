package adapter

import (
	"errors"
	"fmt"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
)

// The headers of OpenAI's patch format. Each is followed by a path.
const (
	addHeader    = "*** Add File:"
	updateHeader = "*** Update File:"
	deleteHeader = "*** Delete File:"
	moveHeader   = "*** Move to:" // follows an update's
)

// section is the part of a patch that is about one file.
type section struct {
	header, path, moveTo string
	lines                []string
}

// readPatch lists what a patch does to each file that it names. Relative paths start at dir.
func readPatch(patch, dir string) (edits []agent.Edit, err error) {
	const mostFiles = 10_000
	var sections []*section
	for line := range strings.Lines(patch) {
		line = strings.TrimRight(line, "\r\n")
		last := &section{}
		if len(sections) > 0 {
			last = sections[len(sections)-1]
		}
		// A header may be indented, except in an update, where that is a line of the file.
		header, path, _ := strings.Cut(line, ":")
		if last.header != updateHeader {
			header = strings.TrimSpace(header)
		}
		switch header, path = header+":", strings.TrimSpace(path); {
		case header == addHeader || header == updateHeader || header == deleteHeader:
			if sections = append(sections, &section{header: header, path: path}); len(sections) > mostFiles {
				return nil, fmt.Errorf("the patch names more than %d files", mostFiles)
			}
		case header == moveHeader:
			last.moveTo = path
		case !strings.HasPrefix(line, "***"):
			last.lines = append(last.lines, line)
		}
	}
	if len(sections) == 0 {
		return nil, errors.New("the patch names no file")
	}
	named := map[string]bool{}
	for _, s := range sections {
		path := disk.Join(dir, s.path)
		edits = append(edits, s.edits(path, named[path])...)
		named[path], named[disk.Join(dir, s.moveTo)] = true, true
	}
	return edits, nil
}

// edits leaves the result unknown if an earlier section has changed the file, since the disk does not show that.
func (s *section) edits(path string, changedEarlier bool) []agent.Edit {
	apply := func(before string) (string, bool) {
		after, known := applyHunks(before, s.lines)
		return after, known && !changedEarlier
	}
	switch {
	case s.header == deleteHeader:
		return []agent.Edit{{Path: s.path, Deletes: true}}
	case s.header == addHeader:
		var content strings.Builder
		for _, line := range s.lines {
			if added, found := strings.CutPrefix(line, "+"); found {
				content.WriteString(added + "\n")
			}
		}
		return []agent.Edit{{Path: s.path, Content: new(content.String())}}
	case s.moveTo == "":
		return []agent.Edit{{Path: s.path, Apply: apply}}
	}
	return []agent.Edit{{Path: s.path, Deletes: true}, {Path: s.moveTo, Apply: func(string) (string, bool) {
		source, err := jsonfile.ReadText(path)
		after, known := apply(string(source))
		return after, known && err == nil
	}}}
}

// applyHunks knows the result only if each hunk's old lines are in the file exactly. The clients also take near matches.
func applyHunks(content string, lines []string) (after string, known bool) {
	var done, old, replacement strings.Builder
	rest := "\n" + strings.TrimSuffix(strings.ReplaceAll(content, "\r\n", "\n"), "\n") + "\n" // each line follows a line end
	flush := func() bool {
		defer old.Reset()
		defer replacement.Reset()
		if old.Len() == 0 { // a hunk with no old lines goes at the end
			rest += replacement.String()
			return true
		}
		before, tail, found := strings.Cut(rest, "\n"+old.String())
		done.WriteString(strings.TrimPrefix(before+"\n", "\n") + replacement.String())
		rest = "\n" + tail
		return found
	}
	for _, line := range lines {
		if anchor, starts := strings.CutPrefix(line, "@@"); starts {
			if !flush() {
				return "", false
			}
			before, tail, found := strings.Cut(rest, strings.TrimSpace(anchor)+"\n")
			if strings.TrimSpace(anchor) != "" && found {
				done.WriteString(before[1:] + strings.TrimSpace(anchor) + "\n")
				rest = "\n" + tail
			}
			continue
		}
		text := line[min(1, len(line)):] + "\n"
		if !strings.HasPrefix(line, "+") {
			old.WriteString(text)
		}
		if !strings.HasPrefix(line, "-") {
			replacement.WriteString(text)
		}
	}
	if !flush() {
		return "", false
	}
	return done.String() + rest[1:], true
}
