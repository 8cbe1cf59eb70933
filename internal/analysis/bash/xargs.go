package bash

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ccx/internal/analysis/argv"
)

func (sim *Simulator) xargs(s *state, words []argv.Word) {
	const options argv.Spec = "I= J= replace|i? arg-file|a= null|0 delimiter|d= E= L= max-lines|l? max-args|n= " +
		"max-procs|P= max-chars|s= no-run-if-empty|r"
	args := options.ParseLeading(words)
	command, stdin := args.Operands, s.stdin.rest()
	if len(command) == 0 {
		command = []argv.Word{"echo"}
	} else if !sim.follows(sim.identify(s, command[0])) && !command[0].In(pathUtilities) {
		sim.startsOnFiles(s, command)
		sim.unknownProgram(s, command)
		return
	}
	if args.Has("arg-file") {
		stdin = sim.Disk.Read(sim.Disk.Resolve(s.Dir, args.Value("arg-file")))
	}
	items := xargsItems(args, stdin.Read())
	if !args.Has("arg-file") {
		s.stdin.forget()
	}
	s = s.child(nil)
	s.stdin = nil
	if len(items) > 1 {
		s.globbed = Pattern
	}
	if args.Has("I", "J", "replace") {
		for _, item := range items {
			sim.program(s, sim.substitute(command, cmp.Or(args.Value("I"), args.Value("J"), args.Value("replace"), "{}"), item))
		}
		return
	}
	if len(items) == 0 && !args.Has("no-run-if-empty") {
		sim.program(s, command)
	}
	size, _ := strconv.Atoi(string(cmp.Or(args.Value("max-args"), args.Value("L"))))
	for batch := range slices.Chunk(items, max(1, cmp.Or(size, len(items)))) {
		if sim.Budget.Spend(len(command) + len(batch)) {
			sim.program(s, slices.Concat(command, batch))
		}
	}
}

// xargsItems splits the input of xargs. One unknown item stands for all of them where that is not simulated.
func xargsItems(args argv.Args, stdin argv.Word) []argv.Word {
	unknown := []argv.Word{argv.Unknown}
	replaces := args.Has("I", "replace")
	if args.Has("E", "e", "eof", "max-chars", "max-lines") || replaces && args.Has("max-args", "L") {
		return unknown
	}
	if args.Has("null") {
		return stdin.Records("\x00")
	}
	if args.Has("delimiter") {
		if end := argv.Character(args.Value("delimiter")); end.Known() && !stdin.Contains("\x00") {
			return stdin.Records(end)
		}
		return unknown
	}
	hasAny := func(characters string) bool { return strings.ContainsAny(string(stdin), characters) }
	if hasAny("\"'\\\r\v\f\x00") || args.Has("L") && hasAny(" \t") {
		return unknown
	}
	if !replaces {
		return stdin.Split(" \t\n")
	}
	var items []argv.Word
	for _, line := range stdin.Lines() {
		if item := strings.TrimLeft(string(line), " \t"); item != "" {
			items = append(items, argv.Word(item))
		}
	}
	return items
}

// substitute puts an item wherever a command has the marker.
func (sim *Simulator) substitute(command []argv.Word, marker, item argv.Word) []argv.Word {
	var words []argv.Word
	for _, word := range command {
		word = word.Replace(marker, item)
		if !sim.Budget.Spend(1 + len(word)/256) {
			return nil
		}
		words = append(words, word)
	}
	return words
}

// parallel follows GNU parallel with one list of items.
func (sim *Simulator) parallel(s *state, words []argv.Word) {
	args := argv.Spec("jobs|j|P= max-args|n= delay= timeout= halt= joblog= null|0").ParseLeading(words)
	command := args.Operands
	var items []argv.Word
	if i := slices.Index(command, ":::"); i >= 0 {
		command, items = command[:i], command[i+1:]
	} else if args.Has("null") {
		items = s.stdin.rest().Read().Records("\x00")
	} else {
		items = s.stdin.rest().Read().Lines()
	}
	script := argv.Join(command, " ")
	if !script.Contains("{}") {
		script += " {}"
	}
	for _, item := range items {
		if len(command) > 0 {
			item = quoted(item)
		}
		sim.program(s, sim.substitute([]argv.Word{"sh", "-c", script}, "{}", item))
	}
}
