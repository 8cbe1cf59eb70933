package shell

import (
	"cmp"
	"path/filepath"
	"strings"

	"ccx/internal/disk"
)

// folders is the disk, plus what earlier parts of the script would add to it.
type folders struct {
	made      map[string]bool // true where anything below may exist too
	mentioned strings.Builder // the arguments of programs whose effects are not known
	guessed   []string        // folders that only such a program can have made
	unsure    bool            // a program other than git has run, and may have written any file
}

func (f *folders) mention(args []Word) {
	if f.mentioned.Len() < maxScript {
		f.mentioned.WriteString(string(Join(args)) + " ")
	}
}

// mayDiffer reports whether an earlier part of the script may have made or removed a path.
func (f *folders) mayDiffer(path string) bool {
	return strings.Contains(f.mentioned.String(), filepath.Base(path)) || f.has(path) && !disk.Exists(path)
}

func (f *folders) add(dir string, filled bool) {
	if f.made == nil {
		f.made = map[string]bool{}
	}
	dir = disk.Resolve(dir)
	for _, missing := range disk.MissingDirs(dir) {
		f.made[missing] = f.made[missing] || filled && missing == dir
	}
	if filled {
		f.made[dir] = true
	}
}

func (f *folders) has(path string) bool {
	if _, made := f.made[path]; made || disk.IsDir(path) {
		return true
	}
	for ; filepath.Dir(path) != path; path = filepath.Dir(path) {
		if f.made[path] {
			return true
		}
	}
	return false
}

func (t *Tracer) changeDir(s *state, builtin Word, args Args) status {
	target, stack := args.Operand(0), s.dirStack
	switch {
	case builtin == "popd" || builtin == "pushd" && target == "":
		if len(stack) == 0 {
			return failed
		}
		target, stack = stack[len(stack)-1], stack[:len(stack)-1]
	case target == "-":
		target = s.oldDir
	case len(args.Operands) == 0:
		target = cmp.Or(environ{s, t}.value("HOME"), Unknown)
	}
	dir, ok := t.destination(s.dir, target, args.Has("P"))
	if !ok {
		return failed
	}
	if builtin == "pushd" {
		stack = append(stack, s.dir)
	}
	s.dir, s.oldDir, s.dirStack = dir, s.dir, stack
	if !dir.Known() {
		return maybe
	}
	return succeeded
}

// destination is where cd would arrive. Like bash, it takes ".." off the path
// as written, and goes by the disk only if that leads nowhere.
func (t *Tracer) destination(from, target Word, physical bool) (dir Word, ok bool) {
	resolved := target.From(from)
	if !resolved.Known() || !t.spend(5) {
		return Unknown, true
	}
	written := filepath.Clean(disk.Join(string(from), string(target)))
	switch {
	case !physical && t.IsDir(disk.Resolve(written)):
		return Word(written), true
	case t.IsDir(string(resolved)):
		return resolved, true
	}
	if !t.folders.mayDiffer(string(resolved)) {
		return "", false
	}
	// An earlier program was given this name, so it may well make the folder.
	t.folders.add(string(resolved), true)
	t.folders.guessed = append(t.folders.guessed, string(resolved))
	return resolved, true
}
