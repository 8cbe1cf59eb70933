package hooklint

import (
	"bytes"
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/agent/claude/settings"
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
)

// search collects what a hook would start.
type search struct {
	Site
	first   argv.Word // of the command
	scripts []string
	faults  []Fault
}

// scripts returns the text of the scripts that a hook starts, and a fault for each that it cannot.
func (s Site) scripts(entry settings.Entry) ([]string, []Fault) {
	const variable = "CLAUDE_PROJECT_DIR"
	project := cmp.Or(argv.Word(s.Project), argv.Unknown)
	var words []argv.Word
	for _, written := range entry.CommandLine() {
		word := argv.Word(written)
		if entry.Args != nil { // with no shell, the client expands this one itself
			word = word.Replace("${"+variable+"}", project)
		}
		words = append(words, word)
	}
	if words[0].HasPrefix("~") || words[0].HasPrefix("$") {
		return nil, []Fault{missing(entry.Command, `give an absolute path: with "args", no shell expands ~ or a variable`)}
	}
	first, _, _ := argv.Word(entry.Command).Cut(" ")
	found := &search{Site: s, first: first}
	sim := bash.NewSimulator(s.Env)
	sim.Starts = found.started
	sim.Exec(bash.Launch{Dir: project, Vars: map[string]argv.Word{variable: project}}, words...)
	return found.scripts, found.faults
}

func (s *search) started(cmd bash.Command) {
	if cmd.Program.Base() != cmd.Program {
		s.file(cmd, cmd.Program, true)
	} else if _, found := s.Env.LookPath(string(cmd.Program)); !found && cmd.Sure && s.isNamed(cmd.Program) {
		s.note(fault(string(cmd.Program)+" is missing from this PATH", "install it, or give its absolute path"))
	}
	if !isInterpreter(cmd.Program.Program()) {
		return
	}
	for _, arg := range cmd.Args {
		if arg.In("-c -e -m -p --eval -Command") {
			return
		}
		if !arg.HasPrefix("-") && (looksLikeScript(arg) || cmd.Program == "sh") {
			s.file(cmd, arg, false)
			return
		}
	}
}

// isNamed reports whether a program is surely looked for on PATH: the hook starts with it, or it is a script.
// A wrapper such as npx may fetch any other.
func (s *search) isNamed(program argv.Word) bool {
	return program.Exact() && (looksLikeScript(program) || program == s.first && !program.In("umask ulimit hash let"))
}

func looksLikeScript(word argv.Word) bool {
	return !word.Contains("://") && argv.Word(filepath.Ext(string(word))).In(".sh .bash .py .js .mjs .cjs .ts .rb .pl .php .ps1")
}

func isInterpreter(program argv.Word) bool {
	return regexp.MustCompile(`^(sh|python[\d.]*|node|ruby|perl|php|bun|deno|tsx|uv|pwsh|powershell)$`).MatchString(string(program))
}

// file reads a script, which is either run itself or given to an interpreter.
func (s *search) file(cmd bash.Command, name argv.Word, run bool) {
	path := string(name)
	if !disk.IsAbs(path) {
		path = filepath.Join(string(cmd.Dir), path)
	}
	if !argv.Word(path).Exact() || !name.Exact() || !disk.IsAbs(path) {
		return // it depends on the session
	}
	content, err := disk.Read(path, argv.MaxSize)
	switch {
	case disk.Absent(err) && !cmd.Sure:
	case disk.Absent(err) && len(cmd.Args) > 0 && disk.Exists(path+" "+string(cmd.Args[0])):
		s.note(missing(path, "put the path in quotes: it has a space"))
	case disk.Absent(err):
		s.note(missing(path, ""))
	case disk.IsDir(path):
		s.note(fault(path+" is a folder", "name the script in it"))
	case run && regexp.MustCompile(`\A#![^\n]*\r\n`).Match(content):
		s.note(fault(path+" has CRLF line ends, so it cannot be started", "save it with LF"))
	case run && disk.NoExec(path):
		s.note(Fault{Cause: path + " is not executable", Fix: text.Run("", "chmod +x "+text.Shell(path))})
	}
	// A compiled program's strings say nothing of what it does.
	if !bytes.Contains(content, []byte{0}) {
		s.scripts = append(s.scripts, strings.TrimPrefix(string(content), "\uFEFF"))
	}
}

func (s *search) note(fault Fault) {
	if !slices.Contains(s.faults, fault) {
		s.faults = append(s.faults, fault)
	}
}

func missing(path, advice string) Fault {
	return fault(path+" is missing", cmp.Or(advice, "restore it, or remove the hook"))
}
