//go:build !unix

package child

import "os/exec"

// killAsGroup has no process groups to use here, so cancelling ends the program alone.
func killAsGroup(*exec.Cmd) {}
