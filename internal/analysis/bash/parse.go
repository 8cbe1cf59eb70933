package bash

import (
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

const (
	maxFrames = 5_000  // of the parser's stack
	maxLinks  = 40_000 // in a chain such as a|b|c, which is parsed by a loop but followed by recursion
)

// parse returns the statements that bash would run. It tells the budget of any that it leaves out.
func (sim *Simulator) parse(script argv.Word, language syntax.LangVariant) (stmts []*syntax.Stmt, ok bool) {
	if !sim.Budget.Admit(script) {
		return nil, false
	}
	file, err := syntax.NewParser(syntax.Variant(language)).Parse(shallowReader{strings.NewReader(string(script))}, "")
	switch {
	case errors.Is(err, flow.ErrDeep) || len(script) > maxLinks && isLongChain(file):
		sim.Budget.Fail(flow.ErrDeep)
		return nil, false
	case err == nil:
		return file.Stmts, true
	}
	sim.Budget.Fail(flow.ErrSyntax)
	fault, ok := errors.AsType[syntax.ParseError](err)
	if !ok {
		return nil, false
	}
	// bash runs the complete lines that come before a syntax error.
	return slices.DeleteFunc(file.Stmts, func(stmt *syntax.Stmt) bool { return stmt.Pos().Line() >= fault.Pos.Line() }), true
}

func isLongChain(file *syntax.File) (long bool) {
	depth := 0
	syntax.Walk(file, func(node syntax.Node) bool {
		switch {
		case node == nil: // the end of a node's children
			depth--
		case depth >= maxLinks:
			long = true
		case !long:
			depth++
		}
		return !long
	})
	return long
}

// shallowReader stops the parser when it has recursed too far. It has no limit
// of its own, and Go cannot recover from a stack overflow.
type shallowReader struct{ *strings.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	if r.Len() == 0 {
		return 0, io.EOF
	}
	if int(r.Size()) > r.Len() && runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, flow.ErrDeep
	}
	return r.Reader.Read(p)
}

// Split takes the quotes off a line of words, as git does for an alias.
func Split(line argv.Word) []argv.Word {
	var words []*syntax.Word
	for word, err := range syntax.NewParser().WordsSeq(shallowReader{strings.NewReader(string(line))}) {
		if err != nil {
			break
		}
		words = append(words, word)
	}
	s := &state{State: &flow.State[variable]{Dir: argv.Unknown}, process: process{options: noGlob}}
	s.Set("IFS", variable{value: defaultIFS})
	return NewSimulator(nil).fields(s, words...)
}
