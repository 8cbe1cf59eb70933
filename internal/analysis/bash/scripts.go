package bash

import (
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

const shells = "sh bash dash zsh ksh ash mksh fish"

// shell follows sh -c SCRIPT, and a script that sh reads from a heredoc, a pipe or a file just written.
func (sim *Simulator) shell(s *state, name argv.Word, words []argv.Word) flow.Truth {
	child := s.child(nil)
	if name == "zsh" {
		child.options = asZsh | globStar
	}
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
		script, child.params = sim.written(s, operands[0]), operands[1:]
		child.set("0", operands[0], false)
	default:
		script, child.params, child.stdin = s.stdin.rest().Read(), operands, nil
	}
	if script == argv.Unknown {
		sim.starts(s, "sh", operands)
		return sim.unknownProgram(s, operands)
	}
	return sim.enclosed(func() flow.Truth { return sim.script(child, script) })
}

// source follows a script that the command itself has written, in the same shell.
func (sim *Simulator) source(s *state, args []argv.Word) flow.Truth {
	if len(args) == 0 {
		return flow.False
	}
	script := sim.written(s, args[0])
	if script == argv.Unknown {
		sim.starts(s, "sh", args)
		return sim.unknownProgram(s, args)
	}
	if len(args) > 1 {
		defer func(params []argv.Word) { s.params = params }(s.params)
		s.params = args[1:]
	}
	defer s.EndFunction()
	return sim.enclosed(func() flow.Truth { return sim.script(s, script) })
}

// written returns a script that the command itself has written or piped. One that lies on the disk is read only for Opens.
func (sim *Simulator) written(s *state, name argv.Word) argv.Word {
	if name.In("/dev/stdin /dev/fd/0") {
		return s.stdin.rest().Read()
	}
	path := sim.Disk.Resolve(s.Dir, name)
	if sim.Opens != nil {
		if script := sim.Disk.Read(path).Read(); script.Known() && sim.Opens(path, script) {
			return script
		}
	}
	return sim.Disk.Written(path)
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
func (sim *Simulator) script(s *state, script argv.Word) flow.Truth {
	stmts, ok := sim.parse(script, s.language())
	if !ok {
		return flow.Maybe
	}
	return sim.Budget.Nest(func() flow.Truth {
		status := flow.True
		for i := 0; i < len(stmts) && s.Jump == flow.None; i++ {
			if i == 0 || stmts[i].Pos().Line() != stmts[i-1].Pos().Line() {
				sim.line++
			}
			status = sim.stmt(s, stmts[i])
		}
		return status
	})
}
