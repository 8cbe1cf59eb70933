package shims

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"ccx/internal/agent/clients"
	"ccx/internal/git"
	"ccx/internal/store/marks"
	"ccx/internal/sys/text"
)

// The parts of sh that the shim and the command in git's config share. Each is one line, of builtins only.
const (
	// orElse goes on to the next copy of ccx, unless this user can run this one. A host and a container may share a clone, or two users.
	orElse = `; [ -f "$ccx" ] && [ -x "$ccx" ] || ccx=`

	// run ends the script, unless ccx gives no answer: sh would take an empty file for a script that succeeds.
	run = `status=126; if [ -s "$ccx" ]; then "$ccx" hook @HOOK@ "$@"; status=$?; fi; ` +
		`if [ $status != 2 ] && [ $status -lt 126 ]; then exit $status; fi`
	// refuse follows that in the hooks that can refuse, and that --no-verify skips.
	refuse = `; printf '%s\n' "ccx: refused, because $ccx is damaged or has crashed, so the @HOOK@ checks could not run." ` +
		`'Run ccx install from a fresh copy of ccx to repair it. Until then, a person can add --no-verify.' >&2; exit 1`

	checked     = `"${GIT_DIR:-.git}/` + marks.CheckedName + `"`
	rebasing    = `[ -d "${GIT_DIR:-.git}/rebase-merge" ]`
	byPerson    = `[ -z "@AGENT@" ]`
	wanted      = `[ -e "${ccx%/bin/*}/hooks/on-@HOOK@" ]` // see home.Dir.Wanted
	markAsFired = `true 2>/dev/null >"${ccx%/bin/*}/marks/fired-@HOOK@"`
)

// idle has, for the hooks that often have nothing to check, the test for that. It does what ccx itself would do in those cases.
var idle = map[git.Hook]string{
	git.PrepareCommitMsg: `{ ! [ -s ` + checked + ` ] || true 2>/dev/null >` + checked + `; } && { ` + byPerson + ` || ` + rebasing + `; }`,
	git.PostCommit:       rebasing + ` || { ` + byPerson + ` && [ -s ` + checked + ` ] && true 2>/dev/null >` + checked + `; }`,
}

// MayStayIdle reports whether the shim for a hook often leaves without starting ccx.
func MayStayIdle(hook git.Hook) bool { return idle[hook] != "" }

// fill completes a template for a hook and some copies of ccx.
func fill(template string, hook git.Hook, binaries []string) string {
	leave, start := ":", run
	if test, found := idle[hook]; found {
		leave = "if ! " + wanted + " && { " + test + "; }; then " + markAsFired + "; exit 0; fi"
	}
	if hook.Skippable() {
		start += refuse
	}
	var words []string
	for _, binary := range binaries {
		words = append(words, text.POSIX(filepath.ToSlash(binary)))
	}
	var variables []string
	for _, client := range clients.All {
		variables = append(variables, client.AgentVariables()...)
	}
	template = strings.NewReplacer("@LEAVE_IF_IDLE@", leave, "@RUN@", start).Replace(template)
	return strings.NewReplacer(
		"@BINARY@", strings.Join(words, orElse), "@HOOK@", string(hook), "@AGENT@", "$"+strings.Join(variables, "$"),
		"@GETS_INPUT@", strconv.FormatBool(hook.GetsInput()),
	).Replace(template)
}

// Binaries lists the copies of ccx that a shim, or a command in git's config, chooses from. It reads those of any release.
func Binaries(script string) (paths []string) {
	_, rest, more := strings.Cut("\n"+script, "\nccx=")
	word := regexp.MustCompile(`^(?:'[^']*'|\\')+`)
	for more {
		quoted := word.FindString(rest)
		if len(quoted) < 2 {
			break
		}
		paths = append(paths, filepath.FromSlash(strings.ReplaceAll(quoted[1:len(quoted)-1], `'\''`, "'")))
		rest, more = strings.CutPrefix(rest[len(quoted):], orElse)
	}
	return paths
}
