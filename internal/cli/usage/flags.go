package usage

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// Kind is the word that stands for a flag's value or an operand in the help, such as PATH.
type Kind string

// The kinds that are treated specially here.
const (
	pathKind Kind = "PATH"
	dirKind  Kind = "DIR"
	Input    Kind = "INPUT"
	Text     Kind = "TEXT"
)

// Switch is a flag without a value.
func Switch(name, about string) cli.Flag { return &cli.BoolFlag{Name: name, Usage: about} }

// Value is a flag whose last value counts. about has the value's kind in backquotes.
func Value(name, about string) cli.Flag { return &cli.StringFlag{Name: name, Usage: about} }

// List is a Value that keeps every value given, so that the command can use them all, or object to a second.
func List(name, about string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Usage: about, KeepSpace: true}
}

func findFlag(command *cli.Command, arg string) cli.Flag {
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), strings.TrimLeft(arg, "-")) {
			return flag
		}
	}
	return nil
}

// valueOf is the kind of a flag's value. It is "" for a switch, and for nil.
func valueOf(flag cli.Flag) Kind {
	if documented, ok := flag.(cli.DocGenerationFlag); ok && documented.TakesValue() {
		return Kind(strings.Split(documented.GetUsage(), "`")[1])
	}
	return ""
}

func operands(command *cli.Command) (kinds []Kind) {
	for word := range strings.FieldsSeq(command.ArgsUsage) {
		kinds = append(kinds, Kind(strings.Trim(word, "[]")))
	}
	return kinds
}

// required counts the operands that are not in brackets, as [WORKTREE] is.
func required(command *cli.Command) int {
	return len(operands(command)) - strings.Count(command.ArgsUsage, "[")
}

// item is a command or a flag in a list of them.
type item struct{ name, about string }

func flagItems(command *cli.Command) (items []item) {
	for _, flag := range command.Flags {
		name := strings.TrimSpace("--" + flag.Names()[0] + " " + string(valueOf(flag)))
		items = append(items, item{name, strings.ReplaceAll(flag.(cli.DocGenerationFlag).GetUsage(), "`", "")})
	}
	return items
}

func commandItems(group *cli.Command) (items []item) {
	for _, sub := range group.Subcommands {
		items = append(items, item{sub.Name, sub.Usage})
	}
	return items
}
