package powershell

import (
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/flow"
)

// statement is a piece of a script that runs, and succeeds or fails.
type statement interface{ run(s scope) flow.Truth }

// block is some statements. As an expression, it is what they put out.
type block struct {
	params []parameter
	body   []statement
	source argv.Word
}

func blockOf(st statement) *block { return &block{body: []statement{st}} }

func (b *block) run(s scope) flow.Truth {
	status := flow.True
	for _, st := range b.body {
		if !s.Budget.Spend(1) {
			s.Jump = flow.LeaveScript
		}
		if s.Jump != flow.None {
			break
		}
		status = st.run(s)
		s.set("?", truthValue(status))
	}
	return status
}

func (b *block) eval(s scope) value {
	if len(b.body) == 1 {
		v, _ := s.valueOf(b.body[0])
		return v
	}
	v, _ := s.capture(b)
	return v
}

// valueOf is capture, but for a lone expression, whose array stays one.
func (s scope) valueOf(st statement) (value, flow.Truth) {
	if p, ok := st.(pipeline); ok && len(p) == 1 {
		st = p[0]
	}
	if !s.Budget.Spend(1) || s.Jump != flow.None {
		return nil, flow.Maybe
	}
	if o, ok := st.(output); ok {
		return o.eval(s), flow.True
	}
	return s.capture(st)
}

// output is an expression that stands as a statement.
type output struct{ expression }

func (o output) run(s scope) flow.Truth {
	s.emit(o.eval(s))
	return flow.True
}

type pipeline []statement

func (p pipeline) run(s scope) flow.Truth {
	for _, stage := range p[:len(p)-1] {
		v, _ := s.capture(stage)
		s.in = append(value{}, v...) // not nil: a pipe is there, even if nothing comes through it
	}
	return p[len(p)-1].run(s)
}

// chain is && or ||.
type chain struct {
	left, right statement
	goesOn      flow.Truth // the status of left after which right runs
}

func (c chain) run(s scope) flow.Truth {
	switch status := c.left.run(s); {
	case s.Jump != flow.None || status == c.goesOn.Not():
		return status
	case status == c.goesOn:
		return c.right.run(s)
	}
	// As in the shell, a command whose outcome cannot be known is taken to succeed.
	branch := s.branch()
	c.right.run(branch)
	if c.goesOn == flow.True && branch.Jump == flow.None {
		s.Join(branch.State, branch.State)
	} else {
		s.Join(s.Branch(), branch.State)
	}
	return flow.Maybe
}

type assignment struct {
	target   expression
	operator argv.Word // the + of +=
	source   statement
}

func (a assignment) run(s scope) flow.Truth {
	v, status := s.valueOf(a.source)
	if a.operator != "" {
		v = s.operate(a.operator, a.target.eval(s), v)
	}
	s.assign(a.target, v)
	return status
}

func (s scope) assign(target expression, v value) {
	switch t := target.(type) {
	case variable:
		s.set(t, v)
	case cast:
		s.assign(t.expression, v)
	case member:
		key := t.name
		if key == indexer {
			key = t.args.eval(s).text()
		}
		switch e := t.of.eval(s).first().entries; {
		case key == "currentdirectory":
			s.dotnetDir = s.Disk.Resolve(s.dotnetDir, s.path(v.text()))
		case e != nil && s.Budget.Spend(len(*e)/32):
			s.assign(t.of, e.with(key, v))
		default:
			s.assign(t.of, unknown)
		}
	case list:
		for i, element := range t {
			share := v[min(i, len(v)):]
			if i < len(t)-1 {
				share = share[:min(1, len(share))]
			}
			s.assign(element, share)
		}
	}
}

type redirection struct {
	statement
	target               argument
	appends, takesOutput bool
}

func (r redirection) run(s scope) (status flow.Truth) {
	target, content := r.target.eval(s), unknown
	switch {
	case !r.takesOutput:
		status = r.statement.run(s)
	case len(target) == 0: // $null
		s.out = nil
		return r.statement.run(s)
	default:
		content, status = s.capture(r.statement)
	}
	s.write(bash.Redirection, s.paths(target, true), content.lines(), r.appends)
	return status
}
