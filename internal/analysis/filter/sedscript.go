package filter

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// sedScript is a script as far as it has been read.
type sedScript struct {
	Sed
	rest       string
	commands   []sedCommand
	writes     []argv.Word
	unreadable bool // the rest of it cannot be read
	inexact    bool // it can be read, but its output cannot be worked out
}

type sedAddress func(line argv.Word, number int, isLast bool) flow.Truth

type sedCommand struct {
	address     sedAddress
	verb        byte
	pattern     Pattern
	replacement string // as Go's Expand takes it
	flags       string
}

func (s Sed) parse() *sedScript {
	const longest = 4 << 10
	script := &sedScript{Sed: s, rest: string(s.script)}
	script.unreadable = len(s.script) > longest || !s.script.Known()
	script.inexact = s.otherOptions || !s.script.Exact()
	for script.skip("; \n"); script.rest != "" && !script.unreadable; script.skip("; \n") {
		script.command()
	}
	return script
}

// require marks the output as unknown unless a condition holds.
func (s *sedScript) require(holds bool) { s.inexact = s.inexact || !holds }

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
			s.require(c != '\n')
			text = append(text, c)
		case strings.HasPrefix(s.rest, string(delimiter)):
			s.require(!strings.ContainsRune(`.*[]^$+?(){}|&`, rune(delimiter))) // seds differ on whether it is then special
			text = append(text, s.next())
		default:
			text = append(text, c, s.next())
		}
	}
	s.unreadable = true
	return ""
}

func (s *sedScript) compile(expression string, ignoreCase bool) Pattern {
	pattern := Compile(expression, Dialect{Extended: s.extended, IgnoreCase: ignoreCase})
	s.require(pattern.compiled != nil && expression != "") // an empty one stands for the last one used
	return pattern
}

func (s *sedScript) address() sedAddress {
	if digits := s.skip("0123456789"); digits != "" {
		wanted, err := strconv.Atoi(digits)
		s.require(err == nil && wanted > 0)
		return func(_ argv.Word, number int, _ bool) flow.Truth { return flow.Is(number == wanted) }
	}
	if strings.HasPrefix(s.rest, "$") {
		s.next()
		return func(_ argv.Word, _ int, isLast bool) flow.Truth { return flow.Is(isLast) }
	}
	if strings.HasPrefix(s.rest, "/") {
		pattern := s.compile(s.until(s.next()), false)
		return func(line argv.Word, _ int, _ bool) flow.Truth { return pattern.Matches(line) }
	}
	return func(argv.Word, int, bool) flow.Truth { return flow.True }
}

func (s *sedScript) command() {
	address := s.address()
	negations := strings.Count(s.skip(" !"), "!")
	c := sedCommand{address: address, verb: s.next()}
	if negations > 0 {
		c.address = func(line argv.Word, number int, isLast bool) flow.Truth { return address(line, number, isLast).Not() }
	}
	if c.verb == 's' {
		s.substitution(&c)
	}
	if c.verb == 'w' || strings.Contains(c.flags, "w") {
		file, rest, _ := strings.Cut(s.rest, "\n")
		s.writes, s.rest = append(s.writes, argv.Word(strings.TrimSpace(file))), "\n"+rest
	}
	s.skip(" ")
	isEnded := s.rest == "" || s.rest[0] == ';' || s.rest[0] == '\n'
	s.require(isEnded && negations <= 1 && len(s.writes) == 0) // a file that it writes may be its output
	s.unreadable = s.unreadable || !argv.Word(c.verb).In("s d p q w")
	s.commands = append(s.commands, c)
}

// substitution reads what follows an s.
func (s *sedScript) substitution(c *sedCommand) {
	delimiter := s.next()
	expression, replacement := s.until(delimiter), s.until(delimiter)
	c.flags = s.skip("gpIiw")
	c.pattern = s.compile(expression, strings.ContainsAny(c.flags, "Ii"))
	s.require(strings.Count(c.flags, "g") <= 1 && strings.Count(c.flags, "p") <= 1)
	if c.pattern.Matches("") == flow.True && strings.Contains(c.flags, "g") {
		c.pattern.asciiOnly = true // it matches between characters, or between bytes
	}
	special := map[string]string{"$": "$$", "&": "${0}", `\n`: "\n", `\t`: "\t", `\\`: `\`, `\&`: "&", `\"`: `"`, `\.`: ".", `\/`: "/"}
	if c.pattern.compiled != nil && !c.pattern.ambiguous {
		for group := 1; group <= c.pattern.compiled.NumSubexp(); group++ {
			special[fmt.Sprint(`\`, group)] = fmt.Sprint("${", group, "}")
		}
	}
	c.replacement = regexp.MustCompile(`(?s)[$&]|\\.`).ReplaceAllStringFunc(replacement, func(token string) string {
		s.require(special[token] != "")
		return special[token]
	})
}
