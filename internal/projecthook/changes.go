package projecthook

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccx/internal/policy"
	"ccx/internal/store/approved"
	"ccx/internal/store/home"
	"ccx/internal/sys/text"
)

// Difference is how a declared hook differs from the approved one.
type Difference string

// The differences.
const (
	Added     Difference = "new"
	Changed   Difference = "changed"
	Removed   Difference = "removed"
	Reordered Difference = "reordered" // among the hooks that fix, which run in turn
)

// Change is one hook that is no longer as it was approved.
type Change struct {
	Name       policy.RuleID `json:"name"`
	Difference Difference    `json:"change"`
	// Text is what a person must read to approve it: all of a new hook, and otherwise a diff.
	Text string `json:"text"`
}

// Changes compares the hooks with those that were approved, whose scripts have copies in a home.
func (d Declared) Changes(before approved.Hooks, dir home.Dir) (changes []Change) {
	for _, hook := range d.Hooks {
		script, _ := d.Script(hook)
		switch old, known := before.Named(hook.Name); {
		case !known:
			changes = append(changes, Change{hook.Name, Added, text.Lines(describe(hook, script))})
		case !old.Equal(hook):
			oldScript, _ := ReadCopy(old, dir) // without it, the whole script is shown as new
			diff := text.Diff("approved", "now", describe(old, oldScript), describe(hook, script))
			changes = append(changes, Change{hook.Name, Changed, diff})
		case hook.Fix && !slices.Equal(fixersBefore(hook, before, d.Hooks), fixersBefore(hook, d.Hooks, before)):
			changes = append(changes, Change{Name: hook.Name, Difference: Reordered})
		}
	}
	for _, old := range before {
		if _, stays := d.Hooks.Named(old.Name); !stays {
			changes = append(changes, Change{Name: old.Name, Difference: Removed})
		}
	}
	return changes
}

// fixersBefore names the fixers that run before one in a list, and that another list has too.
func fixersBefore(hook approved.Hook, list, other approved.Hooks) []policy.RuleID {
	names := list.On(hook.On).Where(func(h approved.Hook) bool { return h.Fix && slices.Contains(other.Names(), h.Name) }).Names()
	return names[:max(0, slices.Index(names, hook.Name))]
}

// Summary names some changes in a few words.
func Summary(changes []Change) string {
	var parts []string
	for _, change := range changes {
		parts = append(parts, fmt.Sprintf("%s (%s)", change.Name, change.Difference))
	}
	return text.Some(parts, 5)
}

// describe has a line for each key. A further line of a value starts with a bar, so that it cannot pass for a key or a hook.
func describe(hook approved.Hook, script []byte) string {
	var b strings.Builder
	show := func(key string, values ...string) {
		for _, value := range values {
			if value != "" {
				fmt.Fprintf(&b, "%s: %s\n", key, strings.ReplaceAll(strings.TrimSuffix(value, "\n"), "\n", "\n| "))
			}
		}
	}
	show("on", string(hook.On))
	show("files", strings.Join(hook.Files, " "))
	show("match", hook.Match)
	show("run", hook.Run)
	if hook.Fix {
		show("fix", "true")
	}
	if hook.Timeout != 0 {
		show("timeout", strconv.Itoa(hook.Timeout))
	}
	show("say", hook.Say)
	show("refuses", hook.Refuses...)
	show("passes", hook.Passes...)
	if isBinary(script) {
		script = fmt.Appendf(nil, "(%s that are not text)", text.Size(int64(len(script))))
	}
	if hook.Script != "" {
		show("script", fmt.Sprintf("%s (SHA-256 %.12s)\n%s", hook.Script, hook.SHA256, script))
	}
	return b.String()
}
