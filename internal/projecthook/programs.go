package projecthook

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/analysis/argv"
	"ccx/internal/git"
	"ccx/internal/store/approved"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

const (
	builtins = ": [ alias bg break cd command continue declare echo eval exec exit export false fg getopts hash jobs kill let local " +
		"mapfile popd printf pushd pwd read readarray readonly return set shift shopt test times trap true type typeset ulimit umask " +
		"unalias unset wait"
	shells       = "sh bash dash ksh zsh"
	interpreters = shells + " python python3 node ruby perl php pwsh bun deno . source"
)

// Missing lists the programs that a hook would surely start in a checkout, and that are absent or not executable.
// script is its script's content.
func Missing(hook approved.Hook, script []byte, root string, env host.Env) (missing []string) {
	env = git.WithShell(env)
	for _, words := range commandsOf(hook, script, env) {
		program := words[0]
		_, found := env.LookPath(program)
		if strings.Contains(program, "/") {
			// The sh of Git for Windows has a /usr/bin of its own.
			found = disk.Exists(disk.Join(root, program)) && !disk.NoExec(disk.Join(root, program)) ||
				path.IsAbs(program) && !filepath.IsAbs(program)
		}
		if !found && !argv.Word(program).In(builtins+" . source") && !slices.Contains(missing, program) {
			missing = append(missing, program)
		}
	}
	return missing
}

// Unapproved lists the tracked files that a hook runs straight from the checkout, so that a pull can change them.
func Unapproved(hook approved.Hook, script []byte, root string, env host.Env) (files []string) {
	for _, words := range commandsOf(hook, script, env) {
		file := words[0]
		if argv.Word(file).In(interpreters) && len(words) > 1 {
			file = words[1]
		} else if !strings.Contains(file, "/") {
			continue
		}
		if filepath.IsLocal(file) && git.In(root, env).Literal().Run("ls-files", "--error-unmatch", "--", file) == nil {
			files = append(files, path.Clean(file))
		}
	}
	return slices.Compact(files)
}

// commandsOf lists the leading plain words of each command that a hook runs in any case.
func commandsOf(hook approved.Hook, script []byte, env host.Env) [][]string {
	if hook.Script == "" {
		return commandsIn(hook.Run)
	}
	if strings.EqualFold(filepath.Ext(hook.Script), ".ps1") {
		return [][]string{{filepath.ToSlash(env.PowerShell())}}
	}
	first, _, _ := strings.Cut(string(script), "\n")
	rest, hasInterpreter := strings.CutPrefix(first, "#!")
	words := slices.DeleteFunc(strings.Fields(rest), func(word string) bool {
		return path.Base(word) == "env" || strings.HasPrefix(word, "-") || strings.Contains(word, "=")
	})
	switch {
	case !hasInterpreter && filepath.Ext(hook.Script) != "" && filepath.Ext(hook.Script) != ".sh":
		return nil
	case !hasInterpreter || len(words) == 0:
		return commandsIn(string(script))
	case argv.Word(path.Base(words[0])).In(shells):
		return append([][]string{words[:1]}, commandsIn(string(script))...)
	}
	return [][]string{words[:1]}
}

// commandsIn passes over what runs only in some cases, and what the script looks for by itself or defines.
// It stops where the script changes how programs are found.
func commandsIn(script string) (all [][]string) {
	file, err := parseShell(script)
	if err != nil {
		return nil
	}
	var provided []string
	stopped, moved := false, false
	var visit func(syntax.Node) bool
	walk := func(statements ...*syntax.Stmt) {
		for _, statement := range statements {
			syntax.Walk(statement, visit)
		}
	}
	visit = func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			provided = append(provided, node.Name.Value)
			return false
		case *syntax.CaseClause:
			return false
		case *syntax.IfClause:
			walk(node.Cond...)
			stopped = stopped || changesLookup(node)
			return false
		case *syntax.BinaryCmd:
			// A test before && says that what follows is not always wanted.
			if node.Op == syntax.OrStmt || node.Op == syntax.AndStmt && isTest(node.X) {
				walk(node.X)
				stopped = stopped || changesLookup(node.Y)
				return false
			}
		case *syntax.CallExpr:
			words := plainWords(node)
			switch isFirst := func(list string) bool { return argv.Word(words[0]).In(list) }; {
			case stopped || len(words) == 0 || slices.ContainsFunc(node.Assigns, setsPath):
			case isFirst("command which type hash"):
				provided = append(provided, words[1:]...)
			case !slices.Contains(provided, words[0]) && (!moved || !strings.Contains(words[0], "/")):
				all, moved = append(all, words), moved || isFirst("cd pushd")
			}
			stopped = stopped || changesLookup(node)
		case *syntax.DeclClause:
			stopped = stopped || changesLookup(node)
		}
		return true
	}
	walk(file.Stmts...)
	return all
}

// plainWords is the words of a command up to the first that needs expanding, without env or exec in front.
func plainWords(call *syntax.CallExpr) (words []string) {
	for _, word := range call.Args {
		switch plain := word.Lit(); {
		case plain == "" || strings.ContainsAny(plain, `\~*?{`), len(words) == 0 && (plain[0] == '-' || strings.HasPrefix(plain, "PATH=")):
			return words
		case len(words) > 0 || !argv.Word(plain).In("env exec") && !strings.Contains(plain, "="):
			words = append(words, plain)
		}
	}
	return words
}

func isTest(statement *syntax.Stmt) bool {
	switch command := statement.Cmd.(type) {
	case *syntax.TestClause:
		return true
	case *syntax.BinaryCmd:
		return isTest(command.X) || isTest(command.Y)
	case *syntax.CallExpr:
		return len(command.Args) > 0 && argv.Word(command.Args[0].Lit()).In("[ test")
	}
	return false
}

func setsPath(assign *syntax.Assign) bool { return assign.Name != nil && assign.Name.Value == "PATH" }

// changesLookup reports whether some part of a script may change PATH, or define functions that ccx cannot see.
func changesLookup(part syntax.Node) (changes bool) {
	syntax.Walk(part, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Assign:
			changes = changes || setsPath(node)
		case *syntax.CallExpr:
			changes = changes || len(node.Args) > 0 && argv.Word(node.Args[0].Lit()).In(". source eval alias")
		}
		return !changes
	})
	return changes
}
