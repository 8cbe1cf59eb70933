package git

import (
	"cmp"
	"regexp"
	"strings"
)

const scissors = " ------------------------ >8 ------------------------"

// cleanup is how git will tidy a commit message before it stores it.
type cleanup struct {
	comment       string
	stripComments bool
}

// Subject is a message's first paragraph as the git that runs this hook will store it, on one line.
func (r Runner) Subject(message string) string { return r.cleanup(message).subject(message) }

func (r Runner) cleanup(message string) cleanup {
	comment, mode := "", "default"
	// The two keys for the comment are one setting, so whichever comes last counts.
	out, _, _ := r.Query("config", "-z", "--get-regexp", `^(core\.comment(char|string)|commit\.cleanup)$`)
	for setting := range strings.SplitSeq(strings.TrimSuffix(out, "\x00"), "\x00") {
		if key, value, _ := strings.Cut(setting, "\n"); key == "commit.cleanup" {
			mode = cmp.Or(value, "default")
		} else {
			comment = value
		}
	}
	if strings.EqualFold(comment, "auto") {
		comment = autoComment(message)
	}
	edited := r.env.Get("GIT_EDITOR") != ":" // git's sign to hooks that it opened no editor
	return cleanup{cmp.Or(comment, "#"), mode == "strip" || mode == "default" && edited}
}

// autoComment finds the character that git picked, from the bare comment lines in its template.
func autoComment(message string) string {
	return strings.TrimSpace(regexp.MustCompile(`(?m)^[#;@!$%^&|:]\r?$`).FindString(message))
}

// subject is the first paragraph of the message as git will store it, on one line.
func (c cleanup) subject(message string) string {
	var lines []string
	for line := range strings.Lines(message) {
		line = strings.TrimRight(line, " \t\r\n")
		switch {
		case line == c.comment+scissors, line == "" && len(lines) > 0:
			return strings.Join(lines, " ")
		case line != "" && (!c.stripComments || !strings.HasPrefix(line, c.comment)):
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, " ")
}
