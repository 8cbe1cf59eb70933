package usage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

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
