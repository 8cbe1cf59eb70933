package worktree

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/child"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
)

// runHook runs the policy's setupHook or teardownHook, if it has one. key is the hook's name in the policy.
func (r Repo) runHook(key, hook string, c repo.Checkout, record setupRecord) error {
	if hook == "" {
		return nil
	}
	base := record.Base
	if base == "" {
		base = shortRef(append(r.TrunkRefs(), "")[0])
	}
	return r.runIn(c, key, r.hookCommand(hook, c.Root), "CCX_BASE_REF="+base, "CCX_WORKTREE_SLOT="+strconv.Itoa(record.Slot))
}

// hookCommand takes a hook for a script in the primary, else for one in the worktree, and else for a shell command.
func (r Repo) hookCommand(hook, dir string) text.Command {
	for _, root := range []string{r.Primary, dir} {
		if script := disk.Join(root, hook); root != "" && disk.Exists(script) {
			return child.Script(script, r.Host.Env)
		}
	}
	return text.Command{"sh", "-c", hook}
}

// runIn runs one of the policy's commands in a worktree. All its output goes to stderr, which leaves stdout for the result.
func (r Repo) runIn(c repo.Checkout, key string, command text.Command, variables ...string) error {
	env := git.WithShell(git.WithoutRepoEnv(r.Host.Env))
	program, found := env.Find(command[0])
	if !found {
		return fmt.Errorf("%s needs %s, which is not on PATH", key, command[0])
	}
	cmd := child.Command(context.Background(), program, command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.Root, r.Host.Stderr, r.Host.Stderr
	place := []string{"PWD=" + c.Root, "CCX_WORKTREE_PATH=" + c.Root, "CCX_WORKTREE_NAME=" + r.NameOf(c), "CCX_PRIMARY_ROOT=" + r.Primary}
	cmd.Env = slices.Concat(env, place, variables)
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s failed: %w", key, err)
	}
	return nil
}
