package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccx/githooks"
	"ccx/internal/agent/clients"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/projecthook"
	"ccx/internal/rules/probe"
	"ccx/internal/store/approved"
	"ccx/internal/store/home"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

// fireProjectGitHooks has real git commit or push each example in a copy of the project, by each route that some checkout has.
// unbuilt says why there is no copy.
func (d *doctor) fireProjectGitHooks(s scene, unbuilt error, clone repo.Clone, hooks approved.Hooks, found results) {
	for _, event := range git.ClientHooks {
		if len(hooks.On(event)) == 0 {
			continue
		}
		for _, g := range d.routes(repo.Clones{clone}, event) {
			err := unbuilt
			if err == nil {
				err = d.copyRoutes(g.wiring, s)
			}
			for _, hook := range hooks.On(event) {
				outcome := result{status: report.Off, detail: "git does not start ccx for " + string(event)}
				if err != nil {
					outcome = unfired(err)
				} else if len(g.wiring.routes) > 0 {
					outcome = d.fireExamples(s, clone, hook)
				}
				found[hook.Name] = append(found[hook.Name], g.mark(outcome))
			}
			s.dropRoute(event)
		}
	}
}

// dropRoute undoes copyRoutes. It has nothing to report, since either kind of route may be absent.
func (s scene) dropRoute(hook git.Hook) {
	if s.Scene != "" {
		_ = os.Remove(s.Path(probe.Primary, ".git", "hooks", string(hook)))
		_, _ = s.git(probe.Primary, "config", "--remove-section", githooks.ConfigHook{Hook: hook}.Name())
	}
}

// fireExamples stops at the first that goes wrong.
func (d *doctor) fireExamples(s scene, clone repo.Clone, hook approved.Hook) result {
	file := projecthook.ExampleFile(hook, s.Path(probe.Primary))
	if file == "" {
		return unfired(hint.With(errors.New("ccx cannot make up a name that its patterns match"), `add a simple pattern to its "files"`))
	}
	// The hook's tools need the user's own environment, with their home directory. Git must not get the user's config.
	own := d.workspace.env.Without(clients.Caller(d.host.Env).Variables...)
	own = slices.DeleteFunc(own, func(pair string) bool { return strings.HasPrefix(pair, "GIT_") })
	env := slices.Concat(own, s.callerEnv(false), host.Env{"GIT_CONFIG_GLOBAL=" + s.gitConfig(), probe.ForHook(hook.Name, clone.CommonDir)})
	s.patience += hook.Limit()
	s.lendPrograms(clone, hook, d.home, own)
	outcome := passed
	for _, e := range examplesOf(hook) {
		branch := fmt.Sprint("example-", d.tick(string(hook.Name)))
		switch one := s.fireExample(hook, e, file, branch, env); one.status {
		case report.OK:
		case report.NotApplicable:
			outcome = one
		default:
			return one
		}
	}
	return outcome
}

// lendPrograms links the copy to those of a hook's programs that lie in the project but are not committed, such as .venv/bin/ruff.
func (s scene) lendPrograms(clone repo.Clone, hook approved.Hook, dir home.Dir, env host.Env) {
	script, _ := projecthook.ReadCopy(hook, dir) // verify has reported a damaged one
	for _, program := range projecthook.Missing(hook, script, s.Path(probe.Primary), env) {
		link := s.Path(probe.Primary, program)
		if strings.Contains(program, "/") && filepath.IsLocal(program) && disk.Resolve(link) == link {
			// Whatever fails here, the hook itself will say.
			_ = os.MkdirAll(filepath.Dir(link), 0o700)
			_ = os.Symlink(filepath.Join(clone.Name(), program), link)
		}
	}
}

// fireExample has the example be a file's content and, at the events that may check messages, the commit's message too.
func (s scene) fireExample(hook approved.Hook, e example, file, branch string, env host.Env) result {
	message, shown := "Example", fmt.Sprintf("%s in %s", e, file)
	if hook.On.GetsMessage() {
		shown = "the message " + e.String()
	}
	if hook.On.GetsMessage() || hook.On == git.PrePush {
		message = e.text
	}
	commit := text.Command{"commit", "--allow-empty", "--allow-empty-message", "-m", message}
	prepare, act := []text.Command{{"--literal-pathspecs", "add", "--force", file}}, commit
	switch hook.On {
	case git.PrePush:
		prepare, act = append(prepare, commit), text.Command{"push", "origin", branch}
	case git.PreMergeCommit:
		prepare = append(prepare, commit, text.Command{"checkout", "-b", branch + "-merged", base})
		act = text.Command{"merge", "--no-ff", "--no-edit", branch}
	}
	path := s.Path(probe.Primary, file)
	err := s.withoutHooks(text.Command{"checkout", "--force", "-b", branch, base})
	if err == nil {
		err = cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(e.text), 0o600), s.withoutHooks(prepare...))
	}
	if err != nil {
		return unfired(unbuilt(err))
	}
	given, _ := s.git(probe.Primary, "write-tree")
	ran, err := s.run(probe.Primary, env, append(text.Command{"git"}, act...))
	seen := observed{receipts: s.takeReceipts()}
	switch refused := seen.ruleThat(receipts.Denied) == hook.Name; {
	case err != nil:
		return unfired(fmt.Errorf("git was stopped: %w", err))
	case ran.Exit != 0 && !refused:
		return broken("it gave no answer about %s (%s)", shown, ran.Complaint())
	case ran.Exit != 0 && e.by == "":
		return broken("it refused its good example, %s (%s)", shown, ran.Complaint())
	case ran.Exit == 0 && e.by != "" && (!hook.Fix || s.isUnfixed(given, message)):
		return broken("it let its bad example through: %s", shown)
	case e.by == "" && hook.Fix && hook.On == git.PreCommit && !s.isUnfixed(given, message):
		return result{status: report.NotApplicable, detail: "warning: it works, but it also changed its good example, " + shown}
	}
	return passed
}

func (s scene) withoutHooks(commands ...text.Command) error {
	for _, args := range commands {
		if _, err := s.git(probe.Primary, slices.Concat(withoutOwnHooks(), args)...); err != nil {
			return err
		}
	}
	return nil
}

// isUnfixed reports whether HEAD has just the tree and the words that git was given.
func (s scene) isUnfixed(tree, message string) bool {
	made, _ := s.git(probe.Primary, "log", "-1", "--format=%T %B")
	return slices.Equal(strings.Fields(made), strings.Fields(tree+" "+message))
}
