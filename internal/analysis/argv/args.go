package argv

import (
	"maps"
	"slices"
	"strings"
)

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
		names[i] = strings.Repeat("-", min(2, len(name))) + name
	}
	return names
}

// HasOnly reports whether no options were given but the named ones.
func (a Args) HasOnly(names ...string) bool {
	for name := range a.options {
		if !slices.Contains(names, name) {
			return false
		}
	}
	return true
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
