package holding

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

func (a Area) value(ref Path) string {
	id, _, _ := a.shared().Query("rev-parse", "--quiet", "--verify", string(ref))
	return id
}

// SetRef records a change to a ref, and then makes it, provided that the ref still has its value from before.
func (e *Entry) SetRef(ref Ref) error {
	if err := e.area.guardAgainstMirrors(); err != nil {
		return err
	}
	e.Refs = append(slices.DeleteFunc(e.Refs, func(r Ref) bool { return r.Name == ref.Name }), ref)
	if err := e.Save(); err != nil {
		return err
	}
	return e.area.moveRef(ref.Name, ref.Before, ref.After, "ccx "+string(e.Kind))
}

// DeleteBranch deletes a branch that is at a commit. The entry keeps its config, and the commits in its reflog.
func (e *Entry) DeleteBranch(branch, commit string) error {
	g := e.area.shared()
	ref := Ref{Name: Path("refs/heads/" + branch), Before: commit}
	earlier, _ := g.Output("rev-list", "--walk-reflogs", string(ref.Name), "--") // it may have no reflog
	if err := e.pin(append(strings.Fields(earlier), commit)); err != nil {
		return err
	}
	settings, _ := g.Paths("config", "--local", "-z", "--get-regexp", `^branch\.`+regexp.QuoteMeta(branch)+`\.[^.]*$`) // or no config
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "\n")
		ref.Config = append(ref.Config, [2]Path{Path(key), Path(value)})
	}
	if err := e.SetRef(ref); err != nil || len(settings) == 0 {
		return err
	}
	_ = g.Run("config", "--local", "--remove-section", "branch."+branch) // git branch goes on without it too
	return nil
}

func (a Area) moveRef(name Path, from, to, why string) error {
	if to == "" {
		return a.shared().Run("update-ref", "--no-deref", "-d", string(name), from)
	}
	return a.shared().Run("update-ref", "-m", why, string(name), to, from)
}

func (e *Entry) head() Head { return Head{e.git().Branch(), e.git().Commit("HEAD")} }

// Arrived reports whether HEAD and the refs are where the change was to take them.
func (e *Entry) Arrived() bool {
	return !slices.ContainsFunc(e.Refs, func(ref Ref) bool { return e.area.value(ref.Name) != ref.After }) &&
		(e.GitDir == "" || e.head() == e.After)
}

// moved lists what is neither as it was before the change nor as the change left it. A deleted ref can be made again.
// Where HEAD did not move, the files can go back whatever has been committed since.
func (e *Entry) moved() (names []string) {
	if e.Before == e.After {
		return nil
	}
	for _, ref := range e.Refs {
		if now := e.area.value(ref.Name); now != "" && now != ref.Before && now != ref.After {
			names = append(names, strings.TrimPrefix(string(ref.Name), "refs/heads/"))
		}
	}
	if e.GitDir != "" && len(names) == 0 {
		if now := e.head(); now != e.Before && now != e.After {
			names = append(names, "HEAD")
		}
	}
	return names
}

// putBackRefs leaves alone a ref that has moved since.
func (e *Entry) putBackRefs() error {
	for _, ref := range e.Refs {
		now := e.area.value(ref.Name)
		if now != ref.Before && (now == ref.After || now == "" && e.Before != e.After) {
			if err := e.area.moveRef(ref.Name, now, ref.Before, "ccx undo"); err != nil {
				return err
			}
		}
		if now == "" || now == ref.Before {
			e.putBackConfig(ref)
		}
	}
	return nil
}

func (e *Entry) putBackConfig(ref Ref) {
	for _, setting := range ref.Config {
		key, value := string(setting[0]), string(setting[1])
		// A branch without its upstream is no reason to stop.
		_ = e.area.shared().Run("config", "--local", "--fixed-value", "--replace-all", key, value, value)
	}
}

func (e *Entry) putBackHead() error {
	if e.GitDir == "" || e.Before == e.After {
		return nil
	}
	now := e.head()
	if now == e.Before {
		return nil
	}
	// These are git's words for a switch, which "git switch -" looks for.
	why := fmt.Sprintf("checkout: moving from %s to %s", cmp.Or(now.Branch, now.Commit), cmp.Or(e.Before.Branch, e.Before.Commit))
	if e.Before.Branch == "" {
		return e.git().Run("update-ref", "--no-deref", "-m", why, "HEAD", e.Before.Commit)
	}
	return e.git().Run("symbolic-ref", "-m", why, "HEAD", "refs/heads/"+e.Before.Branch)
}
