package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ccx/internal/hint"
	"ccx/internal/text"
)

// usageError is a command line that makes no sense.
type usageError struct{ error }

func misuse(c *cli.Context, err error) error {
	if c.Command.ArgsUsage == "INPUT" {
		return hint.With(usageError{err}, "put a command in quotes, as one argument; see "+c.Command.HelpName+" --help")
	}
	return hint.With(usageError{err}, "see "+c.Command.HelpName+" --help")
}

func onUsageError(c *cli.Context, err error, _ bool) error { return misuse(c, err) }

// rejectMisuse makes every command turn away unknown flags, surplus arguments and empty paths.
func rejectMisuse(commands []*cli.Command) {
	for _, command := range commands {
		command.OnUsageError, command.HideHelpCommand = onUsageError, true
		if len(command.Subcommands) > 0 {
			command.Action = needCommand(command.Subcommands)
			rejectMisuse(command.Subcommands)
			continue
		}
		action, wanted := command.Action, len(strings.Fields(command.ArgsUsage))
		command.Action = func(c *cli.Context) error {
			if c.NArg() > wanted {
				return misuse(c, fmt.Errorf("unexpected argument %q", c.Args().Get(wanted)))
			}
			if c.NArg() < wanted {
				return misuse(c, errors.New("missing "+strings.Fields(command.ArgsUsage)[c.NArg()]))
			}
			return action(c)
		}
	}
}

// needCommand is the action of a word that only groups commands.
func needCommand(commands []*cli.Command) cli.ActionFunc {
	var names []string
	for _, command := range commands {
		names = append(names, command.Name)
	}
	return func(c *cli.Context) error {
		if !c.Args().Present() {
			return misuse(c, errors.New("name a command: "+text.List(names)))
		}
		return misuse(c, fmt.Errorf("unknown command %q; the nearest is %q", c.Args().First(), text.Nearest(c.Args().First(), names)))
	}
}

// flagsFirst moves flags in front of a command's arguments, where the library
// wants them, and turns "help COMMAND" into "COMMAND --help".
func flagsFirst(commands []*cli.Command, args []string) []string {
	if len(args) == 0 {
		return nil
	}
	if args[0] == "help" {
		return flagsFirst(commands, append(slices.Clone(args[1:]), "--help"))
	}
	i := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.Name == args[0] })
	switch {
	case i < 0 && !strings.HasPrefix(args[0], "-"):
		return args[:1] // reported as an unknown command
	case i < 0 && len(args) > 1 && args[0] == "--json":
		return flagsFirst(commands, slices.Concat(args[1:2], args[:1], args[2:]))
	case i < 0:
		return args[:1]
	case len(commands[i].Subcommands) > 0:
		return append([]string{args[0]}, flagsFirst(commands[i].Subcommands, args[1:])...)
	}
	flags, operands := []string{args[0]}, []string{"--"}
	for rest := args[1:]; len(rest) > 0; rest = rest[1:] {
		switch arg := rest[0]; {
		case arg == "--":
			return slices.Concat(flags, operands, rest[1:])
		case arg == "--help" || arg == "-h":
			return []string{args[0], arg}
		case len(arg) < 2 || arg[0] != '-':
			operands = append(operands, arg)
		case !takesValue(commands[i], arg):
			flags = append(flags, arg)
		case len(rest) == 1 || strings.HasPrefix(rest[1], "--") && findFlag(commands[i], rest[1]) != nil:
			return append(flags, arg) // reported as lacking its value
		default:
			flags, rest = append(flags, arg, rest[1]), rest[1:]
		}
	}
	return append(flags, operands...)
}

func takesValue(command *cli.Command, arg string) bool {
	flag := findFlag(command, arg)
	_, isSwitch := flag.(*cli.BoolFlag)
	return flag != nil && !isSwitch
}

func findFlag(command *cli.Command, arg string) cli.Flag {
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), strings.TrimLeft(arg, "-")) {
			return flag
		}
	}
	return nil
}

// paths resolves a list flag's values. An empty one is most likely an unset
// variable, and must not be taken for "no --repo", which means much more.
func (a app) paths(c *cli.Context, flag string) ([]string, error) {
	var paths []string
	for _, value := range c.StringSlice(flag) {
		if value == "" {
			return nil, misuse(c, fmt.Errorf("--%s is empty", flag))
		}
		if a.Dir == "" && !filepath.IsAbs(value) {
			return nil, hint.With(errors.New("the working directory no longer exists"), "give --"+flag+" an absolute path")
		}
		paths = append(paths, a.Abs(value))
	}
	return paths, nil
}

// path is paths for a flag that may be given once. It is "" when the flag is absent.
func (a app) path(c *cli.Context, flag string) (string, error) {
	paths, err := a.paths(c, flag)
	if len(paths) > 1 {
		return "", misuse(c, fmt.Errorf("--%s can be given only once", flag))
	}
	return strings.Join(paths, ""), err
}
