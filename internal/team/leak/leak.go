// Package leak looks for home paths and the user's private words in commits.
// It says where each is, and never what: its report may itself end up in a log.
package leak

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/internal/sys/jsonfile"
)

// Kind is a sort of leak.
type Kind string

// The kinds.
const (
	HomePath Kind = "a home path"
	Token    Kind = "a private token"
)

// nobody lists the names that stand in documents for anyone, or for a build machine.
const nobody = "user username users you yourname your-name your_name name me example foo runner runneradmin node ubuntu vscode " +
	"circleci linuxbrew shared public default app"

// allowed marks a line whose home path is meant, or is none.
const allowed = "ccx:allow"

// Detector finds leaks in text.
type Detector struct {
	file   string
	tokens []string // in lower case
	own    *regexp.Regexp
	anyone *regexp.Regexp
}

// Load reads the user's tokens, of which there may be none.
func Load(dir home.Dir, env host.Env) (Detector, error) {
	// A path starts after a separator, an option or a mount point. After anything else, it is part of another path or of a URL.
	const before = `(?:^|[^\w.~/\\@*})\]-]|[:=]-|(?:^|\W)-[A-Za-z]|://(?:file)?|\\[nt]|/mnt/[a-z]|/var|(?:^|[^\w/])/[a-z])`
	const users = `(?:` + before + `(?:/Users/|[A-Za-z]:[\\/]+(?i:users)[\\/]+)|(?:HOME=|\bcd )["']?/home/)(\pL[\pL\d_-]*)`
	const homes = before + `/home/(\pL[\pL\d._-]*)/` // /home/NAME alone may as well be a web site's route
	d := Detector{file: dir.Tokens(), anyone: regexp.MustCompile(users + `|` + homes)}
	if own := strings.TrimRight(env.UserHome(), `/\`); strings.ContainsAny(own, `/\`) {
		own = string([]rune(own)) // a pattern must be UTF-8, and reads each byte that is not as U+FFFD
		d.own = regexp.MustCompile(before + regexp.QuoteMeta(own) + `(?:[^\w.-]|\.?$)`)
	}
	content, err := jsonfile.ReadText(d.file)
	if err != nil && !disk.Absent(err) {
		return d, hint.With(err, "a person must make it a readable text file, or delete it")
	}
	for line := range strings.Lines(string(content)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			d.tokens = append(d.tokens, strings.ToLower(line))
		}
	}
	return d, nil
}

// Caveat says that only home paths are looked for, or is "".
func (d Detector) Caveat() string {
	if len(d.tokens) > 0 {
		return ""
	}
	return "no private tokens are loaded, so only home paths are looked for; list them one to a line in " + d.file
}

// in returns what a line leaks, or "".
func (d Detector) in(line string) Kind {
	lower := strings.ToLower(line)
	if slices.ContainsFunc(d.tokens, func(token string) bool { return strings.Contains(lower, token) }) {
		return Token
	}
	if !strings.ContainsAny(line, `/\`) || strings.Contains(line, allowed) {
		return ""
	}
	line = strings.ReplaceAll(line, `\/`, "/") // as JSON may write it
	if d.own != nil && d.own.MatchString(line) {
		return HomePath
	}
	if strings.Contains(lower, "home") || strings.Contains(lower, "users") { // which spares most lines the slow pattern
		for _, match := range d.anyone.FindAllStringSubmatch(line, -1) {
			if !slices.Contains(strings.Fields(nobody), strings.ToLower(match[1]+match[2])) {
				return HomePath
			}
		}
	}
	return ""
}

// Leak is one place.
type Leak struct {
	kind   Kind
	Commit string
	File   string // empty for a message
	Line   int    // 0 for the file's name
}

func (l Leak) String() string {
	place := fmt.Sprintf("%s:%d", cmp.Or(l.File, "message"), l.Line)
	if l.Line == 0 {
		place = "the name of " + l.File
	}
	return fmt.Sprintf("%s, in %.12s, has %s", place, l.Commit, l.kind)
}

// Masked is a name without the tokens in it.
func (d Detector) Masked(name string) string {
	for _, token := range d.tokens {
		name = regexp.MustCompile(`(?i)`+regexp.QuoteMeta(token)).ReplaceAllLiteralString(name, "***")
	}
	return name
}
