package powershell

import (
	"encoding/base64"
	endian "encoding/binary"
	"strings"
	"unicode/utf16"

	"ccx/internal/argv"
	"ccx/internal/flow"
	"ccx/internal/shell"
)

// Start plays pwsh, powershell and cmd as programs.
func Start(t *shell.Tracer, cmd shell.Command) shell.Outcome {
	s := start(t, cmd.Launch(), cmd.Getenv)
	if cmd.Program == "cmd" {
		s.script(fromCmd(cmd.Args))
	} else {
		s.commandLine(cmd.Args, cmd.Stdin)
	}
	return shell.Outcome{}
}

// commandLine follows the script that pwsh's arguments give, or else the one on its input.
func (s scope) commandLine(args []argv.Word, script argv.Text) {
	for i := 0; i < len(args); i++ {
		option := argv.Word(strings.TrimLeft(string(args[i].Lower()), "-"))
		operand := argv.Args{Operands: args}.Operand(i + 1)
		abbreviates := func(name argv.Word) bool { return option != "" && name.HasPrefix(option) }
		switch {
		case operand == "-":
		case abbreviates("file") && operand != "":
		case args[i].Lower().HasSuffix(".ps1"):
			command{name: argument{expression: literal(args[i])}, args: literals(args[i+1:])}.run(s)
			return
		case !args[i].HasPrefix("-"):
			s.script(argv.Join(args[i:], " "))
			return
		case abbreviates("command") || option == "cwa":
			s.script(argv.Join(args[i+1:], " "))
			return
		case abbreviates("encodedcommand") || option == "ec":
			script = argv.Fixed(decode(operand))
			i++
		case option == "wd" || len(option) > 1 && abbreviates("workingdirectory"):
			s.Dir, _ = shell.Destination(s.Disk, s.Dir, s.path(operand), false)
			i++
		case abbreviates("executionpolicy"), abbreviates("windowstyle"), abbreviates("outputformat"), option.In("ep of if inputformat"):
			i++
		}
	}
	s.script(script.Read())
}

func decode(encoded argv.Word) argv.Word {
	data, err := base64.StdEncoding.DecodeString(string(encoded))
	if err != nil {
		return argv.Unknown
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = endian.LittleEndian.Uint16(data[2*i:])
	}
	return argv.Word(utf16.Decode(units))
}

// fromCmd respells what follows cmd /c. PowerShell has aliases for cmd's own commands, which leaves their switches.
func fromCmd(args []argv.Word) argv.Word {
	for len(args) > 0 && args[0].HasPrefix("/") && len(args[0]) <= len("//c") {
		args = args[1:]
	}
	words := argv.Join(args, " ").Replace(">", " >").Replace("> >", ">>").Replace(" 2 >", " 2>").Split(" ")
	for i, word := range words {
		word = word.Lower()
		switch {
		case word == "&":
			words[i] = ";"
		case word == "/s":
			words[i] = "-Recurse"
		case word.In("/d /f /q /y call"):
			words[i] = ""
		}
	}
	return argv.Join(words, " ")
}

// Run follows a script.
func Run(t *shell.Tracer, launch shell.Launch, script argv.Word) {
	start(t, launch, func(name string) argv.Word { return argv.Word(t.Env.Get(name)) }).script(script)
}

func start(t *shell.Tracer, launch shell.Launch, getenv func(string) argv.Word) scope {
	p := &process{
		Tracer: t, launch: launch, getenv: getenv, dotnetDir: launch.Dir,
		exported: map[variable]bool{}, shared: map[variable]bool{},
	}
	s := scope{process: p, State: &flow.State[value]{Dir: launch.Dir, OldDir: argv.Unknown}}
	if launch.Unsure {
		s.Doubts = 1
	}
	return s
}
