package overlay

import (
	"strings"

	"ccx/internal/argv"
	"ccx/internal/flow"
)

// Mention notes the arguments of a program whose effects are not known. It may
// have made what they name, and if it is free, any other file too.
func (d *Disk) Mention(args []argv.Word, free bool) {
	d.unsure = d.unsure || free
	for _, arg := range args {
		if d.mentioned.Len() < argv.MaxSize {
			d.mentioned.WriteString(string(arg))
			d.mentioned.WriteByte(' ')
		}
	}
}

func (d *Disk) isMentioned(path argv.Word) bool {
	d.budget.Spend(d.mentioned.Len() >> 14)
	return strings.Contains(d.mentioned.String(), string(path.Base()))
}

// Reach reports whether a program could enter a folder. One that is absent is
// taken to be there if an earlier program was given its name, or if that is not exact.
func (d *Disk) Reach(path argv.Word) bool {
	if d.Type(path) == Absent && (d.isMentioned(path) || path.Base().Contains(argv.Some)) {
		d.Fill(path)
		d.at(path, nil).guessed = true
	}
	return d.IsDir(path)
}

// Guessed reports whether a path lies in a folder that is only thought to be
// made. There is no telling whether that is a checkout.
func (d *Disk) Guessed(path argv.Word) (guessed bool) {
	d.at(path, func(n *node) { guessed = guessed || n.guessed })
	return guessed
}

// Is reports whether a path would have a type at this point.
func (d *Disk) Is(path argv.Word, typ Type) flow.Truth {
	unsteady := false
	n := d.at(path, func(n *node) { unsteady = unsteady || n.unsteady || n.guessed })
	if unsteady || n.typ == Unsure || d.unsure || !path.Exact() || d.isMentioned(path) {
		return flow.Maybe
	}
	return flow.Is(n.typ == typ)
}
