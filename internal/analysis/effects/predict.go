package effects

import (
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/overlay"
	"ccx/internal/analysis/tools"
)

// start is told of each program that ccx cannot see into, and reports what can be predicted about it.
func (a *analyser) start(cmd bash.Command) {
	if cmd.Program.Program().In(readers) {
		return
	}
	a.launch(cmd)
	a.predict(cmd)
	a.managerCommand(cmd)
	a.followWrappedGit(cmd)
	a.matchWrapped(cmd)
	a.disk.Started(cmd.Program)
}

// predict reports what a well-known tool would write.
func (a *analyser) predict(cmd bash.Command) {
	for _, change := range tools.Predict(a.disk, cmd.Dir, commandLine(cmd)) {
		e := Effect{Kind: Write, By: change.By}
		if change.Rewrites && a.disk.Type(change.Path) == overlay.File {
			e.Result = a.disk.Read(change.Path) // a formatter does not change what a settings file means
		} else {
			e.Tree = change.Rewrites && !change.Path.Known()
		}
		a.emitInPrimary(e, change.Path)
	}
}

func commandLine(cmd bash.Command) []argv.Word {
	return slices.Concat([]argv.Word{cmd.Program}, cmd.Args)
}

// emitInPrimary reports a predicted write, but only if it surely lands in a primary. A tool may well
// leave a file as it is, so a prediction is too weak a ground for a collision or a notice.
func (a *analyser) emitInPrimary(e Effect, path argv.Word) {
	if e = a.place(e, path); a.Clones.IsPrimary(e.Checkout) {
		a.emit(e)
	}
}
