package argv

import (
	"maps"
	"slices"
	"strings"
)

// Spec lists a program's options, separated by spaces. An option is its
// spellings joined by |, the first being its name, and ends in = if it takes a
// value or in ? if it takes one only when attached. Options left out are flags.
type Spec string

// Args is a parsed command line.
type Args struct {
	Operands []Word
	// Dashes is how many operands came before "--", or -1 if there was none.
	Dashes  int
	options map[string][]Word
}

// Has reports whether any of the named options was given.
func (a Args) Has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return a.options[name] != nil })
}

// Given lists the options that were given, by name and without their values.
func (a Args) Given() []string {
	names := slices.Sorted(maps.Keys(a.options))
	for i, name := range names {
		names[i] = "--"[:min(2, len(name))] + name
	}
	return names
}

// After returns the operands from a position on.
func (a Args) After(i int) []Word { return a.Operands[min(i, len(a.Operands)):] }

// Values returns every value given to an option.
func (a Args) Values(name string) []Word { return a.options[name] }

// Value returns the last value given to an option, or "".
func (a Args) Value(name string) Word {
	if values := a.options[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Operand returns an operand by position, or "".
func (a Args) Operand(i int) Word {
	if i < len(a.Operands) {
		return a.Operands[i]
	}
	return ""
}

// Parse reads words as git and GNU programs do: options anywhere, clustered,
// with =, abbreviated, or negated with --no-.
func (s Spec) Parse(words []Word) Args { return s.parse(words, false) }

// ParseLeading stops at the first operand, as programs that run another do.
func (s Spec) ParseLeading(words []Word) Args { return s.parse(words, true) }

func (s Spec) parse(words []Word, leading bool) Args {
	args := Args{Dashes: -1}
	for len(words) > 0 {
		word := string(words[0])
		if args.options == nil && strings.HasPrefix(word, "-") {
			args.options = map[string][]Word{}
		}
		switch {
		case word == "--":
			args.Dashes = len(args.Operands)
			args.Operands = append(args.Operands, words[1:]...)
			return args
		case strings.HasPrefix(word, "--"):
			words = s.long(args.options, word[2:], words[1:])
		case len(word) > 1 && word[0] == '-':
			words = s.cluster(args.options, word[1:], words[1:])
		case leading:
			args.Operands = words
			return args
		default:
			args.Operands, words = append(args.Operands, words[0]), words[1:]
		}
	}
	return args
}

func (s Spec) long(options map[string][]Word, word string, rest []Word) []Word {
	spelling, attached, hasValue := strings.Cut(word, "=")
	name, value, known := s.lookup(spelling, true)
	if positive, negated := strings.CutPrefix(spelling, "no-"); negated && !known {
		name, _, _ = s.lookup(positive, true)
		delete(options, name)
		return rest
	}
	delete(options, "no-"+name)
	if value == '=' && !hasValue && len(rest) > 0 {
		attached, rest = string(rest[0]), rest[1:]
	}
	options[name] = append(options[name], Word(attached))
	return rest
}

func (s Spec) cluster(options map[string][]Word, letters string, rest []Word) []Word {
	for i := range len(letters) {
		name, value, _ := s.lookup(letters[i:i+1], false)
		if value == 0 {
			options[name] = []Word{""}
			continue
		}
		attached := Word(letters[i+1:])
		if attached == "" && value == '=' && len(rest) > 0 {
			attached, rest = rest[0], rest[1:]
		}
		options[name] = append(options[name], attached)
		break
	}
	return rest
}

// lookup finds an option by an exact spelling, else by a long spelling that it
// abbreviates. value is the option's = or ?, or 0 for a flag.
func (s Spec) lookup(spelling string, long bool) (name string, value byte, known bool) {
	name = spelling
	for option := range strings.FieldsSeq(string(s)) {
		var takes byte
		if last := option[len(option)-1]; last == '=' || last == '?' {
			option, takes = option[:len(option)-1], last
		}
		first, _, _ := strings.Cut(option, "|")
		for candidate := range strings.SplitSeq(option, "|") {
			switch {
			case long != (len(candidate) > 1):
			case candidate == spelling:
				return first, takes, true
			case long && !known && strings.HasPrefix(candidate, spelling):
				name, value, known = first, takes, true
			}
		}
	}
	return name, value, known
}
