package filter

import (
	"strings"

	"ccx/internal/argv"
	"ccx/internal/flow"
)

// Sed is a command line of sed. It is played if it has only s, d, p, q and w, each with one address at most.
type Sed struct {
	Files []argv.Word

	script          argv.Word
	quiet, extended bool
	unplayed        bool // for its options
}

// NewSed takes arguments that SedOptions has parsed. It leaves the script until it is needed.
func NewSed(args argv.Args) Sed {
	s := Sed{
		Files: args.Operands, script: argv.Join(args.Values("expression"), "\n"),
		quiet: args.Has("quiet"), extended: args.Has("regexp-extended"), unplayed: args.Has("file", "z", "null-data"),
	}
	if !args.Has("expression", "file") {
		s.Files, s.script = args.After(1), args.Operand(0)
	}
	return s
}

// Writes lists the files of its w commands.
func (s Sed) Writes() []argv.Word {
	if !s.script.Contains("w ") {
		return nil
	}
	return s.parse().writes
}

// Apply is what sed would make of a text.
func (s Sed) Apply(budget *flow.Budget, text argv.Word) argv.Word {
	script := s.parse()
	if script.unplayed || !text.Known() {
		return argv.Unknown
	}
	var printed []argv.Word
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	for i := 0; i < len(lines) && text != ""; i++ {
		line, verb := lines[i], byte(0)
		for _, c := range script.commands {
			if !budget.Spend(1+len(line)*(1+len(c.replacement)/8)/64) || len(line)*len(c.replacement) > 16*argv.MaxSize {
				return argv.Unknown
			}
			if verb == 'd' || verb == 'q' || !c.applies(line, i+1, len(lines)) {
				continue
			}
			matched := c.verb == 's' && c.pattern.MatchString(line)
			verb = c.verb
			if matched {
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
