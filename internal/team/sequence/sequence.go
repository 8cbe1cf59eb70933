// Package sequence hands out the numbers of numbered files, such as decision records, and checks how they are used.
package sequence

import (
	"errors"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2"

	"ccx/internal/policy"
	"ccx/internal/sys/hint"
	"ccx/internal/team"
)

// Sequence is one entry of the policy's sequences, ready for use.
type Sequence struct {
	Kind      string
	Pad       int
	dir       string // with slashes; "." for the whole repository
	indexFile string
	file, row *regexp2.Regexp // nil if there is nothing to match
}

// All returns the policy's sequences, by kind.
func All(pol policy.Policy) (all []Sequence, err error) {
	for _, kind := range pol.SequenceKinds() {
		s, err := compile(kind, pol.Sequences[kind])
		if err != nil {
			return nil, hint.With(fmt.Errorf("%s, sequence %q: %w", pol.Source, kind, err), "a person must correct "+policy.FileName)
		}
		all = append(all, s)
	}
	return all, nil
}

// Validate says what is wrong with one of a policy's sequences, if anything.
func Validate(kind string, c policy.Sequence) error {
	_, err := compile(kind, c)
	return err
}

func compile(kind string, c policy.Sequence) (s Sequence, err error) {
	const widest = 18
	slashed := func(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }
	s = Sequence{Kind: kind, Pad: c.Pad, dir: slashed(c.Dir), indexFile: slashed(c.IndexFile)}
	switch {
	case strings.Trim(kind, ".") == "" || strings.ContainsAny(kind, `/\:`):
		return s, errors.New("its name cannot be a folder's")
	case c.Pad < 0 || c.Pad > widest:
		return s, fmt.Errorf("pad must be from 0 to %d", widest)
	case strings.HasPrefix(s.dir+"/", "../") || path.IsAbs(s.dir):
		return s, errors.New("dir must lie in the repository")
	case c.FilePattern == "" && c.Dir != "":
		c.FilePattern = "^" + strings.TrimPrefix(regexp2.Escape(s.dir)+"/", `\./`) + `(\d+)[^/]*$`
	}
	if s.file, err = pattern("filePattern", c.FilePattern); err != nil {
		return s, err
	}
	if c.IndexFile != "" {
		s.row, err = pattern("indexRowPattern", c.IndexRowPattern)
	}
	return s, err
}

// pattern takes .NET's syntax, lookarounds and all, since policies written for PowerShell must work unchanged.
func pattern(key, source string) (*regexp2.Regexp, error) {
	if source == "" {
		return nil, nil
	}
	re, err := regexp2.Compile(source, regexp2.None)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", key, err)
	}
	if len(re.GetGroupNumbers()) < 2 {
		return nil, fmt.Errorf("%s has no group for the number", key)
	}
	re.MatchTimeout = time.Second
	return re, nil
}

func numberIn(re *regexp2.Regexp, s string) (team.Number, bool) {
	if re == nil {
		return 0, false
	}
	match, _ := re.FindStringMatch(s) // a match that times out counts as none
	if match == nil {
		return 0, false
	}
	return team.ParseNumber(match.GroupByNumber(1).String())
}

// entry is the path that has a file's number: the file, or the folder above it that has the number in its name.
func (s Sequence) entry(name string) string {
	match, _ := s.file.FindStringMatch(name)
	if match == nil {
		return name
	}
	runes, number := []rune(name), match.GroupByNumber(1)
	if i := slices.Index(runes[number.Index:], '/'); i >= 0 {
		return string(runes[:number.Index+i])
	}
	return name
}

// numbered groups the sequence's entries among some sorted paths by number.
func (s Sequence) numbered(names []string) map[team.Number][]string {
	entries := map[team.Number][]string{}
	for _, name := range names {
		if n, ok := numberIn(s.file, name); ok {
			entries[n] = slices.Compact(append(entries[n], s.entry(name)))
		}
	}
	return entries
}

// rows counts an index's rows by number.
func (s Sequence) rows(index string) map[team.Number]int {
	rows := map[team.Number]int{}
	for line := range lines(index) {
		if n, ok := numberIn(s.row, line); ok {
			rows[n]++
		}
	}
	return rows
}

// lines yields those of an index as the pattern should see them, with no line end or byte order mark.
func lines(index string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(index) {
			if !yield(strings.TrimRight(strings.TrimPrefix(line, "\uFEFF"), "\r\n")) {
				return
			}
		}
	}
}

func (s Sequence) name(n team.Number) string { return fmt.Sprintf("%s %0*d", s.Kind, s.Pad, n) }
