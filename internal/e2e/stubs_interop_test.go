//go:build interop

package e2e

import (
	"testing"
)

// Each case changes the way from git to ccx. What a real push then does must agree with verify and the doctor.
func TestVerifyFollowsAnotherManagersStub(t *testing.T) {
	t.Parallel()
	const live, dead, unproven = 0, 1, 2
	const helpers = `init() { mkdir -p ~/.config/husky; printf '%s\n' "$@" >~/.config/husky/init.sh; }
		setenv() { sed -i "1s|{|{\"env\": {\"$1\": \"$2\"},|" $S; echo "export $1=$2" >../session; }
		`
	for name, c := range map[string]struct {
		manager, change string
		want            int
	}{
		"as installed":                 {"husky", ":", live},
		"HUSKY=0 for sessions":         {"husky", "setenv HUSKY 0", dead},
		"another variable":             {"husky", "setenv COLOUR blue", live},
		"another config folder":        {"husky", "init 'exit 0'; mv ~/.config ~/other; setenv XDG_CONFIG_HOME $HOME/other", dead},
		"off in the init file":         {"husky", `init 'true; HUSKY="0"'`, dead},
		"off in a file that it loads":  {"husky", `echo 'export HUSKY=0' >~/more; init '. ~/more'`, dead},
		"off for agents":               {"husky", `init 'if [ -n "$CLAUDECODE" ]; then exit 0; fi'`, dead},
		"off only in CI":               {"husky", `init '[ -n "$CI" ] && export HUSKY=0'`, live},
		"a version manager":            {"husky", `echo 'f() { exit 1; }' >~/nvm.sh; init '[ -s ~/nvm.sh ] && \. ~/nvm.sh' 'eval "$(uname -s | grep x= || :)"'`, live},
		"an exit that depends on more": {"husky", `init 'grep -q Dev ~/.gitconfig && exit 0'`, unproven},
		"the stub exits":               {"husky", `sed -i '1a exit 0' .husky/_/pre-push`, dead},
		"the stub is empty":            {"husky", `: >.husky/_/pre-push`, dead},
		"its runner ignores failures":  {"husky", `sed -i 's/^exit $c/exit 0/' .husky/_/h`, dead},
		"its runner drops the input":   {"husky", `sed -i 's|^sh -e .*|& </dev/null|' .husky/_/h`, dead},
		"pre-commit as installed":      {"pre-commit", ":", live},
		"pre-commit's stub exits":      {"pre-commit", `sed -i '1a exit 0' $HOOKS/pre-push`, dead},
		"it names another hook":        {"pre-commit", `sed -i 's/--hook-dir "$HERE"/--hook-dir \/tmp/' $HOOKS/pre-push`, unproven},
		"it ignores failures":          {"pre-commit", `sed -i 's/exec \(.*\)/\1 || true/' $HOOKS/pre-push`, dead},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := managed(t, false)
			s.Sh(t, managersPrelude+managers[c.manager]+`; ccx install --add-lines || :; track || :; ccx verify; : >../session
				git -C ../wt commit -q --allow-empty -m more
				`+helpers+c.change)
			if r := s.Try("ccx verify"); r.Exit != c.want {
				t.Errorf("verify: want exit %d, got %s", c.want, r)
			}
			if c.want != live && s.Try("ccx doctor --skip-attacks").Exit == 0 {
				t.Error("the doctor is green")
			}
			if r := s.Agent().Try(". ./session; git -C proj push origin task:main"); (r.Exit != 0) != (c.want == live) {
				t.Errorf("a push to main: %s", r)
			}
		})
	}
}
