package overlay

import (
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// Mention notes the arguments of a program whose effects are not known.
// It may have made or removed any file, and is likely to have changed those that it was given.
func (d *Disk) Mention(args []argv.Word) {
	d.unsure = true
	for _, arg := range args {
		if d.mentioned.Len() < argv.MaxSize {
			d.mentioned.WriteString(string(arg))
			d.mentioned.WriteByte(' ')
		}
	}
}

// Started notes a program that may make any folder.
func (d *Disk) Started(program argv.Word) {
	d.started++
	if program.Base() != program { // the name of a script may tell what it makes
		d.Mention([]argv.Word{program.Base()})
	}
}

// Mentions reports whether some text is in the arguments of such a program.
func (d *Disk) Mentions(text argv.Word) bool {
	d.budget.Spend(d.mentioned.Len() >> 14)
	return strings.Contains(d.mentioned.String(), string(text))
}

func (d *Disk) isMentioned(path argv.Word) bool { return d.Mentions(path.Base()) }

// Reach reports whether a program could enter a folder. One that is absent is
// taken to be there if an earlier program was given its name, or if that is not exact.
func (d *Disk) Reach(path argv.Word) bool {
	if d.Type(path) == Absent && (d.isMentioned(path) || path.Base().Contains(argv.Some)) {
		d.guess(path)
	}
	return d.IsDir(path)
}

// Enter reports whether a cd into a folder would work. It may, even if the folder is absent,
// when a program has run that could have made it.
func (d *Disk) Enter(path argv.Word) flow.Truth {
	if d.Reach(path) {
		return flow.True
	}
	impossible := d.started == 0
	d.at(path, func(n *node) { impossible = impossible || n.typ == File || n.goneAt == d.started })
	if impossible {
		return flow.False
	}
	d.guess(path)
	return flow.Maybe
}

func (d *Disk) guess(path argv.Word) {
	d.Fill(path)
	d.at(path, nil).guessed = true
}

// BehindUnknownLink reports whether a path leads through a link whose target is not known.
func (d *Disk) BehindUnknownLink(path argv.Word) (behind bool) {
	d.at(path, func(n *node) { behind = behind || n.anywhere })
	return behind
}

// Guessed reports whether a path lies in a folder that was only assumed to exist. Such a folder may be a checkout of its own.
func (d *Disk) Guessed(path argv.Word) (guessed bool) {
	d.at(path, func(n *node) { guessed = guessed || n.guessed })
	return guessed
}

// Is reports whether a path would have a type at this point.
func (d *Disk) Is(path argv.Word, typ Type) flow.Truth {
	mayBeGone := false
	n := d.at(path, func(n *node) { mayBeGone = mayBeGone || n.mayBeGone || n.guessed })
	if mayBeGone || n.typ == Unsure || d.unsure || !path.Exact() || d.isMentioned(path) {
		return flow.Maybe
	}
	return flow.Is(n.typ == typ)
}
