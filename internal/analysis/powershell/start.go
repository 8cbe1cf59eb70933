package powershell

import (
	"encoding/base64"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/flow"
)

// Start simulates pwsh, powershell and cmd as programs.
func Start(sim *bash.Simulator, cmd bash.Command) bash.Outcome {
	s := start(sim, cmd.Launch(), cmd.Getenv)
	if cmd.Program == "cmd" {
		s.script(fromCmd(cmd.Args))
	} else {
		s.commandLine(cmd.Args, cmd.Stdin)
	}
	return bash.Outcome{}
}

// commandLine follows the script that pwsh's arguments give, or else the one on its input.
func (s scope) commandLine(args []argv.Word, script argv.Text) {
	for i := 0; i < len(args); i++ {
		option := argv.Word(strings.TrimLeft(string(args[i].Lower()), "-"))
		operand := argv.Args{Operands: args}.Operand(i + 1)
		abbreviates := func(name argv.Word) bool { return option != "" && name.HasPrefix(option) }
		switch {
		case operand == "-", abbreviates("file") && operand != "":
			continue // the script is on the input, or the next word names it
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
			s.Dir, _ = bash.Destination(s.Disk, s.Dir, s.path(operand), false)
			i++
		case abbreviates("executionpolicy"), abbreviates("windowstyle"), abbreviates("outputformat"), option.In("ep of if inputformat"):
			i++
		}
	}
	s.script(script.Read())
}

// decode reads the value of -EncodedCommand, which is UTF-16 in base64.
func decode(encoded argv.Word) argv.Word {
	data, err := base64.StdEncoding.DecodeString(string(encoded))
	if err != nil {
		return argv.Unknown
	}
	script, err := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(data)
	if err != nil {
		return argv.Unknown
	}
	return argv.Word(script)
}

// fromCmd rewrites what follows cmd /c. PowerShell has aliases for cmd's commands, so only their switches need changing.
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
func Run(sim *bash.Simulator, launch bash.Launch, script argv.Word) {
	start(sim, launch, func(name string) argv.Word { return argv.Word(sim.Env.Get(name)) }).script(script)
}

func start(sim *bash.Simulator, launch bash.Launch, getenv func(string) argv.Word) scope {
	p := &process{
		Simulator: sim, launch: launch, getenv: getenv, dotnetDir: launch.Dir,
		exported: map[variable]bool{}, shared: map[variable]bool{},
	}
	s := scope{process: p, State: &flow.State[value]{Dir: launch.Dir, OldDir: argv.Unknown}}
	if launch.Unsure {
		s.Conditions = 1
	}
	return s
}
