package bash_test

import (
	"strings"
	"testing"

	"ccx/internal/analysis/argv"
	"ccx/internal/e2e/testenv"
)

func underZsh(s testenv.Sandbox, script string) (runs string, err error) {
	return started(s, argv.Word("zsh -c '"+strings.ReplaceAll(script, "'", `'\''`)+"'"))
}

func TestZshIsFollowedAsItRuns(t *testing.T) {
	t.Parallel()
	testenv.Needs(t, testenv.Program("zsh"))
	s := testenv.New(t)
	s.Sh(t, `mkdir -p a/b/c; touch a/x.go a/b/y.go a/b/c/z.go; rm bin/git
		printf '#!/bin/sh\nIFS=,; printf "%%s; " ".${PWD#$WORK}: $*"\n' >bin/git; chmod +x bin/git`)
	for _, script := range []string{
		`git a/**/z.go`, `x='1 2'; git $x "$x" ${=x}`, `x='a/*'; git $x`, `x=; git a $x "$x" b`, `git $(echo 1 2) "$(echo 1 2)"`,
		`v=(p q r); git $v[1] ${v[2]} "${v[3]}" $v "$v" "${v[@]}" ${#v}`, `v=('p q' r); for x in $v; do git $x; done`,
		`x='a b'; y=$x; git $y-1 ${z:-d}`, `echo a | read x; git $x`, `echo | cd a; git one`, `git "$(echo 'a\tb')"`,
		`chdir a; nocorrect git one`, `repeat 1 git one`, `() { git one; }`, `function f g { git $1; }; g one`, `noglob git one`,
		`r=HEAD; git $r:README "${r}:tools" $r:./x`, `f() { git $1 "$@" $#; }; f 'a b' c`, `git '(a)' \(b "<1-2>"`, `git {1,2} ~/x`,
		`x=a; [[ $x == a ]] && git one; case $x in a) git two;; esac`, `eval 'x="1 2"; git $x'; bash -c 'x="1 2"; git $x'`,
	} {
		want := strings.TrimSuffix(strings.ReplaceAll(s.Exec(s.Root, nil, "zsh", "-fc", script).Stdout, s.Root, "."), "; ")
		if got, err := underZsh(s, script); got != want || err != nil || want == "" {
			t.Errorf("%s\ngot  %q (%v)\nzsh: %q", script, got, err, want)
		}
	}
}

func TestZshsOwnRedirectionsWrite(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	for script, want := range map[string]string{
		`echo x >! f`: ".: --,f", `echo x >!f`: ".: --,f", `echo x >>! f`: ".: -a,--,f", `echo x &>! f`: ".: --,f", `echo x >>| f`: ".: -a,--,f",
		`echo x >f >g`: ".: --,f; .: --,g", `echo x 2>! f`: ".: --,f",
	} {
		if got, err := underZsh(s, script); got != want || err != nil {
			t.Errorf("%s: got %q (%v), want %q", script, got, err, want)
		}
	}
}

func TestTheRestOfZshIsUncheckedAndNeverGuessed(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	for _, script := range []string{
		`git *(.)`, `git (a|b)*`, `git f<1-9>`, `git ***/x`, `f=a/b; git $f:h`, `f=a/b; git ${f:t}`, `f=a; git "$f:r"`, `f=a; git ${(U)f}`,
		`f=abc; git $f[2]`, `v=(a b); git $v[1,2]`, `v=(a b); i=1; git $v[$i]`, `f='*'; git ${~f}`, `git ${${PWD}#/}`, `setopt shwordsplit`,
		`v=(a b); git ${v:#a}`, `foreach x (a b) git $x; end`, `echo x >{f,g}`,
	} {
		if got, err := underZsh(s, script); err == nil || got != "" && !strings.Contains(got, "*") {
			t.Errorf("%s: got %q (%v)", script, got, err)
		}
	}
}
