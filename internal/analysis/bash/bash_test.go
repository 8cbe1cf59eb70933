package bash_test

import (
	"strings"
	"testing"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/e2e/testenv"
)

// started simulates a script, and describes each run of git and each redirection as "FOLDER: ARGUMENTS".
// A ? follows one that may not happen, and * stands for what is unknown.
func started(s testenv.Sandbox, script argv.Word) (runs string, err error) {
	var all []string
	sim := bash.NewSimulator(s.Env)
	sim.Models = func(program argv.Word) bash.Model {
		if !program.In("git tee") {
			return nil
		}
		return func(cmd bash.Command) bash.Outcome {
			run := s.Short((cmd.Dir + ": " + argv.Join(cmd.Args, ",")).Shown(), ".")
			if !cmd.Sure {
				run += "?"
			}
			all = append(all, run)
			return bash.Outcome{}
		}
	}
	sim.Exec(bash.Launch{Dir: argv.Word(s.Root)}, "bash", "-c", "--", script)
	return strings.Join(all, "; "), sim.Budget.Err()
}

func TestProgramsThatAScriptStarts(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	s.Sh(t, "mkdir a b; touch a/x.go a/y.go a/z.txt")
	defer s.Watch(t)()
	for script, want := range map[argv.Word]string{
		// Folders
		`cd a && git one; cd ../b; git two`:      "./a: one; ./b: two",
		`(cd a); cd b | cat; git one`:            ".: one",
		`cd none; git one`:                       ".: one",
		`set -e; cd none; git one`:               "",
		`mkdir new; pushd new; git 1; popd; git`: "./new: 1; .: ",
		`cd "$UNSET"; git one`:                   "*: one",

		// Branches and loops
		`if make; then cd a; fi; git one`:           "*: one",
		`make || git one`:                           ".: one?",
		`[ -d a ] && git one || git two`:            ".: one; .: two?",
		`[ -f a ] && git one`:                       "",
		`[[ ab =~ ^a.$ ]] && git one`:               ".: one",
		`case a in b) git b;; a) git a;; esac`:      ".: a",
		`for d in a b; do git $d; break; done`:      ".: a",
		`f() { local x=$1; git $x; }; f one; git 2`: ".: one; .: 2",

		// Words
		`x='1 2'; git $x "$x" '$x' ${y:-d}`:          ".: 1,2,1 2,$x,d",
		`git a/*.go {1,2}`:                           ".: a/x.go,a/y.go,1,2",
		`git "$(make)" log-$(date)`:                  ".: *,log-*",
		`IFS=,; x=,a; git $x "$x"`:                   ".: *,,a",
		`old=$IFS; IFS=,; IFS=$old; x='1 2'; git $x`: ".: 1,2",
		`f() { local IFS=,; }; f; x='1 2'; git $x`:   ".: 1,2",
		`make || IFS= read y; x='1 2'; git $x`:       ".: 1,2",
		`echo git one`:                               "",
		"cat <<'E'\n$(git one)\nE":                   "",
		`echo x >>a/log 2>/dev/null`:                 ".: -a,--,a/log",

		// Programs that run others
		`sudo -u me env -C a timeout 5 git one`:            "./a: one",
		`x=1; export y=2; sh -c 'git "$x" "$y" "$1"' - 3`:  ".: ,2,3",
		`echo 'git one' | sh`:                              ".: one",
		`find a -name '*.go' -exec git {} +`:               ".: a/x.go,a/y.go?",
		`printf '1\n\n2 3\n' | xargs -I{} git {}`:          ".: 1; .: 2 3",
		`printf '1\n\n' | while read x; do git "$x"; done`: ".: 1; .: ",
		`git "$(echo a | sort)" "$(echo {} | jq .)"`:       ".: *,*",
	} {
		if got, err := started(s, script); got != want || err != nil {
			t.Errorf("%s\ngot  %q (%v)\nwant %q", script, got, err, want)
		}
	}
}

func TestAScriptThatCannotBeFollowedSaysWhy(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	for script, want := range map[string]string{
		"echo 'unclosed":                    "syntax error",
		"f() { f; }; f":                     "nests more than",
		strings.Repeat("( ", 10_000):        "nested too deeply",
		strings.Repeat(" ", argv.MaxSize+1): "longer than",
	} {
		if _, err := started(s, argv.Word(script)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want an error with %q", script, err, want)
		}
	}
}
