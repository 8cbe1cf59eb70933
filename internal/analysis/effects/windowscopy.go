package effects

import (
	"cmp"
	"slices"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/overlay"
)

// xcopy and robocopy, of Windows.

// windowsSwitches reads /E and /XD:name as long options, wherever they stand. Git Bash has them as //E or -E.
func windowsSwitches(words []argv.Word) []argv.Word {
	words = slices.Clone(words)
	for i, word := range words {
		name, _, _ := strings.Cut(strings.TrimLeft(string(word), "/-"), ":")
		isSwitch := word.HasPrefix("/") || word.HasPrefix("-")
		if isSwitch && argv.Word(name).Known() && name != "" && !strings.ContainsAny(name, `/\`) {
			words[i] = "--/" + argv.Word(name).Lower()
		} else {
			words[i] = word.Replace(`\`, "/")
		}
	}
	return words
}

func xcopy(c fileCall) {
	from, target := c.resolve(c.Operand(0)), cmp.Or(c.Operand(1), ".")
	to := c.resolve(target)
	switch isIntoFolder := c.disk.Type(to) == overlay.Folder || target.HasSuffix("/"); {
	case len(c.Operands) == 0:
	case c.disk.Type(from) == overlay.File && isIntoFolder:
		c.copy(from, c.disk.Resolve(to, from.Base()), false)
	case c.disk.Type(from) == overlay.File:
		c.copy(from, to, false)
	default: // a folder or a pattern, of which its switches select an unknown part
		c.fill(target)
	}
}

func robocopy(c fileCall) {
	if len(c.Operands) < 2 {
		return
	}
	c.fill(c.Operand(1))
	if c.Has("/mov", "/move") {
		c.remove(Move, c.Operand(0)+"/"+argv.Unknown, true)
	}
}
