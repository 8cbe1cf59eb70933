package main

import (
	"fmt"
	"io"

	"ccx/internal/hint"
	"ccx/internal/jsonfile"
	"ccx/internal/text"
)

// versioned starts every JSON object that has no schema field of its own.
type versioned struct {
	Schema int `json:"schema"`
}

var v1 = versioned{1}

func (a app) print(s string) { _, _ = io.WriteString(a.Stdout, s) }

func (a app) screen() text.Screen { return a.Screen(a.Stdout) }

// say prints one line, which a terminal may break. Names in it cannot add another.
func (a app) say(format string, args ...any) {
	a.print(a.screen().Fit(text.Line(fmt.Sprintf(format, args...))) + "\n")
}

func (a app) warn(warning string) { a.Tell("ccx: warning: " + text.Line(warning)) }

func (a app) complain(err error) { a.Tell(hint.Format(err)) }

func printJSON[T any](a app, value T) { a.print(string(jsonfile.Marshal(value, "  "))) }

func (a app) table(rows [][]string) { a.print(a.screen().Table(rows)) }
