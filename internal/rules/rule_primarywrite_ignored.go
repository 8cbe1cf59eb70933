package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/effects"
	"ccx/internal/sys/disk"
)

// isIgnored reports whether git ignores the path. It asks about all the call's files in the checkout at once.
func (a Action) isIgnored() bool {
	ignored := a.ignored.get(a.Checkout.Root, func() map[string]bool {
		var paths []string
		for _, e := range a.Effects {
			if e.Checkout == a.Checkout && !e.Tree && !e.Missing && (e.Kind == effects.Write || e.Takes()) {
				paths = append(paths, e.Path)
			}
		}
		out, _, err := a.git().WithPaths(paths).Query("check-ignore", "--stdin", "-z")
		if err != nil {
			return nil
		}
		set := map[string]bool{}
		for path := range strings.SplitSeq(out, "\x00") {
			set[path] = true
		}
		return set
	})
	if ignored != nil {
		return ignored[a.Path]
	}
	// One path that git will not speak of spoils the answer for all.
	_, is, err := a.git().Query("check-ignore", "--quiet", "--", a.Path)
	a.unsure(err)
	return is || err != nil
}

// unignoredFiles lists the files at or below the path that git does not ignore, relative to the checkout.
// It asks about the first few folders one by one. For more, it lists the whole checkout once.
func (a Action) unignoredFiles() []string {
	const few = 3
	rel, _ := disk.Within(a.Checkout.Root, a.Path)
	if len(a.unignored) < few || rel == "." || !argv.Word(rel).Known() {
		return a.unignoredAt(a.Path)
	}
	all, prefix := a.unignoredAt(a.Checkout.Root), filepath.ToSlash(rel)
	from, _ := slices.BinarySearch(all, prefix+"/")
	to, _ := slices.BinarySearch(all, prefix+"0") // the character after the slash
	return all[from:to]
}

func (a Action) unignoredAt(path string) []string {
	return a.unignored.get(path, func() []string {
		asPattern := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, string(argv.Unknown), "*")
		pathspec := asPattern.Replace(filepath.ToSlash(path))
		files, err := a.git().Paths("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", pathspec, pathspec+"/*")
		a.unsure(err)
		slices.Sort(files)
		// A name that ends in a slash is a checkout of its own.
		return slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "/") })
	})
}
