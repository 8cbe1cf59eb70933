// Package approved is the record of the project hooks that a person has approved. Only these run, whatever the policy says now.
package approved

import (
	"bytes"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"ccx/internal/git"
	"ccx/internal/policy"
	"ccx/internal/store/home"
	"ccx/internal/sys/jsonfile"
)

// Hook is a declaration, with the digest of its script if it has one.
type Hook struct {
	Name policy.RuleID `json:"name"`
	policy.Hook
	SHA256 string `json:"sha256,omitempty"`
}

// Copy is the path of the script that runs. It keeps the name's ending, by which some programs know the language.
func (h Hook) Copy(dir home.Dir) string {
	return filepath.Join(dir.ProjectHooks(), fmt.Sprintf("%.16s-%s", h.SHA256, path.Base(filepath.ToSlash(h.Script))))
}

// Equal reports whether two hooks do the same, with the same examples.
func (h Hook) Equal(other Hook) bool {
	return bytes.Equal(jsonfile.Marshal(h, ""), jsonfile.Marshal(other, ""))
}

// Hooks is those of one clone, in the order of its policy.
type Hooks []Hook

// Where keeps the hooks that pass a test.
func (hooks Hooks) Where(keep func(Hook) bool) Hooks {
	return slices.DeleteFunc(slices.Clone(hooks), func(h Hook) bool { return !keep(h) })
}

// On keeps the hooks of one event.
func (hooks Hooks) On(event git.Hook) Hooks {
	return hooks.Where(func(h Hook) bool { return h.On == event })
}

// Named finds a hook.
func (hooks Hooks) Named(name policy.RuleID) (Hook, bool) {
	if i := slices.IndexFunc(hooks, func(h Hook) bool { return h.Name == name }); i >= 0 {
		return hooks[i], true
	}
	return Hook{}, false
}

// Names lists their names.
func (hooks Hooks) Names() (names []policy.RuleID) {
	for _, h := range hooks {
		names = append(names, h.Name)
	}
	return names
}
