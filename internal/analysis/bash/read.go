package bash

import (
	"cmp"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// read simulates read, which splits a line of its input among variables.
func (s *state) read(words []argv.Word) flow.Truth {
	args := argv.Spec("a= d= n= N= p= t= u= i=").Parse(words)
	line, found := argv.Unknown, flow.Maybe
	if end := lineEnd(args); args.HasOnly("a", "d", "p", "r", "s") && end.Known() {
		line, found = s.stdin.next(string(end))
	} else if !args.Has("u") {
		s.stdin.forget()
	}
	if line.Contains("\x00") || line.Contains(`\`) && !args.Has("r") { // a backslash may join the next line to this one
		line, found = argv.Unknown, flow.Maybe
		s.stdin.forget()
	}
	if !args.Has("a") && len(args.Operands) == 0 {
		s.set("REPLY", line, false)
		return found
	}
	ifs := s.separators()
	line = ifs.trimLeft(line)
	if args.Has("a") {
		s.Set(string(args.Value("a")), array(ifs.split(line)))
		return found
	}
	for i, name := range args.Operands {
		field, rest := ifs.cut(line)
		if isLast := i == len(args.Operands)-1; isLast && rest != "" && ifs.known {
			field = argv.Word(strings.TrimRight(string(line), ifs.blanks))
		}
		if !field.Exact() { // it may have had more fields in it
			rest = argv.Unknown
		}
		s.set(string(name), field, false)
		line = rest
	}
	return found
}

// mapfile simulates mapfile -t, which puts the lines of its input in an array.
func (s *state) mapfile(words []argv.Word) {
	args := argv.Spec("d= n= O= s= u= C= c=").Parse(words)
	text, end := s.stdin.rest().Read(), lineEnd(args)
	dropsEnds := args.Has("t") || end == "\x00"
	if !args.HasOnly("d", "t") || !dropsEnds || !end.Known() || end != "\x00" && text.Contains("\x00") {
		text, end = argv.Unknown, "\n"
	}
	s.Set(string(cmp.Or(args.Operand(0), "MAPFILE")), array(text.Records(end)))
	if !args.Has("u") {
		s.stdin.forget()
	}
}

// lineEnd is the character at which read and mapfile end a line.
func lineEnd(args argv.Args) argv.Word {
	if !args.Has("d") {
		return "\n"
	}
	if end := cmp.Or(args.Value("d"), "\x00"); len(end) == 1 {
		return end
	}
	return argv.Unknown
}

// separators is the value of IFS. A run of blanks separates two fields, and so does each one of the other characters.
type separators struct {
	all, blanks string
	known       bool
}

func (s *state) separators() separators {
	value := defaultIFS
	if v, set := s.assigned("IFS"); set && !v.unset {
		value = v.value
	}
	ifs := separators{all: string(value), known: true}
	for _, c := range value {
		if strings.ContainsRune(" \t\n", c) {
			ifs.blanks += string(c)
		} else if c < ' ' || c > '~' {
			ifs.known = false
		}
	}
	return ifs
}

func (ifs separators) trimLeft(line argv.Word) argv.Word {
	return argv.Word(strings.TrimLeft(string(line), ifs.blanks))
}

// cut takes the first field off a line, with the separator that follows it.
func (ifs separators) cut(line argv.Word) (field, rest argv.Word) {
	if !ifs.known {
		return argv.Unknown, ""
	}
	end := strings.IndexAny(string(line), ifs.all)
	if end < 0 {
		return line, ""
	}
	rest = ifs.trimLeft(line[end:])
	if strings.IndexAny(string(rest), ifs.all) == 0 {
		rest = ifs.trimLeft(rest[1:])
	}
	return line[:end], rest
}

func (ifs separators) split(line argv.Word) (fields []argv.Word) {
	for line != "" {
		var field argv.Word
		field, line = ifs.cut(line)
		fields = append(fields, field)
	}
	return fields
}
