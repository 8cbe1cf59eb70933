package install

// kind is what a step acts on.
type kind int

const (
	backup kind = iota + 1 // a copy that is only kept or deleted
	note                   // one between sessions
	journal
	gitConfig // a file that git has a lock for
	gitHook
	chainedHook
	hookLine // in someone else's script
	earlierHook
	lfsScript
	lfsHook
	folder
	settingsFile
	traceFile
	manifestFile
	guardsFile
	binaryFile
	shimFile
	approvedScript
	logFile
	reload
)

var labels = map[kind]string{
	backup:         "backup",
	note:           "note",
	journal:        "journal",
	gitConfig:      "git config",
	gitHook:        "git hook",
	hookLine:       "ccx's line",
	chainedHook:    "chained hook",
	earlierHook:    "the earlier hook",
	lfsScript:      "for git-lfs",
	lfsHook:        "to git-lfs",
	folder:         "folder",
	settingsFile:   "settings",
	traceFile:      "trace",
	manifestFile:   "manifest",
	guardsFile:     "guards",
	binaryFile:     "binary",
	shimFile:       "shim",
	approvedScript: "for a project's hook",
	logFile:        "log",
	reload:         "for running sessions to drop their fail-closed hook",
}

// label fills in each step's What.
func (p *Plan) label() {
	for i, step := range p.Steps {
		p.Steps[i].What = labels[step.kind]
	}
}
