package powershell

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
	"ccx/internal/analysis/overlay"
)

// member is a property, a method call or an index. A static one is of the type's name in brackets.
type member struct {
	of   expression
	name argv.Word
	args list
}

// indexer is the name of the member that [ ] calls.
const indexer = "[]"

// methodArgs is the values that a method is called with.
type methodArgs []value

// at is $null for an argument that is missing.
func (args methodArgs) at(i int) value {
	if i < len(args) {
		return args[i]
	}
	return nil
}

func (m member) eval(s scope) (v value) {
	of, args := m.of.eval(s), make(methodArgs, len(m.args))
	for i, arg := range m.args {
		args[i] = arg.eval(s)
	}
	if typ, static := m.of.(literal); static {
		return s.static(argv.Word(typ), m.name, args)
	}
	first := args.at(0)
	switch index, err := strconv.Atoi(string(first.text())); {
	case m.name.In("count length"), m.name == indexer && err != nil && of.first().entries == nil:
		return unknown
	case m.name.In("add addrange insert push enqueue remove clear"):
		s.assign(m.of, s.grown(of, m.name, args))
		return nil
	case m.name == "save":
		s.dotnet().write("Save()", []argv.Word{s.path(first.text())}, nil, false)
		return nil
	case m.name == indexer && err == nil && of.isArray():
		return of.at(index)
	case m.name == "foreach" && first.first().block != nil:
		s.in, s.out = of, &v
		s.each(first.first().block)
		return v
	}
	for _, it := range of {
		if !s.Budget.Spend(1 + len(it.text)/256) {
			return unknown
		}
		v = append(v, s.member(it, m.name, args)...)
	}
	return s.withinBudget(v)
}

// grown is a collection after a method has changed it.
func (s scope) grown(of value, method argv.Word, args methodArgs) value {
	switch e := of.first().entries; {
	case !s.Budget.Spend(len(of)/128) || !method.In("add addrange"):
		return unknown
	case e != nil && s.Budget.Spend(len(*e)/32):
		return e.with(args.at(0).text(), args.at(1))
	}
	return s.operate("+", of.asArray(), args.at(0))
}

func (s scope) member(it item, name argv.Word, args methodArgs) value {
	first := args.at(0).text()
	if it.entries != nil {
		s.Budget.Spend(len(*it.entries) / 32)
		if name == indexer {
			name = first
		}
		return it.entries.member(name)
	}
	if name.In("invoke invokereturnasis") && it.block != nil {
		return it.block.eval(s)
	}
	if v, ok := textMember(it.text, name, args); ok {
		return v
	}
	if it.kind == place {
		return s.placeMember(it.text, name, first)
	}
	return unknown
}

// textMember simulates the methods of a string, and reports whether it could.
func textMember(text, name argv.Word, args methodArgs) (value, bool) {
	first := args.at(0).text()
	blanks := string(cmp.Or(first, " \t\r\n"))
	switch name {
	case "tostring", "guid":
		return texts(text), true
	case "tolower":
		return texts(text.Lower()), true
	case "toupper":
		return texts(argv.Word(strings.ToUpper(string(text)))), true
	case "startswith":
		return truthValue(flow.Is(text.HasPrefix(first))), (text + first).Exact()
	case "endswith":
		return truthValue(flow.Is(text.HasSuffix(first))), (text + first).Exact()
	case "contains":
		return truthValue(flow.Is(text.Contains(first))), (text + first).Exact()
	case "trim":
		return texts(argv.Word(strings.Trim(string(text), blanks))), true
	case "trimend":
		return texts(argv.Word(strings.TrimRight(string(text), blanks))), true
	case "trimstart":
		return texts(argv.Word(strings.TrimLeft(string(text), blanks))), true
	case "replace":
		return texts(text.Replace(first, args.at(1).text())), true
	case "split":
		return texts((text + first).Records(first)...), len(args) == 1 && len(first) == 1 && text.Exact()
	}
	return nil, false
}

func (s scope) placeMember(path, name, arg argv.Word) value {
	switch name {
	case "path", "fullname", "providerpath", "pspath", "source":
		return texts(path)
	case "parent", "directory", "directoryname":
		return places(parent(path))
	case "name":
		return texts(path.Base())
	case "extension":
		if !path.Base().Known() && filepath.Ext(string(path)) == "" {
			return unknown
		}
		return texts(argv.Word(filepath.Ext(string(path))))
	case "basename":
		return texts(argv.Word(strings.TrimSuffix(string(path.Base()), filepath.Ext(string(path)))))
	case "psiscontainer":
		return truthValue(s.Disk.Is(path, overlay.Folder))
	case "delete":
		s.remove("Delete()", path, true)
	case "moveto":
		s.posix("MoveTo()", nil, "mv", "-T", "--", path, s.path(arg))
	case "copyto":
		s.posix("CopyTo()", nil, "cp", "-T", "--", path, s.path(arg))
	}
	return unknown
}
