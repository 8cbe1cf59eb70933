//go:build !unix

package child

import "os/exec"

// Detach has no process groups to use here, so cancelling ends the program alone.
func Detach(*exec.Cmd) {}
