package powershell

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/overlay"
	"ccx/internal/shell"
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
	case m.name == "[]" && err == nil && len(of) > 1:
		if index < 0 {
			index += len(of)
		}
		return of[min(max(index, 0), len(of)):min(max(index+1, 0), len(of))]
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

func (s scope) member(it item, name argv.Word, args []value) value {
	text, first := string(it.text), args[0].text()
	switch {
	case it.entries != nil:
		return (*it.entries)[cmp.Or(first.Lower(), name)]
	case name.In("invoke invokereturnasis") && it.block != nil:
		return it.block.eval(s)
	case name == "tostring":
		return texts(it.text)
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
	case "path", "fullname", "providerpath", "pspath":
		return texts(path)
	case "parent", "directory", "directoryname":
		return places(parent(path))
	case "name":
		return texts(path.Base())
	case "extension":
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

// static plays the classes of .NET that scripts use for their files.
func (s scope) static(typ, name argv.Word, args []value, first argv.Word, second value) value {
	switch path := s.path(first); typ + name {
	case "[io.path]combine", "[io.path]join":
		return texts(joinPaths(args))
	case "[io.path]getfullpath":
		return texts(s.Disk.Resolve(s.launch.Dir, path))
	case "[io.path]getdirectoryname":
		return texts(parent(path))
	case "[io.path]gettemppath":
		return texts(s.temp() + "/")
	case "[io.path]gettempfilename":
		return texts(s.tempFile())
	case "[environment]setenvironmentvariable":
		s.set(named(environment+string(first)), second)
	case "[scriptblock]create":
		if body, err := parse(first); err == nil && s.Budget.Admit(first) {
			return scriptBlock{body}.eval(s)
		}
	default:
		if typ.In("[io.file] [io.directory] [io.streamwriter]") {
			// They go by the folder that the process started in, which Set-Location leaves alone.
			s = s.with(s.Fork())
			s.Dir = s.launch.Dir
			s.fileMethod(name, path, second, typ == "[io.directory]")
		}
	}
	return unknown
}

func (s scope) fileMethod(name, path argv.Word, second value, isDir bool) {
	const as = "System.IO"
	switch {
	case name.In("writealltext writealllines appendalltext appendalllines"):
		s.write(as, []argv.Word{path}, second.lines(), name.HasPrefix("append"))
	case name.In("writeallbytes create createtext appendtext openwrite new"):
		s.write(as, []argv.Word{path}, nil, false)
	case name == "createdirectory":
		s.posix(as, nil, "mkdir", "--", path)
	case name == "delete" && isDir:
		s.posix(as, nil, "rm", "-r", "--", path)
	case name == "delete":
		s.posix(as, nil, "rm", "--", path)
	case name.In("move replace"):
		s.posix(as, nil, "mv", "-T", "--", path, s.path(second.text()))
	case name == "copy":
		s.posix(as, nil, "cp", "-T", "--", path, s.path(second.text()))
	}
}

func (s scope) temp() argv.Word {
	return cmp.Or(s.getenv("TMPDIR"), s.getenv("TEMP"), argv.Word(os.TempDir()))
}

func (s scope) tempFile() argv.Word {
	return s.Exec(shell.Launch{Dir: s.Dir}, "mktemp", "-p", s.temp()).Stdout.Read().Replace("\n", "")
}
