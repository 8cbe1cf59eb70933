package adapter

import (
	"errors"
	"fmt"
	"slices"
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

// hunk replaces some lines, the first such after its anchor.
type hunk struct {
	anchor           string
	old, replacement []string
}

func readHunks(lines []string) []*hunk {
	hunks := []*hunk{{}}
	for _, line := range lines {
		if anchor, starts := strings.CutPrefix(line, "@@"); starts {
			hunks = append(hunks, &hunk{anchor: strings.TrimSpace(anchor)})
			continue
		}
		last, text := hunks[len(hunks)-1], line[min(1, len(line)):]+"\n"
		if !strings.HasPrefix(line, "+") {
			last.old = append(last.old, text)
		}
		if !strings.HasPrefix(line, "-") {
			last.replacement = append(last.replacement, text)
		}
	}
	return hunks
}

// applyHunks knows the result only if each hunk's old lines are in the file exactly. The clients also take near matches.
func applyHunks(content string, lines []string) (after string, known bool) {
	if content = strings.ReplaceAll(content, "\r\n", "\n"); content != "" && !strings.HasSuffix(content, "\n") {
		content += "\n"
	}
	rest := slices.Collect(strings.Lines(content))
	var done, end []string
	for _, h := range readHunks(lines) {
		if h.anchor != "" {
			at := slices.IndexFunc(rest, func(line string) bool { return strings.TrimSpace(line) == h.anchor })
			if at < 0 {
				return "", false
			}
			done, rest = append(done, rest[:at+1]...), rest[at+1:]
		}
		if len(h.old) == 0 {
			end = append(end, h.replacement...)
			continue
		}
		for len(rest) >= len(h.old) && !slices.Equal(rest[:len(h.old)], h.old) {
			done, rest = append(done, rest[0]), rest[1:]
		}
		if len(rest) < len(h.old) {
			return "", false
		}
		done, rest = append(done, h.replacement...), rest[len(h.old):]
	}
	return strings.Join(slices.Concat(done, rest, end), ""), true
}
