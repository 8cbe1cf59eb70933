package host

import (
	"runtime"
	"strings"

	"ccx/internal/sys/text"
)

// Most commands that ccx prints run in any shell. These are for the few things that each shell says in its own way.

// HasSh reports whether the user's shell is like sh. On Windows, Git Bash sets SHELL, and cmd and PowerShell do not.
// Elsewhere, PowerShell sets PSModulePath.
func (e Env) HasSh() bool {
	if runtime.GOOS == "windows" {
		return e.Get("SHELL") != ""
	}
	return e.Get("PSModulePath") == ""
}

// WithVariable is a command that runs another, which has no quotes in it, with NAME=value set for it alone.
func (e Env) WithVariable(pair, command string) string {
	switch {
	case e.HasSh():
		return pair + " " + command
	case runtime.GOOS == "windows":
		return `cmd /c "set ` + pair + "&& " + command + `"`
	}
	return "env " + pair + " " + command
}

// Unset tells the user how to take some variables out of the environment.
func (e Env) Unset(names ...string) text.Message {
	if e.HasSh() {
		return text.Run("", "unset "+strings.Join(names, " "))
	}
	return text.Prose("remove " + strings.Join(names, " and ") + " from the environment")
}
