package powershell

import (
	"slices"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// call is a cmdlet with its arguments bound.
type call struct {
	scope
	name  string
	bound map[argv.Word]value
	rest  value
}

func (c call) arg(name argv.Word) value { return c.bound[name] }

func (c call) has(name argv.Word) bool {
	v, ok := c.bound[name]
	return ok && v.truth() != flow.False
}

// piped is a parameter that the pipeline can give too.
func (c call) piped(name argv.Word) value {
	if v, ok := c.bound[name]; ok {
		return v
	}
	return c.in
}

func (c call) gives(v value) flow.Truth {
	c.emit(v)
	return flow.True
}

func (s scope) cmdlet(known cmdlet, args []given) flow.Truth {
	name, _, _ := strings.Cut(known.names, " ")
	c := call{scope: s, name: name}
	c.bound, c.rest = known.bind(args)
	if c.has("whatif") {
		return flow.True
	}
	status := known.run(c)
	action, ok := c.bound["erroraction"]
	if !ok {
		action = s.get("erroractionpreference")
	}
	if status == flow.False && action.text().Lower() == "stop" {
		s.Jump, s.thrown = flow.LeaveScript, true
	}
	return status
}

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
	params, switches := sig.positional+" "+sig.valued+" "+sig.switches, sig.switches
	if !sig.passesOn {
		params, switches, name = params+commonValued+commonSwitches, switches+commonSwitches, spelling
	}
	for _, exact := range []bool{true, false} {
		fits := func(s argv.Word) bool { return s == spelling || !exact && s.HasPrefix(spelling) }
		for _, param := range argv.Word(params).Split(" ") {
			if spellings := param.Split("|"); slices.ContainsFunc(spellings, fits) {
				return spellings[0], param.In(switches)
			}
		}
	}
	return name, true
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
