package install

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ccx/githooks"
	"ccx/internal/agent"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/manifests"
)

// ErrHookNotRun marks a skipped hook that git looks for in a folder where ccx does not write. Verify reports it too.
var ErrHookNotRun = errors.New("git will not run ccx's")

// govern plans a route from each of git's hooks to ccx: a shim in the slot, or else a section in the clone's config.
func (p *planner) govern(old manifests.Repository) manifests.Repository {
	site, err := githooks.Survey(old.Clone, p.host.Env, p.hasConfigHooks())
	if err != nil {
		p.skip(fmt.Errorf("wrote no git hook for %s: %w", old.Name(), err), "remove the cause, then run install again")
		return old
	}
	record := old
	record.HooksDir, record.Hooks = site.Dir, []manifests.File{}
	needed := p.Manifest.EnabledIn(old).GitHooks()
	record.ConfigHooks = p.configure(old.Clone, slices.DeleteFunc(slices.Clone(needed), func(hook git.Hook) bool {
		return !p.needsConfig(site, hook, old)
	}))
	for _, hook := range git.ClientHooks {
		wanted := hook.In(needed...) && !slices.Contains(record.ConfigHooks, hook)
		if wanted {
			record.Hooks = append(record.Hooks, p.wireSlot(site, hook, old)...)
		}
		for _, dir := range p.hookDirs(old, site.Dir) {
			if !wanted || dir != site.Dir {
				p.leave(old, githooks.Slot{Dir: dir, Hook: hook})
			}
		}
	}
	return record
}

// needsConfig keeps a route that already works. Otherwise it chooses git's config if the slot is taken, or git does not look there.
// A client that turns the hooks folder off leaves no choice.
func (p *planner) needsConfig(site githooks.Site, hook git.Hook, old manifests.Repository) bool {
	if !p.hasConfigHooks() {
		return false
	}
	if slices.ContainsFunc(p.Manifest.Clients(), agent.Client.StopsGitHooks) {
		return true
	}
	slot := githooks.Slot{Dir: site.Dir, Hook: hook}
	if origin, _ := p.occupant(slot.Live(), slot, old.Hooks); isOurs(origin) && site.Everywhere && !slices.Contains(old.ConfigHooks, hook) {
		return false
	}
	return site.Redirected || site.Dir == "" || disk.Exists(slot.Path()) || slices.Contains(old.ConfigHooks, hook)
}

// wireSlot plans the shim. If git looks in another folder, the shim goes in a free slot for later, and a script there needs a line.
func (p *planner) wireSlot(site githooks.Site, hook git.Hook, old manifests.Repository) (placed []manifests.File) {
	ids, looksHere := p.Manifest.EnabledIn(old).Lost(hook), site.Dir == site.Lookup.Dir
	if site.Dir != "" {
		if file, err := p.placeShim(githooks.Slot{Dir: site.Dir, Hook: hook}, old.Hooks, looksHere); err == nil {
			placed = append(placed, file)
		} else if looksHere {
			p.skip(fmt.Errorf("%w; not enforced there: %s", err, ids), "remove the cause and run install again, or --disable those rules")
		}
	}
	if !looksHere && !p.Manifest.EnabledIn(old).CanDoWithout(hook) {
		p.reachByLine(old, site.Lookup, hook)
	}
	return placed
}

func (p *planner) configHook(hook git.Hook) githooks.ConfigHook {
	return githooks.ConfigHook{Hook: hook, Binary: p.home.Binary()}
}

// configure plans for a clone's config to have ccx's sections for just some hooks, and returns those that it will have.
func (p *planner) configure(clone repo.Clone, wanted []git.Hook) (configured []git.Hook) {
	path := githooks.ConfigFile(clone)
	old, err := readContent(path)
	config := string(old.data)
	for _, hook := range git.ClientHooks {
		section, other := p.configHook(hook), ""
		if present, intact := section.In(config); present && !intact {
			other = section.Other(clone, p.host.Env)
		}
		switch {
		case other == "" && slices.Contains(wanted, hook):
			config = section.WithOnly(config, p.joining(section.Binaries(config)))
			configured = append(configured, hook)
		case other == "":
			listed := section.Binaries(config)
			if others := p.leaving(slices.Clone(listed)); len(others) == 0 || len(others) < len(listed) {
				config = section.WithOnly(config, others)
			}
		case slices.Contains(wanted, hook):
			p.warn("%s in %s starts the ccx of another home, %s", section.Name(), path, other)
		}
	}
	if err == nil && config == string(old.data) || p.plans(update, path) {
		return configured
	}
	if err = cmp.Or(err, disk.Writable(path)); err != nil {
		p.skip(fmt.Errorf("left the git hooks in %s as they are: %w", path, err),
			"make it readable and writable, then run the same command again")
		p.stuck = true
		return slices.DeleteFunc(slices.Clone(git.ClientHooks), func(hook git.Hook) bool {
			present, _ := p.configHook(hook).In(string(old.data))
			return !present && !slices.Contains(wanted, hook)
		})
	}
	p.write(gitConfig, path, old, []byte(config), cmp.Or(old.mode, 0o600))
	return configured
}

// hookDirs lists the folders that may have shims of a clone's. Whatever the record says, they lie in its git dir.
func (p *planner) hookDirs(record manifests.Repository, current string) []string {
	dirs := union([]string{record.HooksDir}, []string{current})
	for _, earlier := range p.pending.Previous.Repositories {
		if earlier.CommonDir == record.CommonDir {
			dirs = union(dirs, []string{earlier.HooksDir})
		}
	}
	_, isGitDir := repo.AtGitDir(record.CommonDir)
	return slices.DeleteFunc(dirs, func(dir string) bool {
		return dir == "" || !isGitDir || !disk.Contains(record.CommonDir, disk.Resolve(dir))
	})
}

// leave is removeShim, after which git-lfs gets back the pre-push hook that ccx was running for it.
func (p *planner) leave(record manifests.Repository, slot githooks.Slot) {
	if !p.removeShim(slot, record.Hooks) || slot.Hook != git.PrePush || !githooks.UsesLFS(record.CommonDir, p.host.Env) {
		return
	}
	switch lookup, err := githooks.Look(record.Clone, record.Name(), p.host.Env); {
	case err != nil || lookup.Dir != slot.Dir:
	case slot.Live() != slot.Path(): // git-lfs knows nothing of pre-commit's place
		p.write(lfsScript, slot.Live(), content{}, []byte("#!/bin/sh\ngit lfs pre-push \"$@\"\n"), shimMode(slot, content{}))
	default:
		p.Steps = append(p.Steps, Step{Op: handOver, Path: slot.Path(), kind: lfsHook, git: git.In(record.Name(), p.host.Env)})
	}
}
