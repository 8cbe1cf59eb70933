package powershell

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/flow"
	"ccx/internal/overlay"
)

// member is a property, a method call or an index, whose name is "[]". A static one is of the type's name in brackets.
type member struct {
	of   expression
	name argv.Word
	args list
}

func (m member) eval(s scope) (v value) {
	of, args := m.of.eval(s), make([]value, len(m.args)+2) // a missing argument is $null
	for i, arg := range m.args {
		args[i] = arg.eval(s)
	}
	if typ, static := m.of.(literal); static {
		return s.static(argv.Word(typ), m.name, args[:len(m.args)], args[0].text(), args[1])
	}
	switch index, err := strconv.Atoi(string(args[0].text())); {
	case m.name.In("count length"), m.name == "[]" && err != nil && of.first().entries == nil:
		return unknown
	case m.name.In("add addrange insert push enqueue remove clear"):
		s.assign(m.of, s.grown(of, m.name, args))
		return nil
	case m.name == "save":
		s.dotnet().write("Save()", []argv.Word{s.path(args[0].text())}, nil, false)
		return nil
	case m.name == "[]" && err == nil && of.isArray():
		if index < 0 {
			index += len(of)
		}
		s.out = &v
		s.emit(of[min(max(index, 0), len(of)):min(max(index+1, 0), len(of))])
		return v
	case m.name == "foreach" && args[0].first().block != nil:
		s.in, s.out = of, &v
		s.each(args[0].first().block)
		return v
	}
	for _, it := range of {
		if !s.Budget.Spend(1 + len(it.text)/256) {
			return unknown
		}
		v = append(v, s.member(it, m.name, args)...)
	}
	return s.afford(v)
}

// grown is a collection after a method has changed it.
func (s scope) grown(of value, method argv.Word, args []value) value {
	switch e := of.first().entries; {
	case !s.Budget.Spend(len(of)/128) || !method.In("add addrange"):
		return unknown
	case e != nil && s.Budget.Spend(len(*e)/32):
		return e.with(args[0].text(), args[1])
	}
	return s.operate("+", of.asArray(), args[0])
}

func (s scope) member(it item, name argv.Word, args []value) value {
	text, first := string(it.text), args[0].text()
	switch {
	case it.entries != nil:
		s.Budget.Spend(len(*it.entries) / 32)
		if name == "[]" {
			name = first
		}
		return it.entries.member(name)
	case name.In("invoke invokereturnasis") && it.block != nil:
		return it.block.eval(s)
	case name.In("tostring guid"):
		return texts(it.text)
	case name == "tolower":
		return texts(it.text.Lower())
	case name == "toupper":
		return texts(argv.Word(strings.ToUpper(text)))
	case name.In("startswith endswith contains") && (it.text + first).Exact():
		test := map[argv.Word]func(argv.Word) bool{"startswith": it.text.HasPrefix, "endswith": it.text.HasSuffix, "contains": it.text.Contains}[name]
		return truthValue(flow.Is(test(first)))
	case name.In("trim trimend trimstart"):
		trim := map[argv.Word]func(string, string) string{"trim": strings.Trim, "trimend": strings.TrimRight, "trimstart": strings.TrimLeft}[name]
		return texts(argv.Word(trim(text, string(cmp.Or(first, " \t\r\n")))))
	case name == "replace":
		return texts(it.text.Replace(first, args[1].text()))
	case name == "split" && it.text.Known():
		return texts(it.text.Split(string(cmp.Or(first, " \t\r\n")))...)
	case it.kind == place:
		return s.placeMember(it.text, name, first)
	}
	return unknown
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
		s.posix("Delete()", nil, "rm", "-r", "--", path)
	case "moveto":
		s.posix("MoveTo()", nil, "mv", "-T", "--", path, s.path(arg))
	case "copyto":
		s.posix("CopyTo()", nil, "cp", "-T", "--", path, s.path(arg))
	}
	return unknown
}
