package argv

import "strings"

// Spec lists a program's options, separated by spaces. An option is its
// spellings joined by |, the first being its name, and ends in = if it takes a
// value or in ? if it takes one only when attached. Options left out are flags.
type Spec string

// Flags is the Spec of a program none of whose options takes a value.
const Flags Spec = ""

// arity is whether an option takes a value, as the end of the option says in a Spec.
type arity string

const (
	noValue  arity = ""
	anyValue arity = "="
)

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
	name, takes, known := s.lookup(spelling, true)
	if positive, negated := strings.CutPrefix(spelling, "no-"); negated && !known {
		name, _, _ = s.lookup(positive, true)
		delete(options, name)
		return rest
	}
	delete(options, "no-"+name)
	if takes == anyValue && !hasValue && len(rest) > 0 {
		attached, rest = string(rest[0]), rest[1:]
	}
	options[name] = append(options[name], Word(attached))
	return rest
}

func (s Spec) cluster(options map[string][]Word, letters string, rest []Word) []Word {
	for i := range len(letters) {
		name, takes, _ := s.lookup(letters[i:i+1], false)
		if takes == noValue {
			options[name] = []Word{""}
			continue
		}
		attached := Word(letters[i+1:])
		if attached == "" && takes == anyValue && len(rest) > 0 {
			attached, rest = rest[0], rest[1:]
		}
		options[name] = append(options[name], attached)
		break
	}
	return rest
}

// lookup finds an option by an exact spelling, else by a long spelling that it abbreviates.
func (s Spec) lookup(spelling string, long bool) (name string, takes arity, known bool) {
	name = spelling
	for option := range strings.FieldsSeq(string(s)) {
		spellings := strings.TrimRight(option, "=?")
		its := arity(option[len(spellings):])
		first, _, _ := strings.Cut(spellings, "|")
		for candidate := range strings.SplitSeq(spellings, "|") {
			switch {
			case long != (len(candidate) > 1):
			case candidate == spelling:
				return first, its, true
			case long && !known && strings.HasPrefix(candidate, spelling):
				name, takes, known = first, its, true
			}
		}
	}
	return name, takes, known
}
