package starter

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Sequence is the part of a policy's sequence that a proposal sets.
type Sequence struct {
	Dir         string `json:"dir"`
	FilePattern string `json:"filePattern,omitempty"`
	Pad         int    `json:"pad,omitempty"`
}

type foundSequence struct {
	Sequence
	kind, example string
}

// kinds names the sequence for each folder name that is usual for numbered records.
var kinds = map[string]string{
	"adr": "adr", "adrs": "adr", "decisions": "adr", "decision-records": "adr", "architecture-decisions": "adr",
	"rfc": "rfc", "rfcs": "rfc",
}

// sequences finds the first folder of each kind that has numbered records. The last record there shows how they are named.
func (p project) sequences() (all []foundSequence) {
	record := regexp.MustCompile(`^([A-Za-z]+[-_]?)?(\d{1,5})([-_ ].*)?\.(md|markdown|adoc|rst|txt)$`)
	dated := regexp.MustCompile(`^\D*(19|20)\d\d-\d\d\b`)
	notOwn := regexp.MustCompile(`(^|/)(node_modules|vendor|third_party|testdata|fixtures|examples?)/`)
	for _, file := range p.files {
		dir, name := path.Dir(file), path.Base(file)
		kind := kinds[strings.TrimPrefix(strings.ToLower(path.Base(dir)), ".")]
		if kind == "" || !record.MatchString(name) || dated.MatchString(name) || notOwn.MatchString(file) {
			continue
		}
		match := record.FindStringSubmatch(name)
		prefix, digits := match[1], match[2]
		found := foundSequence{Sequence{Dir: dir}, kind, name}
		if prefix != "" {
			found.FilePattern = "^" + regexp.QuoteMeta(dir+"/"+prefix) + `(\d+)[^/]*$`
		}
		if digits[0] == '0' {
			found.Pad = len(digits)
		}
		switch i := slices.IndexFunc(all, func(s foundSequence) bool { return s.kind == kind }); {
		case i < 0:
			all = append(all, found)
		case all[i].Dir == dir:
			found.Pad = max(found.Pad, all[i].Pad)
			all[i] = found
		}
	}
	return all
}
