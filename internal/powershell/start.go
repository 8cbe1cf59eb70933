package powershell

import (
	"encoding/base64"
	endian "encoding/binary"
	"strings"
	"unicode/utf16"

	"ccx/internal/argv"
	"ccx/internal/shell"
)

// Start plays pwsh, powershell and cmd as programs.
func Start(t *shell.Tracer, cmd shell.Command) shell.Outcome {
	s, script := start(t, cmd.Launch(), cmd.Getenv), cmd.Stdin.Read
	if cmd.Program == "cmd" {
		s.script(fromCmd(cmd.Args))
		return shell.Outcome{}
	}
	for args := cmd.Args; len(args) > 0; args = args[1:] {
		option, operand := argv.Word(strings.TrimLeft(string(args[0].Lower()), "-")), argv.Args{Operands: args}.Operand(1)
		abbreviates := func(name argv.Word) bool { return option != "" && name.HasPrefix(option) }
		switch {
		case operand == "-":
		case abbreviates("file") && operand != "":
		case args[0].Lower().HasSuffix(".ps1"):
			call := command{name: argument{expression: literal(args[0])}}
			for _, arg := range args[1:] {
				call.args = append(call.args, argument{expression: literal(arg)})
			}
			call.run(s)
			return shell.Outcome{}
		case !args[0].HasPrefix("-"):
			s.script(argv.Join(args, " "))
			return shell.Outcome{}
		case abbreviates("command") || option == "cwa":
			s.script(argv.Join(args[1:], " "))
			return shell.Outcome{}
		case abbreviates("encodedcommand") || option == "ec":
			script, args = func() argv.Word { return decode(operand) }, args[min(1, len(args)-1):]
		case option == "wd" || len(option) > 1 && abbreviates("workingdirectory"):
			s.Dir, _ = shell.Destination(t.Disk, s.Dir, s.path(operand), false)
			args = args[min(1, len(args)-1):]
		case abbreviates("executionpolicy") || abbreviates("windowstyle") || abbreviates("outputformat") || option.In("ep of if inputformat"):
			args = args[min(1, len(args)-1):]
		}
	}
	s.script(script())
	return shell.Outcome{}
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
		switch word = word.Lower(); {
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
