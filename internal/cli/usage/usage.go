// Package usage reads a command line strictly, and describes the commands: as help, as a man page and to a shell that
// completes them. All go by one tree of commands, in which UsageText is an example and each `WORD` names a kind of value.
package usage

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
)

// Error is a command line that makes no sense.
type Error struct{ error }

// Misuse marks err as an Error of the command that is running, and adds the way to its help to any hint.
func Misuse(c *cli.Context, err error) error {
	help := c.Command.HelpName + " --help"
	if hint.Of(err) != "" {
		return hint.Advise(Error{err}, hint.Advice(err).Suffix("; see "+help))
	}
	return hint.Run(Error{err}, "see ", help)
}

// surplus is the error for a word too many, with a guess at what was meant.
func surplus(command *cli.Command, err error) error {
	switch wanted := operands(command); {
	case slices.Contains(wanted, Input) || slices.Contains(wanted, Text):
		return hint.With(err, "put several words in quotes, as one argument")
	case len(wanted) == 0 && findFlag(command, "repo") != nil:
		return hint.With(err, "a repository is named with --repo PATH")
	}
	return err
}

// Run carries out a command line, less the program's name. Flags may come anywhere in it.
func Run(h host.Host, root *cli.Command, args []string) error {
	path, rest := descend(root, args)
	if asksForHelp(path[len(path)-1], args, rest) {
		_, err := io.WriteString(h.Stdout, help(path, h.Screen(h.Stdout).Width))
		return err
	}
	if len(path) == 1 && len(rest) == 1 && slices.Contains([]string{"--version", "-version", "-v", "version"}, rest[0]) {
		_, err := fmt.Fprintln(h.Stdout, root.Name, "version", h.Version)
		return err
	}
	beStrict(root)
	program := cli.App{
		Name: root.Name, Flags: root.Flags, Commands: root.Subcommands, Action: root.Action, OnUsageError: root.OnUsageError,
		HideHelp: true, Writer: h.Stdout, ErrWriter: h.Stderr,
		ExitErrHandler:            func(*cli.Context, error) {}, // the caller decides the exit code
		DisableSliceFlagSeparator: true,                         // paths may hold commas
	}
	return program.Run(append(names(path), flagsFirst(path[len(path)-1], rest)...))
}

// descend follows the words that name commands, and returns those commands, the root first, with the other words.
func descend(root *cli.Command, args []string) (path []*cli.Command, rest []string) {
	path = []*cli.Command{root}
	for len(args) > 0 && len(path[len(path)-1].Subcommands) > 0 {
		switch sub := path[len(path)-1].Command(args[0]); {
		case sub != nil:
			path = append(path, sub)
		case args[0] == "help":
			rest = append(rest, "--help")
		case args[0] == "--json" || isHelp(args[0]):
			rest = append(rest, args[0])
		default:
			return path, args[:1] // reported as unknown
		}
		args = args[1:]
	}
	return path, append(rest, args...)
}

func isHelp(arg string) bool { return arg == "--help" || arg == "-help" || arg == "-h" }

func asksForHelp(command *cli.Command, args, rest []string) bool {
	flags, _ := split(command, rest)
	return len(args) == 0 || slices.ContainsFunc(flags, func(f []string) bool { return isHelp(f[0]) })
}

func names(commands []*cli.Command) (all []string) {
	for _, command := range commands {
		all = append(all, command.Name)
	}
	return all
}

// split tells a command's flags, each with its value, from its operands.
func split(command *cli.Command, args []string) (flags [][]string, operands []string) {
	for ; len(args) > 0; args = args[1:] {
		switch arg := args[0]; {
		case arg == "--":
			return flags, append(operands, args[1:]...)
		case len(arg) < 2 || arg[0] != '-':
			operands = append(operands, arg)
		case valueOf(findFlag(command, arg)) == "", len(args) == 1, isFlagOf(command, args[1]):
			flags = append(flags, args[:1])
		default:
			flags = append(flags, args[:2])
			args = args[1:]
		}
	}
	return flags, operands
}

// isFlagOf reports whether a word is one of a command's own flags. Taken for the value that
// someone forgot, it would be lost, and the command would run for real or in the wrong place.
func isFlagOf(command *cli.Command, word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return word == "--help" || strings.HasPrefix(name, "--") && findFlag(command, name) != nil
}

// flagsFirst puts the words in the order that the library wants.
func flagsFirst(command *cli.Command, args []string) (words []string) {
	if len(command.Subcommands) > 0 {
		return args
	}
	flags, operands := split(command, args)
	for i, flag := range flags {
		words = append(words, flag...)
		if awaited(command, flags[:i+1]) != "" {
			return words // reported as lacking its value
		}
	}
	return slices.Concat(words, []string{"--"}, operands)
}

// beStrict makes every command turn away unknown flags, and too many or too few operands.
func beStrict(command *cli.Command) {
	command.OnUsageError, command.HideHelp = misusedFlag, true
	for _, sub := range command.Subcommands {
		beStrict(sub)
	}
	action, wanted := command.Action, operands(command)
	command.Action = func(c *cli.Context) error {
		switch {
		case len(command.Subcommands) > 0:
			return Misuse(c, noSuchCommand(command, c.Args().First()))
		case c.NArg() > len(wanted):
			return Misuse(c, surplus(command, fmt.Errorf("unexpected argument %q", c.Args().Get(len(wanted)))))
		case c.NArg() < required(command):
			return Misuse(c, fmt.Errorf("missing %s", wanted[c.NArg()]))
		}
		return action(c)
	}
}

// noSuchCommand prefers a command one level down that has just that name, as "worktree prune" for "prune".
func noSuchCommand(group *cli.Command, word string) error {
	if word == "" {
		return errors.New("name a command: " + text.List(names(group.Subcommands)))
	}
	nearest := text.Nearest(word, names(group.Subcommands))
	for _, sub := range slices.Backward(group.Subcommands) {
		if sub.Command(word) != nil {
			nearest = sub.Name + " " + word
		}
	}
	return fmt.Errorf("unknown command %q; the nearest is %q", word, nearest)
}

// misusedFlag rewords the flag package's errors, which have no types and spell every flag with one dash.
func misusedFlag(c *cli.Context, err error, _ bool) error {
	if name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); unknown {
		known := []string{"help"}
		for _, flag := range c.Command.Flags {
			known = append(known, flag.Names()[0])
		}
		err = fmt.Errorf("unknown flag %q; the nearest is %q", "--"+name, "--"+text.Nearest(name, known))
		if len(c.Command.Subcommands) > 0 {
			err = hint.With(err, "a command's own flags go after its name")
		} else if len(operands(c.Command)) > 0 {
			err = surplus(c.Command, err)
		}
	} else if name, bare := strings.CutPrefix(err.Error(), "flag needs an argument: -"); bare {
		err = fmt.Errorf("--%s needs a value: --%[1]s %s", name, valueOf(findFlag(c.Command, name)))
	}
	return Misuse(c, err)
}
