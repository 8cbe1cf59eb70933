package client

import (
	"regexp"
	"slices"
	"strings"

	"ccx/internal/host"
)

var silencing = []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"}

func isOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}

// SilencingVariable returns the variable, if any, that makes the client skip the user's hooks.
func SilencingVariable(env host.Env) (string, bool) {
	for _, name := range silencing {
		if isOn(env.Get(name)) {
			return name, true
		}
	}
	return "", false
}

// IsPlainSwitch reports whether a variable only decides which hooks and tools
// the client has. Any other may hold a secret or name a server.
func IsPlainSwitch(name, value string) bool {
	return isOn(value) && (slices.Contains(silencing, name) ||
		regexp.MustCompile(`^(CLAUDE_CODE_)?DISABLE_|^CLAUDE_CODE_(EXPERIMENTAL_|USE_\w+_TOOL$)`).MatchString(name))
}
