package projecthook

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"ccx/internal/git/ignore"
	"ccx/internal/store/approved"
	"ccx/internal/sys/disk"
)

// ExampleFile makes up the name of a file that a hook would be given in a checkout. It returns "" if it finds none.
func ExampleFile(hook approved.Hook, root string) string {
	const name = "example.txt"
	if hook.Files == nil {
		return name
	}
	wildcards := strings.NewReplacer("**/", "", "**", name, "*", "example", "?", "x", `\`, "")
	class := regexp.MustCompile(`\[[!^][^]]*\]|\[([^]])[^]]*\]`)
	for _, pattern := range hook.Files {
		file := wildcards.Replace(class.ReplaceAllStringFunc(strings.TrimSpace(pattern), func(set string) string {
			return cmp.Or(class.FindStringSubmatch(set)[1], "_")
		}))
		if file = strings.TrimPrefix(file, "/"); strings.HasSuffix(file, "/") || disk.IsDir(filepath.Join(root, file)) {
			file = path.Join(file, name)
		}
		// The project may have a link that leads out of the checkout.
		isInside := filepath.IsLocal(file) && disk.Resolve(filepath.Join(root, file)) == filepath.Join(root, file)
		if !strings.HasPrefix(pattern, "!") && isInside && ignore.Parse("", hook.Files).MatchLast(file) {
			return file
		}
	}
	return ""
}

// BlindSpot says what the doctor cannot prove about a hook, in words that a list of such hooks can follow. It is "" if there is nothing.
func BlindSpot(hook approved.Hook) string {
	switch {
	case !hook.CanHaveExamples():
		return "hooks at events that the doctor cannot try"
	case len(hook.Refuses)+len(hook.Passes) == 0:
		return "hooks with no examples to try"
	case len(hook.Refuses) == 0:
		return "hooks with no example that they must refuse"
	case len(hook.Passes) == 0:
		return "hooks with no example that they must pass"
	}
	return ""
}
