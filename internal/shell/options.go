package shell

import "ccx/internal/argv"

// option is one of those that set and shopt turn on.
type option int

var optionNames = map[argv.Word]option{
	"errexit": errExit, "e": errExit, "noglob": noGlob, "f": noGlob,
	"nullglob": nullGlob, "dotglob": dotGlob, "globstar": globStar, "nocaseglob": noCaseGlob, "allexport": allExport, "a": allExport,
}

func (s *state) turn(name argv.Word, on bool) {
	if on {
		s.options |= optionNames[name]
	} else {
		s.options &^= optionNames[name]
	}
}

// setOptions reads the options of set, or of a shell, and returns what follows them.
func (s *state) setOptions(args []argv.Word) (rest []argv.Word, letters argv.Word) {
	for len(args) > 0 && (args[0].HasPrefix("-") || args[0].HasPrefix("+")) {
		arg := args[0]
		args = args[1:]
		switch {
		case arg == "--" || arg == "-":
			return args, letters + "-"
		case arg.In("--rcfile --init-file"):
			args = args[min(1, len(args)):]
		case !arg.HasPrefix("--"):
			for _, letter := range arg[1:] {
				name := argv.Word(letter)
				if name.In("o O") && len(args) > 0 {
					name, args = args[0], args[1:]
				}
				s.turn(name, arg[0] == '-')
			}
			letters += arg[1:]
		}
	}
	return args, letters
}
