// Command standin does the work of two small programs of Git for Windows under Wine. It goes by the name of its file.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	self, _ := os.Executable()
	command := os.Args[1:]
	if filepath.Base(self) == "git.exe" {
		command = git(filepath.Dir(filepath.Dir(self)), command)
	} else {
		command = env(command)
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(127)
	}
	os.Exit(cmd.ProcessState.ExitCode())
}

// git is cmd\git.exe, the one program that is on a user's PATH. It starts the real git with sh on its PATH.
func git(root string, args []string) []string {
	_ = os.Setenv("PATH", root+`\mingw64\bin;`+root+`\usr\bin;`+os.Getenv("PATH"))
	return append([]string{root + `\mingw64\bin\git.exe`}, args...)
}

// env is usr\bin\env.exe, which git starts for a script whose first line is #!/usr/bin/env sh.
func env(command []string) []string {
	for len(command) > 1 && strings.Contains(command[0], "=") {
		name, value, _ := strings.Cut(command[0], "=")
		_ = os.Setenv(name, value)
		command = command[1:]
	}
	if len(command) > 0 {
		if _, err := exec.LookPath(command[0]); err == nil {
			return command
		}
	}
	return append([]string{"sh"}, command...) // a script, which Windows cannot start
}
