package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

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

// say prints one line. Names in it cannot add another.
func (a app) say(format string, args ...any) {
	a.print(text.Line(fmt.Sprintf(format, args...)) + "\n")
}

func (a app) warn(warning string) { fmt.Fprintln(a.Stderr, "ccx: warning: "+text.Line(warning)) }

func (a app) complain(err error) { _, _ = io.WriteString(a.Stderr, hint.Format(err)) }

func printJSON[T any](a app, value T) { a.print(string(jsonfile.Marshal(value, "  "))) }

// table prints rows in columns, with a dash for an empty cell.
func (a app) table(rows [][]string) {
	columns := tabwriter.NewWriter(a.Stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = cmp.Or(text.Line(cell), "-")
		}
		fmt.Fprintln(columns, strings.Join(cells, "\t"))
	}
	_ = columns.Flush()
}

func (a app) colour() bool { return a.isTerminal(a.Stdout) && a.Env.Get("NO_COLOR") == "" }

func (a app) isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && a.Env.Get("TERM") != "dumb"
}
