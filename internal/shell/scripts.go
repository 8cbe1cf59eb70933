package shell

import (
	"ccx/internal/argv"
	"ccx/internal/flow"
)

const shells = "sh bash dash zsh ksh ash mksh fish"

// shell follows sh -c SCRIPT, and a script that sh reads from a heredoc, a pipe or a file just written.
func (t *Tracer) shell(s *state, words []argv.Word) flow.Truth {
	child := s.child(nil)
	operands, letters := child.setOptions(words)
	var script argv.Word
	switch {
	case letters.Contains("n") || letters.Contains("c") && len(operands) == 0:
		return flow.Maybe
	case letters.Contains("c"):
		script, child.params = operands[0], operands[min(2, len(operands)):]
		if len(operands) > 1 {
			child.set("0", operands[1], false)
		}
	case len(operands) > 0 && !letters.Contains("s"):
		script, child.params = t.written(s, operands[0]), operands[1:]
		child.set("0", operands[0], false)
	default:
		script, child.params, child.stdin = s.stdin.rest().Read(), operands, nil
	}
	if script == argv.Unknown {
		t.starts(s, "sh", operands)
		return t.opaque(s, operands)
	}
	return t.enclosed(func() flow.Truth { return t.script(child, script) })
}

// source follows a script that the command itself has written, in the same shell.
func (t *Tracer) source(s *state, args []argv.Word) flow.Truth {
	if len(args) == 0 {
		return flow.False
	}
	script := t.written(s, args[0])
	if script == argv.Unknown {
		t.starts(s, "sh", args)
		return t.opaque(s, args)
	}
	if len(args) > 1 {
		defer func(params []argv.Word) { s.params = params }(s.params)
		s.params = args[1:]
	}
	defer s.EndFunction()
	return t.enclosed(func() flow.Truth { return t.script(s, script) })
}

// written returns a script that the command itself has written or piped. One that lies on the disk is not read.
func (t *Tracer) written(s *state, name argv.Word) argv.Word {
	if name.In("/dev/stdin /dev/fd/0") {
		return s.stdin.rest().Read()
	}
	return t.Disk.Written(t.Disk.Resolve(s.Dir, name))
}

// IsScript reports whether a shell would run a file with this content.
func IsScript(script argv.Word) bool {
	first, _, _ := script.Cut("\n")
	if !first.HasPrefix("#!") {
		return script != argv.Unknown
	}
	for _, word := range first[2:].Split(" \t") {
		if word.Program().In(shells) {
			return true
		}
	}
	return false
}

// script follows text in this shell.
func (t *Tracer) script(s *state, script argv.Word) flow.Truth {
	stmts, ok := t.parse(script)
	if !ok {
		return flow.Maybe
	}
	return t.Budget.Nest(func() flow.Truth {
		status := flow.True
		for i := 0; i < len(stmts) && s.Jump == flow.None; i++ {
			if i == 0 || stmts[i].Pos().Line() != stmts[i-1].Pos().Line() {
				t.line++
			}
			status = t.stmt(s, stmts[i])
		}
		return status
	})
}
