package filter

import (
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// Sed is a command line of sed. It is simulated if it has only the commands s, d, p and q, each with one address at most.
type Sed struct {
	Files []argv.Word

	script          argv.Word
	quiet, extended bool
	otherOptions    bool // it has some that are not simulated
}

// NewSed takes arguments that SedOptions has parsed. It leaves the script until it is needed.
func NewSed(args argv.Args) Sed {
	s := Sed{
		Files: args.Operands, script: argv.Join(args.Values("expression"), "\n"),
		quiet: args.Has("quiet"), extended: args.Has("regexp-extended"),
		otherOptions: !args.HasOnly("expression", "quiet", "regexp-extended", "in-place", "follow-symlinks"),
	}
	if !args.Has("expression", "file") {
		s.Files, s.script = args.After(1), args.Operand(0)
	}
	return s
}

// Writes lists the files of its w commands.
func (s Sed) Writes() []argv.Word { return s.parse().writes }

// Apply is what sed would make of a text.
func (s Sed) Apply(budget *flow.Budget, text argv.Word) argv.Word {
	script := s.parse()
	if script.unreadable || script.inexact || !text.Exact() || isBinary(text) {
		return argv.Unknown
	}
	var printed []argv.Word
	lines := text.Lines()
	for i, line := range lines {
		isLast := i == len(lines)-1
		more, quits, ok := script.cycle(budget, line, i+1, isLast)
		if !ok {
			return argv.Unknown
		}
		printed = append(printed, more...)
		if isLast && len(more) > 0 && !text.HasSuffix("\n") {
			if quits { // versions of sed differ on whether q adds the missing newline
				return argv.Unknown
			}
			return argv.Join(printed, "\n")
		}
		if quits {
			break
		}
	}
	return argv.Print(printed...)
}

// cycle runs the script on one line. ok is false if the result is not known.
func (s *sedScript) cycle(budget *flow.Budget, line argv.Word, number int, isLast bool) (printed []argv.Word, quits, ok bool) {
	for _, c := range s.commands {
		if !budget.Spend(1+len(line)*(1+len(c.replacement)/8)/64) || len(line)*len(c.replacement) > 16*argv.MaxSize {
			return nil, false, false
		}
		applies := c.address(line, number, isLast)
		if c.verb == 's' {
			applies = applies.And(func() flow.Truth { return c.pattern.Matches(line) })
		}
		if applies == flow.Maybe {
			return nil, false, false
		}
		if applies == flow.False {
			continue
		}
		if c.verb == 'd' {
			return printed, false, true
		}
		if quits = c.verb == 'q'; quits {
			break
		}
		if c.verb == 's' {
			line = argv.Word(c.substitute(string(line)))
		}
		if c.verb == 'p' || strings.Contains(c.flags, "p") {
			printed = append(printed, line)
		}
	}
	if !s.quiet {
		printed = append(printed, line)
	}
	return printed, quits, true
}

func (c sedCommand) substitute(line string) string {
	pattern := c.pattern.compiled
	if strings.Contains(c.flags, "g") {
		return pattern.ReplaceAllString(line, c.replacement)
	}
	match := pattern.FindStringSubmatchIndex(line)
	return line[:match[0]] + string(pattern.ExpandString(nil, c.replacement, line, match)) + line[match[1]:]
}
