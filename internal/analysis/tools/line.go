package tools

import (
	"slices"
	"strings"

	"ccx/internal/analysis/argv"
)

// The arguments that mean the same to every tool that has them. A usage's own lists come first.
const (
	neverWrites = "- help --help -help -h -? version --version -version -V --check -check --dry-run --dryrun " +
		"--stdin --stdin-filename --stdin-filepath --stdin-file-path --stdin-path --stdout"
	folderOptions  = "--cwd --dir --directory --working-dir --working-directory -chdir"
	projectOptions = "--prefix --project --project-dir --manifest-path --package-path --gemfile" // these do not move the operands
	valueOptions   = "--config --config-path --config-file --cache-dir --cache-location --ignore-path --ignore-pattern --exclude " +
		"--filter --workspace --registry --location --python --loglevel --log-level"
	plainOptions = "-q --quiet --silent --verbose -y --yes --force --recursive"
)

// line is a command line, read as one usage. argv.Spec does not suit these tools: they have long options with
// one dash and no abbreviations, and the table lists only a few of their options.
type line struct {
	usage
	by       string
	options  []option
	operands []operand   // after the subcommands
	rest     []argv.Word // the command line that a launcher runs
}

type option struct{ name, value argv.Word }

type operand struct {
	word       argv.Word
	mayBeValue bool // it follows an option that the table does not list
}

// find reads a command line as the first usage that fits it.
func find(words []argv.Word) (line, bool) {
	name := toolName(words[0])
	for _, u := range usagesOf(name) {
		if l, ok := u.read(name, words[1:]); ok && (u.when == "" || l.has(u.when)) {
			return l, true
		}
	}
	return line{}, false
}

// toolName is the program that a word starts, without the version in prettier@3, black==24.1, python3.12 or clang-format-18.
func toolName(word argv.Word) argv.Word {
	name := string(word.Program())
	if i := strings.IndexAny(name, "@=["); i > 0 {
		name = name[:i]
	}
	for _, suffix := range []string{".bat", ".ps1", ".phar", ".js", ".cjs"} {
		name = strings.TrimSuffix(name, suffix)
	}
	if bare := strings.TrimRight(name, "0123456789.-"); argv.Word(bare).In("python php pip clang-format clang-tidy") {
		name = bare
	}
	return argv.Word(name)
}

func isSpelling(word argv.Word, spellings string) bool {
	for spelling := range strings.SplitSeq(spellings, "|") {
		if spelling == string(word) {
			return true
		}
	}
	return false
}

// read reports false if the subcommands are not those of the usage.
func (u usage) read(name argv.Word, words []argv.Word) (line, bool) {
	l, wanted := line{usage: u, by: string(name)}, strings.Fields(u.command)[1:]
	for mayBeValue := false; len(words) > 0; {
		word, follows := words[0], mayBeValue
		words, mayBeValue = words[1:], false
		switch {
		case word == "--", word.HasPrefix("+"): // options after -- go to an inner tool; +NAME picks a toolchain
		case len(wanted) > 0 && isSpelling(word, wanted[0]):
			l.by, wanted = l.by+" "+string(word), wanted[1:]
		case len(word) > 1 && word[0] == '-':
			words, mayBeValue = l.readOption(word, words)
		case len(wanted) > 0 && wanted[0] != "*":
			return l, false
		case len(wanted) > 0 && word.HasPrefix(argv.Unknown): // it may be an option, or nothing
			return l, false
		case len(wanted) > 0 && !follows:
			wanted = wanted[1:]
		case len(wanted) > 0: // likely the value of an option
		case u.writes == nextTool:
			l.rest = append([]argv.Word{word}, words...)
			return l, len(wanted) == 0
		default:
			l.operands = append(l.operands, operand{word, follows})
		}
	}
	return l, len(wanted) == 0
}

// readOption returns the words after an option and its value, and whether the next may be its value after all.
func (l *line) readOption(word argv.Word, rest []argv.Word) (after []argv.Word, mayTakeValue bool) {
	name, value, attached := word.Cut("=")
	switch {
	case attached || l.isFlag(name):
	case l.takesValue(name) && len(rest) > 0:
		value, rest = rest[0], rest[1:]
	case name[1] != '-' && len(name) > len("-a") && len(name) <= len("-abc"): // a few letters run together
		for _, letter := range name[1:] {
			l.options = append(l.options, option{name: "-" + argv.Word(letter)})
		}
		return rest, !l.isFlag("-" + name[len(name)-1:])
	default:
		mayTakeValue = !name.In(plainOptions)
	}
	l.options = append(l.options, option{name, value})
	return rest, mayTakeValue
}

func (u usage) isFlag(name argv.Word) bool {
	return name.In(u.when) || name.In(u.unless) || name.In(u.flags)
}

func (u usage) takesValue(name argv.Word) bool {
	return slices.ContainsFunc([]string{u.values, u.in, u.to, folderOptions, projectOptions, valueOptions}, name.In)
}

// has reports whether an argument in a list was given. Operands count too, for the build tools whose tasks come in any order.
func (l line) has(list string) bool {
	return slices.ContainsFunc(l.options, func(o option) bool {
		return o.name.In(list) && o.value != "false" || (o.name + "=" + o.value).In(list)
	}) || slices.ContainsFunc(l.operands, func(o operand) bool {
		return o.word.In(list) || o.word.HasPrefix(":") && o.word.Replace(":", "/").Base().In(list) // as in Gradle's :app:task
	})
}

// isHarmless reports whether the tool would not write, or may not: an argument that is not known could be --check.
func (l line) isHarmless() bool {
	l.options = slices.DeleteFunc(slices.Clone(l.options), func(o option) bool { return o.name == "--version" && o.name.In(l.values) })
	return l.has(neverWrites) || l.has(l.unless) ||
		slices.ContainsFunc(l.options, func(o option) bool { return !o.name.Known() }) ||
		slices.ContainsFunc(l.operands, func(o operand) bool { return o.word.HasPrefix(argv.Unknown) })
}

// valuesOf returns the values of the options in a list, in the list's order.
func (l line) valuesOf(list string) (values []argv.Word) {
	for name := range strings.FieldsSeq(list) {
		for _, o := range l.options {
			if string(o.name) == name {
				values = append(values, o.value)
			}
		}
	}
	return values
}
