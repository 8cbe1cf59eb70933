//go:build !linux && !windows

package sessions

import "strings"

// ownDomain knows only that a record from Linux, as a container or WSL writes it, is not from here.
func ownDomain(domain string) (sameMachine, sameNamespace bool) {
	return true, !strings.HasPrefix(domain, "linux:")
}

func isToken(string) bool { return false }

func currentDomain() string { return "" }
