package policy

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"ccx/internal/git"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
)

// Command stands for a git hook's name in a hook that refuses an agent's command.
const Command git.Hook = "command"

// FilesWord is the word of a command that stands for the matching files.
const FilesWord = "{files}"

const (
	defaultTimeout = 600 // seconds
	longestTimeout = 24 * 60 * 60
	mostHooks      = 100
	mostExamples   = 20
	largestHook    = 64 << 10 // as JSON. The gate reads every approved hook at each call
)

// Hook is one of a project's own hooks.
type Hook struct {
	On      git.Hook `json:"on"`
	Files   []string `json:"files,omitempty"`
	Run     string   `json:"run,omitempty"`
	Script  string   `json:"script,omitempty"`
	Fix     bool     `json:"fix,omitempty"`
	Timeout int      `json:"timeout,omitempty"` // in seconds
	Match   string   `json:"match,omitempty"`
	Say     string   `json:"say,omitempty"`
	Refuses []string `json:"refuses,omitempty"`
	Passes  []string `json:"passes,omitempty"`
}

// Limit is how long the hook may take.
func (h Hook) Limit() time.Duration {
	return time.Duration(cmp.Or(h.Timeout, defaultTimeout)) * time.Second
}

// TakesFiles reports whether the hook is given the names of files.
func (h Hook) TakesFiles() bool {
	return h.Script != "" && h.Files != nil || CountFilesWords(h.Run) > 0
}

// CountFilesWords counts FilesWord in a command, but not the shell variable of that name.
func CountFilesWords(command string) int {
	return strings.Count(command, FilesWord) - strings.Count(command, "$"+FilesWord)
}

// CanHaveExamples reports whether the doctor can fire a hook at this event.
func (h Hook) CanHaveExamples() bool { return h.On.In(firedEvents...) }

var (
	firedEvents = []git.Hook{git.PreCommit, git.PreMergeCommit, git.PrepareCommitMsg, git.CommitMsg, git.PrePush, Command}
	fixEvents   = []git.Hook{git.PreCommit, git.PrepareCommitMsg, git.CommitMsg, git.ApplypatchMsg}
)

// HookNames lists the hooks in the order of the file.
func (p Policy) HookNames() []RuleID {
	names := slices.Sorted(maps.Keys(p.Hooks))
	if len(names) > mostHooks {
		return names
	}
	offsets := map[RuleID]int{}
	for _, name := range names {
		offsets[name] = keyOffset(p.content, []string{"hooks", string(name)})
	}
	slices.SortStableFunc(names, func(a, b RuleID) int { return offsets[a] - offsets[b] })
	return names
}

// HookFault is a mistake in one key of a hook or, given "", in the hook as a whole.
func (p Policy) HookFault(name RuleID, key, cause string) *jsonfile.Fault {
	return p.FaultAt(fmt.Sprintf("the hook %.70q %s", name, cause), "hooks", string(name), key)
}

// HookFaults lists the mistakes in the hooks. They leave the rest of the policy in force.
func (p Policy) HookFaults() (faults []*jsonfile.Fault) {
	if len(p.Hooks) > mostHooks {
		return []*jsonfile.Fault{p.FaultAt(fmt.Sprintf("hooks has more than the limit of %d", mostHooks), "hooks")}
	}
	for _, name := range p.HookNames() {
		unknown := slices.IndexFunc(p.unknown, func(k unknownKey) bool { return k.isInHook() && k.path[1] == string(name) })
		switch key, cause := p.Hooks[name].fault(); {
		case !regexp.MustCompile(`^\w[\w.:-]{0,63}$`).MatchString(string(name)):
			faults = append(faults, p.HookFault(name, "", "needs a short name of letters, digits, dots, colons and hyphens"))
		case unknown >= 0:
			k := p.unknown[unknown]
			cause = fmt.Sprintf("has the unknown key %.70q; the nearest is %q", k.path[2], k.nearest)
			faults = append(faults, p.HookFault(name, k.path[2], cause))
		case cause != "":
			faults = append(faults, p.HookFault(name, key, cause))
		}
	}
	return faults
}

