package githooks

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

func (e *event) cleanup(message string) cleanup {
	var comment string
	// The two keys are one setting, so whichever comes last counts.
	out, _, _ := e.git.Query("config", "-z", "--get-regexp", `^core\.comment(char|string)$`)
	for setting := range strings.SplitSeq(strings.TrimSuffix(out, "\x00"), "\x00") {
		_, comment, _ = strings.Cut(setting, "\n")
	}
	if strings.EqualFold(comment, "auto") {
		comment = autoComment(message)
	}
	mode := cmp.Or(e.git.Config("commit.cleanup"), "default")
	edited := e.Env.Get("GIT_EDITOR") != ":" // git's sign to hooks that it opened no editor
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

// mention is one #N in a subject.
type mention struct {
	number string
	kind   string // lower case; empty for a bare #N
}

// mentions finds each #N. A kind carries along a list, as in "issue #1, #2 and #3".
func mentions(subject string, kinds []string) []mention {
	var found []mention
	listJoint := regexp.MustCompile(`^(?i)(\s|[,&+/]|and)*$`)
	otherRepository := regexp.MustCompile(`[\w.-]+/[\w.-]*[a-zA-Z][\w.-]*$`)
	end, kind := 0, ""
	for _, at := range regexp.MustCompile(`#(\d+)\b`).FindAllStringSubmatchIndex(subject, -1) {
		before := subject[end:at[0]]
		if end = at[1]; !listJoint.MatchString(before) {
			kind = endingKind(before, kinds)
		}
		if kind != "" || !otherRepository.MatchString(before) {
			found = append(found, mention{subject[at[2]:at[3]], kind})
		}
	}
	return found
}

// endingKind returns the kind that is the last word of text, if one is.
func endingKind(text string, kinds []string) string {
	for _, kind := range kinds {
		if kind != "" && regexp.MustCompile(`(?i)(^|\W)`+regexp.QuoteMeta(kind)+`:?\s*$`).MatchString(text) {
			return strings.ToLower(kind)
		}
	}
	return ""
}
