package shell

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// wrapper is a program that runs the command in its operands.
type wrapper struct {
	options Spec
	skip    int // operands of its own
}

var wrappers = map[string]wrapper{
	"doas":    {options: "u= C="},
	"env":     {options: "chdir|C= unset|u= split-string|S="},
	"exec":    {options: "a="},
	"flock":   {options: "timeout|w= conflict-exit-code|E=", skip: 1},
	"ionice":  {options: "class|c= classdata|n="},
	"nice":    {options: "adjustment|n="},
	"nohup":   {},
	"setsid":  {},
	"stdbuf":  {options: "input|i= output|o= error|e="},
	"sudo":    {options: "chdir|D= user|u= group|g= prompt|p= host|h= close-from|C= command-timeout|T="},
	"time":    {options: "format|f= output|o="},
	"timeout": {options: "signal|s= kill-after|k=", skip: 1},
	"xargs":   {options: "I= replace|i? arg-file|a= delimiter|d= E= L= max-args|n= max-procs|P= max-chars|s="},
}

var utilityOptions = map[string]Spec{"mkdir": "mode|m=", "mktemp": "directory|d tmpdir|p="}

var shells = []string{"sh", "bash", "dash", "zsh", "ksh", "ash"}

// program follows an outside program into whatever it would run in turn.
func (t *Tracer) program(s *state, args []Word) status {
	if len(args) == 0 {
		return maybe
	}
	name, rest := args[0].Program(), args[1:]
	if w, ok := wrappers[name]; ok {
		return t.nest(func() status { return t.unwrap(s.fork(), name, w, rest) })
	}
	if slices.Contains(shells, name) {
		return t.shell(s, rest)
	}
	output, modelled := t.utility(s, name, rest)
	if !modelled {
		output = t.visit(Command{Args: args, Dir: s.dir, state: s})
		t.folders.mention(rest)
		t.folders.unsure = t.folders.unsure || name != "git"
	}
	if s.print(output); output.Known() {
		return succeeded
	}
	return maybe
}

// utility plays the programs with which scripts make and find their folders.
func (t *Tracer) utility(s *state, name string, words []Word) (output Word, modelled bool) {
	args := utilityOptions[name].Parse(words)
	switch operand := args.Operand(0); {
	case name == "mkdir":
		for _, operand := range args.Operands {
			t.makeDir(operand.From(s.dir))
		}
		return "", true
	case name == "mktemp" && args.Has("directory"):
		parent := Word(".")
		if operand == "" || args.Has("t", "tmpdir") {
			tmp, _ := s.lookup("TMPDIR")
			parent = cmp.Or(args.Value("tmpdir"), tmp.value, Word(os.TempDir()))
		}
		return t.makeDir(Word(fmt.Sprint(operand, "tmp.", t.steps)).From(parent.From(s.dir))), true
	case name == "cat" && len(words) == 0:
		return s.stdin, true
	case len(args.Operands) != 1 || !operand.Known():
	case name == "dirname":
		return Word(filepath.Dir(strings.TrimSuffix(string(operand), "/"))), true
	case name == "basename":
		return Word(filepath.Base(string(operand))), true
	case name == "realpath" && len(words) == 1, name == "readlink" && args.Has("f"):
		return operand.From(s.dir), true
	}
	return "", false
}

func (t *Tracer) makeDir(dir Word) Word {
	if dir.Known() && t.spend(5) {
		t.folders.add(string(dir), false)
	}
	return dir
}

func (t *Tracer) unwrap(s *state, name string, w wrapper, words []Word) status {
	args := w.options.ParseLeading(words)
	command := slices.Clone(args.Operands[min(w.skip, len(args.Operands)):])
	if args.Has("chdir") {
		s.dir = args.Value("chdir").From(s.dir)
	}
	for _, name := range args.Values("unset") {
		s.vars[string(name)] = variable{unset: true}
	}
	for len(command) > 0 && (command[0] == "-" || strings.Contains(string(command[0]), "=")) {
		name, value, _ := strings.Cut(string(command[0]), "=")
		s.set(name, Word(value), true)
		command = command[1:]
	}
	switch {
	case args.Has("split-string"):
		return t.script(s, args.Value("split-string")+" "+Join(command))
	case name == "xargs" && args.Has("I", "replace"):
		marker := cmp.Or(args.Value("I"), args.Value("replace"), "{}")
		for i, word := range command {
			command[i] = Word(strings.ReplaceAll(string(word), string(marker), string(Unknown)))
		}
	case name == "xargs":
		command = append(command, Unknown)
	}
	return t.program(s, command)
}

// shell follows sh -c SCRIPT, and a script that sh reads from a heredoc or a pipe.
func (t *Tracer) shell(s *state, words []Word) status {
	words = slices.DeleteFunc(slices.Clone(words), func(w Word) bool { return len(w) == 2 && w[0] == '+' })
	args := Spec("o= O= rcfile= init-file=").ParseLeading(words)
	script, params := s.stdin, args.Operands
	switch {
	case args.Has("c"):
		script, params = args.Operand(0), params[min(2, len(params)):]
	case len(params) > 0 && !args.Has("s"):
		script = Unknown // in a file
	}
	if script == Unknown || args.Has("n") {
		s.print(Unknown)
		t.folders.mention(params)
		t.folders.unsure = true
		return maybe
	}
	child := s.child(params)
	if child.errexit = args.Has("e"); !args.Has("c") {
		child.stdin = Unknown
	}
	return t.script(child, script)
}
