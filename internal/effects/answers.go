package effects

import (
	"cmp"

	"ccx/internal/repo"
	"ccx/internal/shell"
)

// answer is what git would print for the questions by which scripts find their
// place. It starts no process, and is Unknown for anything else.
func answer(checkout repo.Checkout, words []shell.Word) shell.Word {
	var value string
	switch shell.Join(words) {
	case "rev-parse --show-toplevel":
		value = checkout.Root
	case "rev-parse --git-dir", "rev-parse --absolute-git-dir":
		value = checkout.GitDir
	case "rev-parse --git-common-dir", "rev-parse --path-format=absolute --git-common-dir":
		value = checkout.CommonDir
	case "branch --show-current", "rev-parse --abbrev-ref HEAD", "symbolic-ref --short HEAD":
		value = checkout.Branch()
	}
	return cmp.Or(shell.Word(value), shell.Unknown)
}
