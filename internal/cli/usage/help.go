package usage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ccx/internal/sys/text"
)

// help describes the last command of a path from the root, in 80 columns or the fewer that a terminal has.
func help(path []*cli.Command, width int) string {
	const widest = 79
	sheet := text.Screen{Width: min(cmp.Or(width, widest), widest)}
	command := path[len(path)-1]
	parts := []string{sheet.Hang(text.Prose(sentence(command.Usage)), 0), "Usage: " + synopsis(path)}
	if command.Description != "" {
		parts = append(parts, sheet.Hang(text.Prose(command.Description), 0))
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

// Section is a further part of the man page: terms, each with what it means.
type Section struct {
	Title string
	Terms [][2]string
}

// Man is the man page, in roff. It has no date, so that every build of a version gives the same bytes.
func Man(root *cli.Command, version string, sections ...Section) string {
	var p page
	p.request(fmt.Sprintf(`TH %s 1 "" "%s %s" "User Commands"`, strings.ToUpper(root.Name), root.Name, version))
	p.request("nh") // a hyphenated flag could not be copied
	p.request("ad l")
	p.request("SH NAME")
	p.text(root.Name + " - " + root.Usage)
	p.request("SH SYNOPSIS")
	p.text(synopsis([]*cli.Command{root}))
	p.request("SH DESCRIPTION")
	p.text(root.Description)
	p.request("SH COMMANDS")
	p.commands([]*cli.Command{root})
	for _, section := range sections {
		p.request("SH " + strings.ToUpper(section.Title))
		for _, term := range section.Terms {
			p.term(item{term[0], term[1]})
		}
	}
	return p.String()
}

type page struct{ strings.Builder }

var roff = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "~", `\(ti`)

func (p *page) request(line string) { p.WriteString("." + line + "\n") }

// text keeps a line that starts with a dot from being taken for a request.
func (p *page) text(line string) {
	if strings.HasPrefix(line, ".") {
		p.WriteString(`\&`)
	}
	p.WriteString(roff.Replace(line) + "\n")
}

func (p *page) term(term item) {
	p.request("TP")
	p.request(`B "` + roff.Replace(term.name) + `"`)
	p.text(term.about)
}

func (p *page) commands(path []*cli.Command) {
	command := path[len(path)-1]
	for _, sub := range command.Subcommands {
		p.commands(append(slices.Clip(path), sub))
	}
	if len(command.Subcommands) > 0 {
		return
	}
	p.request(`SS "` + roff.Replace(synopsis(path)) + `"`)
	p.text(strings.TrimSpace(sentence(command.Usage) + " " + command.Description))
	for _, flag := range flagItems(command) {
		p.term(flag)
	}
	p.request("PP")
	p.text("Example: " + command.UsageText)
}
