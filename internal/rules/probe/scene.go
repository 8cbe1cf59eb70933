package probe

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

// Variable names a scene in a hook's environment.
const Variable = "CCX_PROBE"

// hookVariable names one of a project's approved hooks, and its clone, which the scene is to have in place of ccx's own rules.
const hookVariable = "CCX_PROBE_HOOK"

// ForHook is the entry of an environment that asks for that.
func ForHook(name policy.RuleID, commonDir string) string {
	return hookVariable + "=" + string(name) + " " + commonDir
}

// HookIn reads it back.
func HookIn(env host.Env) (name policy.RuleID, commonDir string) {
	word, commonDir, _ := strings.Cut(env.Get(hookVariable), " ")
	return policy.RuleID(word), commonDir
}

// Scene is the resolved path of a throwaway folder with the places in it. A hook reads
// nothing from there, so no scene can turn a rule off or make a hook fail.
type Scene string

// In returns the scene that an environment names, or "".
func In(env host.Env) Scene {
	if dir := env.Get(Variable); disk.IsAbs(dir) {
		return Scene(filepath.Clean(dir))
	}
	return ""
}

// Path is a place, or a file in it.
func (s Scene) Path(place Place, names ...string) string {
	return filepath.Join(string(s), string(place), filepath.Join(names...))
}

// HomeDirectory is that of the programs which the doctor runs in the scene.
func (s Scene) HomeDirectory() string { return s.Path("probe-home") }

// Clone is the scene's governed repository.
func (s Scene) Clone() repo.Clone {
	return repo.Clone{CommonDir: s.Path(Primary, ".git"), Primary: s.Path(Primary)}
}

// Over adds the scene's repository to those that are governed. It comes last, so a real record always counts first.
func (s Scene) Over(governed repo.Clones) repo.Clones {
	if s == "" {
		return governed
	}
	return append(slices.Clip(governed), s.Clone())
}

// Session is the id of the scene's own session, in the form of a UUID, which the client insists on.
func (s Scene) Session() string {
	sum := sha256.Sum256([]byte(s))
	return fmt.Sprintf("%x-%x-4%.3s-8%.3s-%x", sum[:4], sum[4:6], disk.Sum(sum[6:8]), disk.Sum(sum[8:10]), sum[10:16])
}

// Logs is where a hook keeps its records of a session: in the scene for a probe,
// and in the ccx home for any other, even if the variable has got into its environment.
// Most real clients choose their own ids, and are known by the scene's home directory.
func (s Scene) Logs(dir home.Dir, session string, env host.Env) home.Dir {
	if s != "" && (strings.HasPrefix(session, s.Session()) || env.UserHome() == s.HomeDirectory()) {
		return home.Dir(s)
	}
	return dir
}
