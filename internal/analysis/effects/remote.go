package effects

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
	"ccx/internal/git"
	"ccx/internal/git/repo"
)

// refspec maps refs of one repository to refs of another.
type refspec struct {
	source, target argv.Word
	forced         bool
}

func parseRefspec(word argv.Word) refspec {
	word, forced := word.CutPrefix("+")
	if colon := strings.LastIndex(string(word), ":"); colon >= 0 {
		return refspec{word[:colon], word[colon+1:], forced}
	}
	return refspec{word, word, forced}
}

func (s refspec) reversed() refspec { return refspec{s.target, s.source, s.forced} }

// maps returns the target for a ref, if the ref matches the source.
func (s refspec) maps(ref argv.Word) (target argv.Word, matches bool) {
	prefix, suffix, isPattern := s.source.Cut("*")
	if !isPattern {
		return s.target, ref == s.source
	}
	rest, hasPrefix := ref.CutPrefix(prefix)
	return s.target.Replace("*", rest.TrimSuffix(suffix)), hasPrefix && rest.HasSuffix(suffix)
}

// remote is what can be known, without the network, of the repository that a push goes to.
type remote struct {
	name     argv.Word // in the clone's config, or else its URL
	fetches  []refspec
	refs     git.Refs
	complete bool // refs was read from the repository itself, and not from the clone's copies
}

// tracking is the name of the clone's copy of one of the remote's refs, or "".
func (r remote) tracking(ref argv.Word) argv.Word {
	for _, spec := range r.fetches {
		if copied, matches := spec.maps(ref); matches {
			return copied
		}
	}
	return ""
}

// has reports whether the remote has a ref. That the clone has no copy only counts if a fetch would have made one.
func (r remote) has(ref argv.Word) flow.Truth {
	switch {
	case r.refs[string(ref)] != "":
		return flow.True
	case ref.Exact() && (r.complete || len(r.refs) > 0 && r.tracking(ref) != ""):
		return flow.False
	}
	return flow.Maybe
}

func (p pushCall) remoteNames() (names []argv.Word) {
	for _, entry := range p.config {
		if name, ok := entry.key.CutPrefix("remote."); ok && name.HasSuffix(".url") && !slices.Contains(names, name.TrimSuffix(".url")) {
			names = append(names, name.TrimSuffix(".url"))
		}
	}
	return names
}

// findRemote looks up a remote's name, or a URL. A repository on this machine is asked itself.
func (p pushCall) findRemote(repository argv.Word) remote {
	r, url := remote{name: repository, refs: git.Refs{}}, repository
	setting := func(key argv.Word) argv.Word { return p.config.get("remote." + r.name + "." + key) }
	if setting("url") != "" {
		url = cmp.Or(setting("pushurl"), setting("url"))
	} else if names := without(p.remoteNames(), func(name argv.Word) bool {
		return address(p.config.get("remote."+name+".url")) != address(repository)
	}); len(names) > 0 {
		r.name = names[0]
	}
	for _, word := range p.config.all("remote." + r.name + ".fetch") {
		r.fetches = append(r.fetches, parseRefspec(word))
	}
	if dir := p.localRepository(url); dir != "" {
		r.refs, r.complete = p.refsAt(dir), true
		return r
	}
	for copied, id := range p.refs {
		for _, spec := range r.fetches {
			if ref, matches := spec.reversed().maps(argv.Word(copied)); matches {
				r.refs[string(ref)] = id
			}
		}
	}
	return r
}

// address is what the different URLs of one repository have in common: its host and path.
func address(url argv.Word) string {
	const decoration = `^[a-z+]+://([^/@]*@)?|^[^/@]*@|(\.git)?/*$`
	return strings.Replace(regexp.MustCompile(decoration).ReplaceAllString(string(url.Lower()), ""), ":", "/", 1)
}

// localRepository returns the git dir that a URL names on this machine, or "".
func (p pushCall) localRepository(url argv.Word) string {
	path := p.disk.Resolve(argv.Word(cmp.Or(p.checkout.Root, p.checkout.GitDir)), url.TrimPrefix("file://"))
	for _, suffix := range []string{"/.git", "", ".git"} {
		if found, ok := repo.AtGitDir(string(path) + suffix); ok && path.Exact() {
			return found.CommonDir
		}
	}
	return ""
}

// refsAt lists the refs of a git dir, once.
func (a *analyser) refsAt(gitDir string) git.Refs {
	const cost = 1000
	if a.refLists[gitDir] == nil && a.sim.Budget.Spend(cost) {
		refs, err := git.In(gitDir, a.Env).Using("--git-dir=.").Refs()
		if err != nil {
			a.unchecked("git cannot list the refs that a push would change")
		}
		a.refLists[gitDir] = refs
	}
	return a.refLists[gitDir]
}
