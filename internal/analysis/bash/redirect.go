package bash

import (
	"fmt"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
	"ccx/internal/analysis/overlay"
)

// Redirection is what messages call a redirection, which is simulated as a run of tee.
const Redirection = "a redirection"

// Tee is the command that puts its input in a file.
func Tee(file argv.Word, appends bool) []argv.Word {
	if appends {
		return []argv.Word{"tee", "-a", "--", file}
	}
	return []argv.Word{"tee", "--", file}
}

// redirected follows a statement with its redirections in place.
func (sim *Simulator) redirected(s *state, stmt *syntax.Stmt) flow.Truth {
	if len(stmt.Redirs) == 0 {
		return sim.command(s, stmt.Cmd)
	}
	stdin, stdout := s.stdin, s.stdout
	var closers []func()
	for _, r := range stmt.Redirs {
		earlier := s.stdout
		if closer := sim.redirect(s, r); closer != nil {
			closers = append(closers, closer)
		}
		if s.isZsh() && earlier != stdout && earlier != s.stdout && earlier != nil { // zsh writes to every file
			earlier.parts = append(earlier.parts, nil)
		}
	}
	if stmt.Cmd == nil && s.stdin != stdin { // $(<file)
		s.print(s.stdin.rest())
	}
	status := sim.command(s, stmt.Cmd)
	s.stdin, s.stdout = stdin, stdout
	for _, closer := range closers {
		closer()
	}
	return status
}

// redirect applies one redirection. For one that writes a file, it returns what to do once the content is there.
func (sim *Simulator) redirect(s *state, r *syntax.Redirect) (closer func()) {
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		s.stdin = &input{text: argv.Fixed(sim.heredoc(s, r))}
		return nil
	case syntax.WordHdoc:
		s.stdin = &input{text: argv.Fixed(sim.literal(s, r.Word) + "\n")}
		return nil
	}
	targets := sim.fields(s, r.Word)
	if len(targets) != 1 { // bash gives up
		if s.isZsh() {
			sim.Budget.Fail(errZsh)
		}
		return nil
	}
	target, isStdout := targets[0], r.N == nil || r.N.Value == "1"
	isDescriptor := strings.TrimRight(string(target.TrimSuffix("-")), "0123456789") == "" // as in >&2, >&3- and >&-
	switch {
	case r.Op == syntax.RdrIn || r.Op == syntax.DplIn:
		s.stdin = &input{text: sim.Disk.Read(sim.Disk.Resolve(s.Dir, target))}
		return nil
	case r.Op == syntax.DplOut && isDescriptor, target == "/dev/null":
		if isStdout {
			s.stdout = nil
		}
		return nil
	}
	appends := strings.Contains(r.Op.String(), ">>") || r.Op == syntax.RdrInOut
	file := &output{conditions: s.Conditions}
	if !appends && sim.Disk.Type(sim.Disk.Resolve(s.Dir, target)) == overlay.File {
		sim.Disk.Write(sim.Disk.Resolve(s.Dir, target), argv.Fixed("")) // emptied before the command can read it
	}
	if isStdout && r.Op != syntax.RdrInOut {
		s.stdout = file
	} else {
		file.parts = []argv.Text{nil}
	}
	launch := Launch{Dir: s.Dir, As: Redirection, Unsure: s.Conditions > 0}
	return func() {
		launch.Stdin = file.text()
		sim.Exec(launch, Tee(target, appends)...)
	}
}

func (sim *Simulator) heredoc(s *state, r *syntax.Redirect) argv.Word {
	if r.Hdoc == nil {
		return ""
	}
	text := argv.Word(r.Hdoc.Lit())
	if delimiter := r.Word.Lit(); delimiter != "" && !strings.Contains(delimiter, `\`) { // a quoted one expands nothing
		text = sim.expanded(s, r.Hdoc, expand.Document)
	}
	if r.Op != syntax.DashHdoc {
		return text
	}
	return argv.Word(regexp.MustCompile(`(?m)^\t+`).ReplaceAllString(string(text), ""))
}

// pipeFile is the file that stands for a process substitution.
func (sim *Simulator) pipeFile(s *state, p *syntax.ProcSubst) argv.Word {
	if p.Op == syntax.CmdOut {
		s = s.fork()
		s.stdin = nil
	}
	text := sim.capture(s, p.Stmts...)
	sim.made++
	path := argv.Word(fmt.Sprint("/dev/fd/6", sim.made))
	sim.Disk.Write(sim.Disk.Resolve(s.Dir, path), text)
	return path
}