// fault returns the hook's first mistake, with the key that has it.
func (h Hook) fault() (key, cause string) {
	events := append(slices.Clone(git.ClientHooks), Command)
	switch {
	case len(jsonfile.Marshal(h, "")) > largestHook:
		return "", "is larger than the limit of " + text.Size(largestHook) + "; move a long command to a script"
	case h.On == "":
		return "", `needs "on": a git hook such as pre-commit, or command`
	case !h.On.In(events...):
		return "on", fmt.Sprintf("has the unknown event %.70q; the nearest is %q", h.On, text.Nearest(string(h.On), events))
	case len(h.Refuses)+len(h.Passes) > mostExamples:
		return "refuses", fmt.Sprintf("has more than the limit of %d examples", mostExamples)
	case len(h.Refuses)+len(h.Passes) > 0 && !h.CanHaveExamples():
		return "on", "has examples, which the doctor can fire only on " + text.List(firedEvents)
	case h.On == Command:
		return h.guardFault()
	}
	if key, cause = h.programFault(); cause != "" {
		return key, cause
	}
	return h.filesFault()
}

func (h Hook) guardFault() (key, cause string) {
	switch {
	case h.Run != "" || h.Script != "" || h.Files != nil || h.Fix || h.Timeout != 0:
		return "on", `is a command guard, which runs nothing; it takes only "match", "say" and examples`
	case strings.TrimSpace(h.Match) == "":
		return "match", `needs "match": the first words of the command to refuse`
	case strings.ContainsAny(h.Match, "*?|&;<>()$`'\""):
		return "match", `must have plain words in "match", without patterns, quotes or shell syntax`
	}
	return "", ""
}

func (h Hook) programFault() (key, cause string) {
	switch {
	case h.Match != "":
		return "match", `has "match", which goes with "on": "command"; to pick files, use "files"`
	case (strings.TrimSpace(h.Run) == "") == (h.Script == ""):
		return "script", `needs either "run", a shell command, or "script", a file in the repository`
	case h.Script != "" && !filepath.IsLocal(h.Script):
		return "script", "must name its script by a path inside the repository"
	case h.Fix && !h.On.In(fixEvents...):
		return "fix", `has "fix", which works only on ` + text.List(fixEvents)
	case h.Timeout < 0 || h.Timeout > longestTimeout:
		return "timeout", fmt.Sprintf("needs a timeout from 1 to %d seconds", longestTimeout)
	}
	return "", ""
}

func (h Hook) filesFault() (key, cause string) {
	hasFiles := h.On.SeesStaged() || h.On.In(git.PrePush, git.PostCommit, git.PostCheckout, git.PostMerge)
	includes := func(pattern string) bool {
		return strings.TrimSpace(pattern) != "" && !strings.ContainsAny(pattern[:1], "!#")
	}
	switch {
	case !hasFiles && (h.Files != nil || h.TakesFiles()):
		return "files", "asks for files, and git's " + string(h.On) + " has none"
	case h.Files != nil && !slices.ContainsFunc(h.Files, includes):
		return "files", `has no pattern in "files" that includes a file, so it would never run`
	case slices.ContainsFunc(h.Files, regexp.MustCompile(`\{.*,.*\}`).MatchString):
		return "files", `has braces in "files", which gitignore patterns lack; list each pattern, as in ["*.js", "*.ts"]`
	case slices.ContainsFunc(h.Files, regexp.MustCompile(`^!?\./`).MatchString):
		return "files", `has a pattern that starts with "./", which matches nothing; start it with "/"`
	case h.TakesFiles() && slices.Contains([]string{".bat", ".cmd"}, strings.ToLower(filepath.Ext(h.Script))):
		return "script", "is a batch file, which cannot be given file names safely; use a .ps1 or sh script"
	}
	return "", ""
}
