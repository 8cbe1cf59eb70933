package rules

import (
	"regexp"
	"strings"
)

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
		end = at[1]
		if !listJoint.MatchString(before) {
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
