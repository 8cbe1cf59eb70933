package cli

import (
	"fmt"
	"io"

	"ccx/internal/sys/hint"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
)

// versioned starts every JSON object that has no schema field of its own.
type versioned struct {
	Schema int `json:"schema"`
}

var v1 = versioned{1}

func (a app) print(s string) { _, _ = io.WriteString(a.Stdout, s) }

func (a app) screen() text.Screen { return a.Screen(a.Stdout) }

// say prints one line of prose, which a terminal may break. Names in it cannot add another.
func (a app) say(format string, args ...any) { a.sayAll(text.Prose(fmt.Sprintf(format, args...))) }

// sayRun prints one line that ends in a command, which stays whole.
func (a app) sayRun(lead, command string) { a.sayAll(text.Run(lead, command)) }

func (a app) sayAll(lines ...text.Message) { a.print(a.screen().Fit(lines...) + "\n") }

func (a app) warn(warning string) { a.warnOf(text.Prose(warning)) }

func (a app) warnOf(warning text.Message) { a.Show(warning.Prefix("ccx: warning: ")) }

func (a app) complain(err error) { a.Show(hint.Format(err)...) }

func printJSON[T any](a app, value T) { a.print(string(jsonfile.Marshal(value, "  "))) }

func (a app) table(rows [][]string) { a.print(a.screen().Table(rows)) }
