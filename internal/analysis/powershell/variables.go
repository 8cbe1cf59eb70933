package powershell

import (
	"runtime"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// variable is a name as a scope keeps it: in lower case, after its drive if it has one.
type variable string

// The drives of variables, and the scope that all others see.
const (
	environment = "env:"
	aliases     = "alias:"
	functions   = "function:"
	outermost   = "global:"
)

// systemVariables names the variable that is true on each system.
var systemVariables = map[string]variable{"windows": "iswindows", "linux": "islinux", "darwin": "ismacos"}

func named(name string) variable {
	lower := strings.ToLower(name)
	switch drive, rest, _ := strings.Cut(lower, ":"); {
	case drive+":" == environment && runtime.GOOS == "windows":
		return variable(environment + strings.ToUpper(rest))
	case drive+":" == environment:
		_, rest, _ = strings.Cut(name, ":")
		return variable(environment + strings.TrimLeft(rest, `\/`))
	case rest != "" && argv.Word(drive).In("global script"):
		return variable(outermost + rest)
	case rest != "" && argv.Word(drive).In("local private using"):
		return variable(rest)
	}
	return variable(lower)
}

// get returns a variable. One that the script has not set may come from anywhere.
func (s scope) get(name variable) value {
	name = variable(strings.TrimPrefix(string(name), outermost))
	if v, ok := s.Get(string(name)); ok {
		return v
	}
	switch name {
	case "null":
		return nil
	case "true", "false":
		return truthValue(flow.Is(name == "true"))
	case "iswindows", "islinux", "ismacos":
		return truthValue(flow.Is(name == systemVariables[runtime.GOOS]))
	case "pid":
		return texts(argv.Some)
	case "pwd":
		return places(s.Dir)
	case "home":
		name = environment + "HOME"
		if runtime.GOOS == "windows" {
			name = environment + "USERPROFILE"
		}
	}
	if key, ok := strings.CutPrefix(string(name), environment); ok && s.getenv(key) != "" {
		return texts(s.getenv(key))
	}
	return unknown
}

func (s scope) set(name variable, v value) {
	if strings.HasPrefix(string(name), environment) {
		s.exported[name] = true
	}
	if plain, ok := strings.CutPrefix(string(name), outermost); ok {
		name = variable(plain)
		s.shared[name] = true
	}
	if name != "null" {
		s.Set(string(name), v)
	}
}

// isEnvironment reports whether a path is on the drive that holds the environment.
func isEnvironment(path argv.Word) bool { return path.Lower().HasPrefix(environment) }
