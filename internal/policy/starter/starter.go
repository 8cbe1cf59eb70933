// Package starter proposes a first policy for a project. It sets a key only if the project's files or branches give a reason to.
package starter

import (
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/git"
	"ccx/internal/sys/jsonfile"
)

// Policy has the keys that a proposal can set. The others keep their defaults, so they are left out of the file.
type Policy struct {
	Trunk     string              `json:"trunk,omitempty"`
	SetupHook string              `json:"setupHook,omitempty"`
	Land      Land                `json:"land,omitzero"`
	Sequences map[string]Sequence `json:"sequences,omitempty"`
}

// Land is the part of the policy's land that a proposal sets. Who may land is left to a person.
type Land struct {
	Check string `json:"check"`
}

// Bytes is the policy as a file.
func (p Policy) Bytes() []byte { return jsonfile.Marshal(p, "  ") }

// Choice explains one value in a proposal.
type Choice struct {
	Key      string `json:"key"`
	Value    string `json:"value"`
	Evidence string `json:"evidence"` // the files or the branch that it comes from
	Meaning  string `json:"meaning"`
}

// Proposal is a policy with the reasons for it.
type Proposal struct {
	Policy  Policy   `json:"policy"`
	Choices []Choice `json:"choices"`
}

// project is a checkout's files. Those that git ignores do not count, since a new worktree would lack them.
type project struct {
	root  string
	files []string // sorted, with slashes
}

func (p project) has(name string) bool {
	_, found := slices.BinarySearch(p.files, name)
	return found
}

// read returns a file's text, or "" if it is missing or cannot be read.
func (p project) read(name string) string {
	if !p.has(name) {
		return ""
	}
	content, _ := jsonfile.ReadText(filepath.Join(p.root, name))
	return string(content)
}

// Propose looks at the checkout at root, in which g runs. knowsTrunk says that ccx finds the trunk without being told.
func Propose(g git.Runner, root string, knowsTrunk bool) (Proposal, error) {
	files, err := g.Paths("ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return Proposal{}, err
	}
	slices.Sort(files)
	p, proposal := project{root, slices.Compact(files)}, Proposal{Choices: []Choice{}}
	choose := func(key, value, evidence, meaning string) string {
		if value != "" {
			proposal.Choices = append(proposal.Choices, Choice{key, value, evidence, meaning})
		}
		return value
	}
	if !knowsTrunk {
		proposal.Policy.Trunk = choose("trunk", unusualTrunk(g), "the branches", "Worktrees start from it, and land on it")
	}
	setup, test := p.commands()
	proposal.Policy.SetupHook = choose("setupHook", setup.script(), setup.evidence(), "It runs in each new worktree")
	proposal.Policy.Land.Check = choose("land.check", test.script(), test.evidence(), "It must pass before a worktree lands")
	proposal.Policy.Sequences = map[string]Sequence{}
	for _, found := range p.sequences() {
		proposal.Policy.Sequences[found.kind] = found.Sequence
		choose("sequences."+found.kind, found.Dir, found.example,
			"A new file there needs a number from ccx alloc, even if a person adds it")
	}
	return proposal, nil
}

// unusualTrunk is the only branch, or else the only one with a name that trunks often have. It is "" if that does not settle it.
func unusualTrunk(g git.Runner) string {
	out, _ := g.Output("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads") // if git fails, there is no evidence
	branches := strings.Fields(out)
	if len(branches) == 0 { // before the first commit
		branches = []string{g.Branch()}
	}
	if len(branches) > 1 {
		usual := []string{"trunk", "develop", "development", "dev", "default", "mainline"}
		branches = slices.DeleteFunc(branches, func(name string) bool { return !slices.Contains(usual, name) })
	}
	if len(branches) != 1 || branches[0] == "main" || branches[0] == "master" {
		return ""
	}
	return branches[0]
}
