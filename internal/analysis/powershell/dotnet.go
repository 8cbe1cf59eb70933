package powershell

import (
	"cmp"
	"os"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/flow"
)

// static simulates the classes of .NET that scripts use for their files.
func (s scope) static(typ, name argv.Word, args methodArgs) value {
	first, second := args.at(0).text(), args.at(1)
	path := s.path(first)
	switch typ + name {
	case "[io.path]combine", "[io.path]join":
		return texts(joinPaths(args...))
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
		s.dotnet().write(systemIO, []argv.Word{s.path(second.text())}, nil, false)
	case "[environment]setenvironmentvariable":
		s.set(named(environment+string(first)), second)
	case "[scriptblock]create":
		if body := s.compile(first); body != nil {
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
	s = s.fork()
	s.Dir = s.dotnetDir
	return s
}

func newObject(c call) flow.Truth {
	typ := "[" + c.arg("typename").text().Lower().Replace("system.", "") + "]"
	if typ.Contains("list") {
		return flow.True // which starts empty
	}
	args := c.arg("argumentlist")
	return c.gives(c.static(typ, "new", methodArgs{args.at(0), args.at(1)}))
}

func (s scope) fileMethod(name, path argv.Word, second value, isDir bool) {
	switch name {
	case "writealltext", "writealllines", "appendalltext", "appendalllines":
		s.write(systemIO, []argv.Word{path}, second.lines(), name.HasPrefix("append"))
	case "writeallbytes", "create", "createtext", "appendtext", "openwrite", "open", "new":
		s.write(systemIO, []argv.Word{path}, nil, false)
	case "createdirectory":
		s.makeDir(systemIO, path)
	case "delete":
		s.remove(systemIO, path, isDir)
	case "move", "replace":
		s.posix(systemIO, nil, "mv", "-T", "--", path, s.path(second.text()))
	case "copy":
		s.posix(systemIO, nil, "cp", "-T", "--", path, s.path(second.text()))
	}
}

// systemIO is what a refusal calls .NET's methods.
const systemIO = "System.IO"

func (s scope) temp() argv.Word {
	return cmp.Or(s.getenv("TMPDIR"), s.getenv("TEMP"), argv.Word(os.TempDir()))
}

func (s scope) tempFile() argv.Word {
	return s.Exec(bash.Launch{Dir: s.Dir}, "mktemp", "-p", s.temp()).Stdout.Read().Replace("\n", "")
}
