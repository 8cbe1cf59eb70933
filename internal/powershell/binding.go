package powershell

import (
	"slices"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/flow"
)

// signature lists a cmdlet's parameters in lower case. A parameter is its
// spellings joined by |, the first being its name. One left out is a switch.
type signature struct {
	positional string // in their order
	valued     string // the others that take a value
	switches   string
	passesOn   bool // a parameter that it lacks is a word like any other, as for a function
}

const (
	commonValued = " erroraction|ea warningaction|wa informationaction|infa progressaction errorvariable|ev warningvariable|wv " +
		"outvariable|ov outbuffer|ob pipelinevariable|pv encoding credential stream width"
	commonSwitches = " whatif|wi force passthru confirm verbose"
)

// lookup finds a parameter by an exact spelling, else by one that it abbreviates. Its name is "" if it is passed on.
func (sig signature) lookup(spelling argv.Word) (name argv.Word, isSwitch bool) {
	type group struct {
		params   string
		switches bool
	}
	groups := []group{{sig.positional, false}, {sig.valued, false}, {sig.switches, true}}
	if !sig.passesOn {
		groups = append(groups, group{commonValued, false}, group{commonSwitches, true})
	}
	for _, exact := range []bool{true, false} {
		fits := func(s argv.Word) bool { return s == spelling || !exact && s.HasPrefix(spelling) }
		for _, g := range groups {
			for param := range strings.FieldsSeq(g.params) {
				if spellings := argv.Word(param).Split("|"); slices.ContainsFunc(spellings, fits) {
					return spellings[0], g.switches
				}
			}
		}
	}
	if sig.passesOn {
		return "", true
	}
	return spelling, true
}

// bind gives each argument to its parameter, and returns those that none takes.
func (sig signature) bind(args []given) (bound map[argv.Word]value, rest value) {
	bound = map[argv.Word]value{}
	var loose []given
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg.parameter == "" {
			loose = append(loose, arg)
			continue
		}
		spelling := arg.parameter[1:].Lower()
		if spelling.HasPrefix("lit") || spelling.In("lp pspath") {
			bound["literal"] = truthValue(flow.True)
		}
		switch name, isSwitch := sig.lookup(spelling); {
		case sig.passesOn && name == "":
			loose = append(loose, given{value: texts(arg.words()...)})
		case arg.attached:
			bound[name] = arg.value
		case isSwitch || i+1 == len(args):
			bound[name] = truthValue(flow.True)
		default:
			i++
			bound[name] = args[i].value
		}
	}
	for param := range strings.FieldsSeq(sig.positional) {
		name, _, _ := argv.Word(param).Cut("|")
		if _, named := bound[name]; !named && len(loose) > 0 {
			bound[name], loose = loose[0].value, loose[1:]
		}
	}
	for _, arg := range loose {
		rest = append(rest, arg.value...)
	}
	return bound, rest
}
