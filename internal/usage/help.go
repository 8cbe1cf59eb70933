package usage

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"ccx/internal/text"
)

const helpWidth = 79

// help describes the last command of a path from the root.
func help(path []*cli.Command) string {
	command := path[len(path)-1]
	parts := []string{text.Wrap(sentence(command.Usage), helpWidth, ""), "Usage: " + synopsis(path)}
	if command.Description != "" {
		parts = append(parts, text.Wrap(command.Description, helpWidth, ""))
	}
	if len(command.Subcommands) > 0 {
		parts = append(parts, "Commands:"+columns(commandItems(command)))
	}
	if len(command.Flags) > 0 {
		parts = append(parts, "Flags:"+columns(flagItems(command)))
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

func columns(items []item) string {
	widest := 0
	for _, item := range items {
		widest = max(widest, len(item.name))
	}
	var b strings.Builder
	for _, item := range items {
		line := fmt.Sprintf("  %-*s  %s", widest, item.name, item.about)
		b.WriteString("\n" + text.Wrap(line, helpWidth, strings.Repeat(" ", widest+4)))
	}
	return b.String()
}
