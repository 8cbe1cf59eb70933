package effects

import (
	"testing"

	"ccx/internal/client"
	"ccx/internal/repo"
	"ccx/internal/testenv"
)

// FuzzCommand checks that no command makes the analyser panic, or report an effect in a checkout that is not watched.
func FuzzCommand(f *testing.F) {
	for _, seed := range []string{
		`for d in a ../*; do (cd "$d" && git -C . reset --ha) || exit; done`,
		`f() { local x=(a "$@"); eval "git ${x[0]:-$(pwd)}"; }; f b | xargs -I% env -C % sh -c 'git $1' - 2>&1`,
		"cat <<-EOF | bash -e\n\t[[ ! -d $((1+2)) ]] && pushd ~; popd; set -- -; shift\nEOF",
		`case $(mktemp -d) in *) git worktree add -b x y;; esac; trap 'git stash' EXIT; [ a = b ]; export -x A=1`,
	} {
		f.Add(seed)
	}
	s := testenv.New(f)
	f.Fuzz(func(t *testing.T, command string) {
		call := client.Call{Tool: client.Bash, Cwd: s.Root, Input: client.Input{Command: command}}
		if got := Of(call, s.Env, func(repo.Checkout) bool { return false }); len(got.Effects) > 0 {
			t.Errorf("%q: %+v", command, got)
		}
	})
}
