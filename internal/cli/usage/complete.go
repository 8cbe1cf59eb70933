package usage

import (
	"embed"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ccx/internal/sys/text"
)

// CompleteCommand is the first argument by which the scripts ask for candidates. The words typed so far follow, the one
// at the cursor last and behind a colon, since PowerShell may drop an empty argument. The library's own way of asking
// is not used: it runs the command for real when the line has "--".
const CompleteCommand = "__complete"

// The answers that send a shell to the file system.
const (
	files   = ":files\n"
	folders = ":folders\n"
)

//go:embed completion
var scripts embed.FS

// Shells lists those that Script knows.
var Shells = []string{"bash", "zsh", "fish", "powershell"}

// Script is what a shell loads to complete ccx's commands.
func Script(shell string) (script string, known bool) {
	data, err := scripts.ReadFile("completion/" + shell)
	return strings.ReplaceAll(string(data), "\r\n", "\n"), err == nil
}

// Candidate is a word that may come next.
type Candidate struct{ Word, About string }

// Values lists the values of a kind. flag looks up a flag that has been typed already.
type Values func(kind Kind, flag func(name string) string) []Candidate

// Complete answers a script with a line for each candidate: the word, a tab and what it means.
func Complete(root *cli.Command, words []string, values Values) string {
	if len(words) == 0 {
		return ""
	}
	partial := strings.TrimPrefix(words[len(words)-1], ":")
	path, rest := descend(root, words[:len(words)-1])
	command := path[len(path)-1]
	flags, given := split(command, rest)
	name, value, attached := strings.Cut(partial, "=")

	var kind Kind
	kept := "" // the start of the word, which is not being completed
	switch wanted := operands(command); {
	case awaited(command, flags) != "":
		kind = awaited(command, flags)
	case strings.HasPrefix(partial, "-") && attached:
		kind = valueOf(findFlag(command, name))
		kept, partial = name+"=", value
	case strings.HasPrefix(partial, "-") && !slices.Contains(rest, "--"):
		return offer(append(flagItems(command), item{"--help", "show the help"}), partial)
	case len(command.Subcommands) > 0 && len(given) == 0:
		return offer(commandItems(command), partial)
	case len(given) < len(wanted):
		kind = wanted[len(given)]
	}
	switch kind {
	case pathKind, Input:
		return files
	case dirKind:
		return folders
	}
	if comma := strings.LastIndex(partial, ",") + 1; comma > 0 && len(given) >= len(operands(command)) {
		kept, partial = kept+partial[:comma], partial[comma:]
	}
	return lines(values(kind, func(name string) string { return typed(flags, name) }), kept, partial)
}

// awaited is the kind of value that the last flag still lacks, or "".
func awaited(command *cli.Command, flags [][]string) Kind {
	if len(flags) == 0 || len(flags[len(flags)-1]) > 1 {
		return ""
	}
	return valueOf(findFlag(command, flags[len(flags)-1][0]))
}

func typed(flags [][]string, name string) string {
	for _, flag := range flags {
		if value, attached := strings.CutPrefix(flag[0], "--"+name+"="); attached {
			return value
		} else if flag[0] == "--"+name && len(flag) == 2 {
			return flag[1]
		}
	}
	return ""
}

func offer(items []item, partial string) string {
	var candidates []Candidate
	for _, item := range items {
		candidates = append(candidates, Candidate{strings.Fields(item.name)[0], item.about})
	}
	return lines(candidates, "", partial)
}

// lines leaves out a word that could not stay on its line.
func lines(candidates []Candidate, kept, partial string) string {
	var b strings.Builder
	for _, c := range candidates {
		if c.Word != "" && strings.HasPrefix(c.Word, partial) && text.Line(c.Word) == c.Word {
			b.WriteString(kept + c.Word + "\t" + text.Line(c.About) + "\n")
		}
	}
	return b.String()
}
