package powershell

import (
	"strings"

	"ccx/internal/argv"
	"ccx/internal/flow"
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
