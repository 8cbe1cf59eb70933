package bash

import (
	"strconv"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/filter"
	"ccx/internal/analysis/flow"
	"ccx/internal/analysis/overlay"
)

// findValued lists the tests that take a value and are not decided.
const findValued = "-amin -anewer -atime -cmin -cnewer -ctime -fstype -gid -group -inum -links -mmin " +
	"-mtime -newer -newermt -newerct -neweramt -perm -samefile -size -uid -used -user"

// take consumes the next word, if it is one of some.
func (f *finder) take(some string) bool {
	if len(f.words) == 0 || !f.words[0].In(some) {
		return false
	}
	f.words = f.words[1:]
	return true
}

func (f *finder) next() argv.Word {
	if len(f.words) == 0 {
		return ""
	}
	word := f.words[0]
	f.words = f.words[1:]
	return word
}

func (f *finder) or() findTest {
	left := f.and()
	if !f.take("-o -or ,") {
		return left
	}
	right := f.or()
	return func(file *found) flow.Truth { return left(file).Or(func() flow.Truth { return right(file) }) }
}

func (f *finder) and() findTest {
	f.take("-a -and")
	if len(f.words) == 0 || f.words[0].In(") -o -or ,") {
		return always(flow.True)
	}
	left, right := f.primary(), f.and()
	return func(file *found) flow.Truth {
		if !f.Budget.Spend(1) {
			return flow.False
		}
		return left(file).And(func() flow.Truth { return right(file) })
	}
}

func (f *finder) primary() findTest {
	switch word := f.next(); word {
	case "!", "-not":
		pattern := f.pattern
		test := f.primary()
		f.pattern = pattern
		return func(file *found) flow.Truth { return test(file).Not() }
	case "(":
		defer f.take(")")
		return f.or()
	case "-name", "-iname":
		f.pattern = f.next()
		matches := filter.Glob(f.pattern, word == "-iname")
		return func(file *found) flow.Truth { return matches(file.name.Base()) }
	case "-path", "-ipath", "-wholename":
		matches := filter.Glob(f.next(), word == "-ipath")
		return func(file *found) flow.Truth { return matches(file.name) }
	case "-regex", "-iregex":
		return f.matches(f.next(), word == "-iregex")
	case "-regextype":
		f.extended = f.next().In("posix-extended posix-egrep egrep awk posix-awk")
	case "-lname", "-ilname", "-xtype":
		return f.ofLinks(word, f.next())
	case "-type":
		return f.hasType(f.next())
	case "-empty":
		return f.isEmpty
	case "-prune":
		return func(file *found) flow.Truth {
			file.pruned = true
			return flow.True
		}
	case "-maxdepth":
		f.maxDepth, _ = strconv.Atoi(string(f.next()))
	case "-mindepth":
		f.minDepth, _ = strconv.Atoi(string(f.next()))
	case "-depth", "-xdev", "-mount", "-true", "-follow": // they select nothing
	default:
		return f.action(word)
	}
	return always(flow.True)
}

// typeLetters is how find -type spells each type.
var typeLetters = map[overlay.Type]argv.Word{overlay.File: "f", overlay.Folder: "d", overlay.Link: "l"}

func (f *finder) hasType(letters argv.Word) findTest {
	return func(file *found) flow.Truth {
		if letter, known := typeLetters[f.Disk.Type(file.path)]; known {
			return flow.Is(letters.Contains(letter))
		}
		return flow.Maybe
	}
}

func (f *finder) matches(expression argv.Word, ignoreCase bool) findTest {
	if !f.extended { // find's own dialect is the basic one but for these
		expression = expression.Replace("+", `\+`).Replace("?", `\?`)
	}
	pattern := filter.Compile(string(expression), filter.Dialect{Extended: f.extended, IgnoreCase: ignoreCase})
	return func(file *found) flow.Truth { return pattern.MatchesAll(file.name) }
}

// ofLinks decides the tests of a symlink's target for other files, and leaves them unknown for symlinks.
func (f *finder) ofLinks(test, value argv.Word) findTest {
	return func(file *found) flow.Truth {
		switch {
		case f.Disk.Type(file.path) == overlay.Link:
			return flow.Maybe
		case test == "-xtype":
			return f.hasType(value)(file)
		}
		return flow.False
	}
}

func (f *finder) isEmpty(file *found) flow.Truth {
	if f.Disk.Type(file.path) == overlay.Folder {
		return flow.Is(len(f.Disk.List(file.path)) == 0)
	}
	if content := f.Disk.Read(file.path).Read(); content.Known() {
		return flow.Is(content == "")
	}
	return flow.Maybe
}
