package effects

import (
	"cmp"

	"ccx/internal/analysis/argv"
	"ccx/internal/git"
)

const pushOptions argv.Spec = "dry-run|n no-verify push-option|o= repo= receive-pack|exec= recurse-submodules= " +
	"all|branches mirror tags delete|d prune force|f force-with-lease?"

// pushCall is a git push, with what decides where it goes.
type pushCall struct {
	gitCall
	config config
	refs   git.Refs
	branch argv.Word // that is checked out
	remote remote
}

func push(c gitCall) {
	directPush(c)
	c.pushes(c.Operand(0), c.After(1))
}

// subtreePush is for git subtree push, which sends commits that it has just made.
func subtreePush(c gitCall) {
	directPush(c)
	if c.Operand(0) == "push" && len(c.Operands) == 3 {
		target := c.Operand(2)
		if _, after, found := target.Cut(":"); found {
			target = after
		}
		c.pushes(c.Operand(1), []argv.Word{argv.Some + ":" + target})
	}
}

// pushes reports a push with its destinations. Only in a governed clone are they worth asking git about.
func (c gitCall) pushes(repository argv.Word, refspecs []argv.Word) {
	e := c.effect(Push)
	if c.located && c.governed() {
		refs := c.refsAt(c.checkout.CommonDir)
		p := pushCall{gitCall: c, config: c.remoteConfig(refs), refs: refs, branch: c.head(refs)}
		p.remote = p.findRemote(cmp.Or(repository, c.Value("repo"), p.defaultRemote()))
		e.Remote, e.Destinations = p.remote.name, p.destinations(refspecs)
		e.RefsMoved = c.refsMoved()
	}
	c.emit(e)
}

func (p pushCall) ofBranch(key argv.Word) argv.Word {
	return p.config.get("branch." + p.branch + "." + key)
}

func (p pushCall) defaultRemote() argv.Word {
	return cmp.Or(p.ofBranch("pushRemote"), p.config.get("remote.pushDefault"), p.fetchRemote())
}

func (p pushCall) fetchRemote() argv.Word {
	if names := p.remoteNames(); len(names) == 1 {
		return cmp.Or(p.ofBranch("remote"), names[0])
	}
	return cmp.Or(p.ofBranch("remote"), "origin")
}

func (p pushCall) mirrors() bool {
	return p.Has("mirror") || isTrue(p.config.get("remote."+p.remote.name+".mirror"))
}

func (p pushCall) configuredRefspecs() []argv.Word {
	return p.config.all("remote." + p.remote.name + ".push")
}

func (p pushCall) followsUpstream() bool { return p.config.get("push.default").In("upstream tracking") }

// refspecs spells out all that the command pushes.
func (p pushCall) refspecs(given []argv.Word) (all []argv.Word) {
	for i := 0; i < len(given); i++ {
		word := given[i]
		if word == "tag" && i+1 < len(given) {
			i++
			word = tagPrefix + given[i]
		}
		if p.Has("delete") {
			word = ":" + word
		}
		all = append(all, p.withDestination(word))
	}
	if p.Has("tags") {
		all = append(all, tagPrefix+"*")
	}
	switch {
	case p.mirrors():
		return []argv.Word{"+refs/*"}
	case p.Has("all"):
		return append(all, branchPrefix+"*")
	case len(all) > 0:
		return all
	case len(p.configuredRefspecs()) > 0:
		return p.configuredRefspecs()
	}
	return p.defaultRefspecs()
}

// withDestination completes a refspec that is only the name of a ref, where the config sends that elsewhere.
func (p pushCall) withDestination(word argv.Word) argv.Word {
	spec := parseRefspec(word)
	ref := p.localRef(spec.source)
	if word.Contains(":") || word.HasPrefix("^") || ref == "" {
		return word
	}
	for _, configured := range p.configuredRefspecs() {
		if target, matches := parseRefspec(configured).maps(ref); matches && configured.Contains(":") {
			if configured.HasPrefix("+") && !spec.forced {
				word = "+" + word
			}
			return word + ":" + target
		}
	}
	if upstream := p.config.get("branch." + ref.TrimPrefix(branchPrefix) + ".merge"); upstream != "" && p.followsUpstream() {
		return word + ":" + upstream
	}
	return word
}

// defaultRefspecs follows push.default. There are none where git would refuse to guess.
func (p pushCall) defaultRefspecs() []argv.Word {
	mode, own, upstream := p.config.get("push.default"), branchPrefix+p.branch, p.ofBranch("merge")
	elsewhere := p.remote.name != p.fetchRemote()
	switch {
	case mode == "matching":
		return []argv.Word{":"}
	case mode == "nothing" || p.branch == "":
		return nil
	case mode == "current" || upstream == "" || elsewhere && !p.followsUpstream():
		return []argv.Word{own}
	case p.followsUpstream() && !elsewhere:
		return []argv.Word{own + ":" + upstream}
	case upstream == own && !elsewhere:
		return []argv.Word{own}
	}
	return nil
}

// localRef is the full name of the branch or tag that a word names, or "".
func (p pushCall) localRef(name argv.Word) argv.Word {
	for _, prefix := range []argv.Word{"", "refs/", tagPrefix, branchPrefix} {
		if p.refs[string(prefix+name)] != "" {
			return prefix + name
		}
	}
	return ""
}
