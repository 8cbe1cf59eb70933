package filter

import (
	"regexp"
	"strconv"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/flow"
)

// Sed is a command line of sed. It is played if it has only s, d, p, q and w, each with one address at most.
type Sed struct {
	Files []argv.Word

	commands        []sedCommand
	writes          []argv.Word
	quiet, extended bool
	unplayed        bool
	rest            string // what is left to read of the script
}

type sedCommand struct {
	applies     func(line string, number, last int) bool
	verb        byte
	pattern     *regexp.Regexp
	replacement string // as Go's Expand takes it
	flags       string
}

// NewSed takes arguments that SedOptions has parsed. It leaves the script until it is needed.
func NewSed(args argv.Args) Sed {
	s := Sed{
		Files: args.Operands, rest: string(argv.Join(args.Values("expression"), "\n")),
		quiet: args.Has("quiet"), extended: args.Has("regexp-extended"), unplayed: args.Has("file", "z", "null-data"),
	}
	if !args.Has("expression", "file") {
		s.Files, s.rest = args.After(1), string(args.Operand(0))
	}
	return s
}

// Writes lists the files of its w commands.
func (s Sed) Writes() []argv.Word {
	if strings.Contains(s.rest, "w ") {
		s.parse()
	}
	return s.writes
}

func (s *Sed) parse() {
	const longest = 4 << 10
	s.unplayed = s.unplayed || len(s.rest) > longest || !argv.Word(s.rest).Known()
	for s.skip("; \n"); s.rest != "" && !s.unplayed; s.skip("; \n") {
		s.command()
	}
}

func (s *Sed) skip(some string) (skipped string) {
	rest := strings.TrimLeft(s.rest, some)
	skipped, s.rest = s.rest[:len(s.rest)-len(rest)], rest
	return skipped
}

func (s *Sed) next() (c byte) {
	if s.rest != "" {
		c, s.rest = s.rest[0], s.rest[1:]
	}
	return c
}

// until reads up to a delimiter that has no backslash before it.
func (s *Sed) until(delimiter byte) string {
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

func (s *Sed) compile(expression string, ignoreCase bool) *regexp.Regexp {
	pattern := Compile(expression, s.extended, ignoreCase)
	s.unplayed = s.unplayed || pattern == nil || expression == ""
	return pattern
}

func (s *Sed) address() func(line string, number, last int) bool {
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

func (s *Sed) command() {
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

// Apply is what sed would make of a text.
func (s Sed) Apply(budget *flow.Budget, text argv.Word) argv.Word {
	if s.parse(); s.unplayed || !text.Known() {
		return argv.Unknown
	}
	var printed []argv.Word
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	for i := 0; i < len(lines) && text != ""; i++ {
		line, verb := lines[i], byte(0)
		for _, c := range s.commands {
			if !budget.Spend(1+len(line)*(1+len(c.replacement)/8)/64) || len(line)*len(c.replacement) > 16*argv.MaxSize {
				return argv.Unknown
			}
			if verb == 'd' || verb == 'q' || !c.applies(line, i+1, len(lines)) {
				continue
			}
			matched := c.verb == 's' && c.pattern.MatchString(line)
			if verb = c.verb; matched {
				line = c.substitute(line)
			}
			if verb == 'p' || matched && strings.Contains(c.flags, "p") {
				printed = append(printed, argv.Word(line))
			}
		}
		if !s.quiet && verb != 'd' {
			printed = append(printed, argv.Word(line))
		}
		if verb == 'q' {
			break
		}
	}
	return argv.Print(printed...)
}

func (c sedCommand) substitute(line string) string {
	if strings.Contains(c.flags, "g") {
		return c.pattern.ReplaceAllString(line, c.replacement)
	}
	match := c.pattern.FindStringSubmatchIndex(line)
	return line[:match[0]] + string(c.pattern.ExpandString(nil, c.replacement, line, match)) + line[match[1]:]
}
