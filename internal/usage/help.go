package usage

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"ccx/internal/text"
)

// help describes the last command of a path from the root, in 80 columns or the fewer that a terminal has.
func help(path []*cli.Command, width int) string {
	const widest = 79
	sheet := text.Screen{Width: min(cmp.Or(width, widest), widest)}
	command := path[len(path)-1]
	parts := []string{sheet.Hang(sentence(command.Usage), 0), "Usage: " + synopsis(path)}
	if command.Description != "" {
		parts = append(parts, sheet.Hang(command.Description, 0))
	}
	if len(command.Subcommands) > 0 {
		parts = append(parts, "Commands:\n"+columns(sheet, commandItems(command)))
	}
	if len(command.Flags) > 0 {
		parts = append(parts, "Flags:\n"+columns(sheet, flagItems(command)))
	}
	parts = append(parts, "Example: "+command.UsageText)
	if len(command.Subcommands) > 0 {
		parts = append(parts, fmt.Sprintf("For more: %s COMMAND --help", strings.Join(names(path), " ")))
	}
	return strings.Join(parts, "\n\n") + "\n"
}

func sentence(summary string) string { return strings.ToUpper(summary[:1]) + summary[1:] + "." }

func synopsis(path []*cli.Command) string {
	command, words := path[len(path)-1], names(path)
	if len(command.Subcommands) > 0 {
		words = append(words, "COMMAND")
	}
	if command.ArgsUsage != "" {
		words = append(words, command.ArgsUsage)
	}
	if len(command.Flags) > 0 {
		words = append(words, "[flags]")
	}
	return strings.Join(words, " ")
}

func columns(sheet text.Screen, items []item) string {
	var rows [][]string
	for _, item := range items {
		rows = append(rows, []string{"  " + item.name, item.about})
	}
	return strings.TrimSuffix(sheet.Table(rows), "\n")
}
