package shell

import (
	"cmp"
	"slices"
	"strconv"

	"ccx/internal/argv"
)

func (t *Tracer) xargs(s *state, words []argv.Word) {
	const options argv.Spec = "I= J= replace|i? arg-file|a= null|0 delimiter|d= E= L= max-lines|l? max-args|n= " +
		"max-procs|P= max-chars|s= no-run-if-empty|r"
	args := options.ParseLeading(words)
	command, stdin := args.Operands, s.stdin.rest()
	if len(command) == 0 {
		command = []argv.Word{"echo"}
	} else if !t.heeds(t.identify(s, command[0])) && !command[0].In(pathUtilities) {
		t.opaque(s, command)
		return
	}
	if args.Has("arg-file") {
		stdin = t.Disk.Read(t.Disk.Resolve(s.Dir, args.Value("arg-file")))
	}
	items := xargsItems(args, stdin.Read())
	s = s.child(nil)
	s.stdin = nil
	if len(items) > 1 {
		s.globbed = Pattern
	}
	if args.Has("I", "J", "replace") {
		for _, item := range items {
			t.program(s, t.substitute(command, cmp.Or(args.Value("I"), args.Value("J"), args.Value("replace"), "{}"), item))
		}
		return
	}
	if len(items) == 0 && !args.Has("no-run-if-empty") {
		t.program(s, command)
	}
	size, _ := strconv.Atoi(string(cmp.Or(args.Value("max-args"), args.Value("L"))))
	for batch := range slices.Chunk(items, max(1, cmp.Or(size, len(items)))) {
		if t.Budget.Spend(len(command) + len(batch)) {
			t.program(s, slices.Concat(command, batch))
		}
	}
}

func xargsItems(args argv.Args, stdin argv.Word) []argv.Word {
	switch {
	case args.Has("null"):
		return stdin.Split("\x00\n")
	case args.Has("delimiter"):
		return stdin.Split(string(printf([]argv.Word{args.Value("delimiter")})))
	case args.Has("I", "J", "replace"):
		return stdin.Lines()
	case stdin.Contains(`"`) || stdin.Contains("'") || stdin.Contains(`\`):
		return Split(stdin)
	}
	return stdin.Split(" \t\n")
}

// substitute puts an item wherever a command has the marker.
func (t *Tracer) substitute(command []argv.Word, marker, item argv.Word) []argv.Word {
	var words []argv.Word
	for _, word := range command {
		word = word.Replace(marker, item)
		if !t.Budget.Spend(1 + len(word)/256) {
			return nil
		}
		words = append(words, word)
	}
	return words
}

// parallel follows GNU parallel with one list of items.
func (t *Tracer) parallel(s *state, words []argv.Word) {
	command := argv.Spec("jobs|j|P= max-args|n= delay= timeout= halt= joblog=").ParseLeading(words).Operands
	var items []argv.Word
	if i := slices.Index(command, ":::"); i >= 0 {
		command, items = command[:i], command[i+1:]
	} else {
		items = s.stdin.rest().Read().Split("\n\x00")
	}
	script := argv.Join(command, " ")
	if !script.Contains("{}") {
		script += " {}"
	}
	for _, item := range items {
		if len(command) > 0 {
			item = quoted(item)
		}
		t.program(s, t.substitute([]argv.Word{"sh", "-c", script}, "{}", item))
	}
}
