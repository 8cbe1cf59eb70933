package powershell

import (
	"cmp"
	"os"
	"slices"

	"ccx/internal/argv"
	"ccx/internal/flow"
	"ccx/internal/shell"
)

// static plays the classes of .NET that scripts use for their files.
func (s scope) static(typ, name argv.Word, args []value, first argv.Word, second value) value {
	switch path := s.path(first); typ + name {
	case "[io.path]combine", "[io.path]join":
		return texts(joinPaths(args))
	case "[io.path]getfullpath":
		return texts(s.Disk.Resolve(s.dotnetDir, path))
	case "[io.path]getdirectoryname":
		return texts(parent(path))
	case "[io.path]gettemppath":
		return texts(s.temp() + "/")
	case "[io.path]gettempfilename":
		return texts(s.tempFile())
	case "[guid]newguid", "[io.path]getrandomfilename", "[datetime]now", "[datetime]utcnow":
		return texts(argv.Some)
	case "[io.directory]setcurrentdirectory":
		s.dotnetDir = s.Disk.Resolve(s.dotnetDir, path)
	case "[io.compression.zipfile]createfromdirectory":
		s.dotnet().write("System.IO", []argv.Word{s.path(second.text())}, nil, false)
	case "[environment]setenvironmentvariable":
		s.set(named(environment+string(first)), second)
	case "[scriptblock]create":
		if body, err := parse(first); err == nil && s.Budget.Admit(first) {
			return scriptBlock{body}.eval(s)
		}
	default:
		// File.Open and FileStream take a mode, of which Open is the one for reading.
		reads := (name == "open" || typ == "[io.filestream]") && (second.text().Lower() == "open" || !second.text().Known())
		if typ.In("[io.file] [io.directory] [io.streamwriter] [io.filestream]") && !reads {
			s.dotnet().fileMethod(name, path, second, typ == "[io.directory]")
		}
	}
	return unknown
}

// dotnet is the scope in which .NET finds files.
func (s scope) dotnet() scope {
	s = s.with(s.Fork())
	s.Dir = s.dotnetDir
	return s
}

func newObject(c call) flow.Truth {
	args := slices.Concat(c.arg("argumentlist"), value{{}, {}})
	typ := "[" + c.arg("typename").text().Lower().Replace("system.", "") + "]"
	if typ.Contains("list") {
		return flow.True // which starts empty
	}
	return c.gives(c.static(typ, "new", nil, args[0].text, args[1:2]))
}

func (s scope) fileMethod(name, path argv.Word, second value, isDir bool) {
	const as = "System.IO"
	switch {
	case name.In("writealltext writealllines appendalltext appendalllines"):
		s.write(as, []argv.Word{path}, second.lines(), name.HasPrefix("append"))
	case name.In("writeallbytes create createtext appendtext openwrite open new"):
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
