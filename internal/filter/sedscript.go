package filter

import (
	"regexp"
	"strconv"
	"strings"

	"ccx/internal/argv"
)

// sedScript is a script as far as it has been read.
type sedScript struct {
	rest     string
	extended bool
	commands []sedCommand
	writes   []argv.Word
	unplayed bool
}

type sedCommand struct {
	applies     func(line string, number, last int) bool
	verb        byte
	pattern     *regexp.Regexp
	replacement string // as Go's Expand takes it
	flags       string
}

func (s Sed) parse() *sedScript {
	const longest = 4 << 10
	script := &sedScript{rest: string(s.script), extended: s.extended}
	script.unplayed = s.unplayed || len(s.script) > longest || !s.script.Known()
	for script.skip("; \n"); script.rest != "" && !script.unplayed; script.skip("; \n") {
		script.command()
	}
	return script
}

func (s *sedScript) skip(some string) (skipped string) {
	rest := strings.TrimLeft(s.rest, some)
	skipped, s.rest = s.rest[:len(s.rest)-len(rest)], rest
	return skipped
}

func (s *sedScript) next() (c byte) {
	if s.rest != "" {
		c, s.rest = s.rest[0], s.rest[1:]
	}
	return c
}

// until reads up to a delimiter that has no backslash before it.
func (s *sedScript) until(delimiter byte) string {
	var text []byte
	for s.rest != "" {
		switch c := s.next(); {
		case c == delimiter:
			return string(text)
		case c != '\\':
			text = append(text, c)
		case strings.HasPrefix(s.rest, string(delimiter)):
			text = append(text, s.next())
		default:
			text = append(text, c, s.next())
		}
	}
	s.unplayed = true
	return ""
}

func (s *sedScript) compile(expression string, ignoreCase bool) *regexp.Regexp {
	pattern := Compile(expression, s.extended, ignoreCase)
	s.unplayed = s.unplayed || pattern == nil || expression == ""
	return pattern
}

func (s *sedScript) address() func(line string, number, last int) bool {
	switch wanted, err := strconv.Atoi(s.skip("0123456789")); {
	case err == nil:
		return func(_ string, number, _ int) bool { return number == wanted }
	case s.skip("$") != "":
		return func(_ string, number, last int) bool { return number == last }
	case strings.HasPrefix(s.rest, "/"):
		pattern := s.compile(s.until(s.next()), false)
		return func(line string, _, _ int) bool { return pattern.MatchString(line) }
	}
	return func(string, int, int) bool { return true }
}

func (s *sedScript) command() {
	address, negated := s.address(), strings.Contains(s.skip(" !"), "!")
	c := sedCommand{verb: s.next(), applies: func(line string, number, last int) bool { return address(line, number, last) != negated }}
	if c.verb == 's' {
		delimiter := s.next()
		expression, replacement := s.until(delimiter), s.until(delimiter)
		c.flags = s.skip("gpIiw")
		c.pattern = s.compile(expression, strings.ContainsAny(c.flags, "Ii"))
		pairs := []string{"$", "$$", "&", "${0}", `\n`, "\n", `\t`, "\t", `\\`, `\`, `\&`, "&", `\"`, `"`, `\.`, ".", `\/`, "/"}
		for group := range strings.SplitSeq("123456789", "") {
			pairs = append(pairs, `\`+group, "${"+group+"}")
		}
		c.replacement = strings.NewReplacer(pairs...).Replace(replacement)
	}
	if c.verb == 'w' || strings.Contains(c.flags, "w") {
		var file string
		file, s.rest, _ = strings.Cut(s.rest, "\n")
		s.writes = append(s.writes, argv.Word(strings.TrimSpace(file)))
	}
	s.unplayed = s.unplayed || !argv.Word(c.verb).In("s d p q w")
	s.commands = append(s.commands, c)
}
