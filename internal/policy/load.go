// Package policy reads a repository's policy, ccx.config.json.
package policy

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"

	"github.com/Masterminds/semver/v3"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/internal/sys/jsonfile"
)

// FileName is the policy's name in the primary's root.
const FileName = "ccx.config.json"

// Schema is the file's JSON Schema, for editors.
//
//go:embed schema.json
var Schema string

// RuleID names a rule.
type RuleID string

// Layout says where new worktrees go.
type Layout string

// The layouts.
const (
	Sibling Layout = "sibling"
	Nested  Layout = "nested"
)

// Layouts lists them.
var Layouts = []Layout{Sibling, Nested}

// Policy is the content of ccx.config.json. A nil list takes its default. An empty list turns the default off, and verify reports that.
type Policy struct {
	Requires           string              `json:"requires"`
	Prefix             string              `json:"prefix"`
	Trunk              string              `json:"trunk"`
	Rules              map[RuleID]Mode     `json:"rules"`
	ProtectedRefs      []string            `json:"protectedRefs"`
	AllowPrimaryWrites []string            `json:"allowPrimaryWrites"`
	ClaimKinds         []string            `json:"claimKinds"`
	SharedFiles        []string            `json:"sharedFiles"`
	DocPaths           DocPaths            `json:"docPaths"`
	Sequences          map[string]Sequence `json:"sequences"`
	WorktreeLayout     Layout              `json:"worktreeLayout"`
	SetupHook          string              `json:"setupHook"`
	TeardownHook       string              `json:"teardownHook"`
	Land               Land                `json:"land"`
	Hooks              map[RuleID]Hook     `json:"hooks"`
	EditorSchema       json.RawMessage     `json:"$schema"`

	Source   string   `json:"-"` // where it was read; empty for the defaults
	Warnings []string `json:"-"`

	content       []byte // as UTF-8
	unknown       []unknownKey
	lostSequences bool // the file is corrupt, and mentions sequences
}

// Sequence is a series of numbered files. Group 1 of each pattern is the number.
type Sequence struct {
	Dir             string `json:"dir"`
	FilePattern     string `json:"filePattern"`
	Pad             int    `json:"pad"`
	IndexFile       string `json:"indexFile"`
	IndexRowPattern string `json:"indexRowPattern"`
}

// Land says who may land a worktree on the trunk, and what must pass first.
type Land struct {
	Agents *bool  `json:"agents"` // nil leaves it to the clone: agents may land if it has no remote
	Check  string `json:"check"`
}

// DocPaths names the files whose commits need no claim.
type DocPaths struct {
	Prefixes []string `json:"prefixes"`
	Suffixes []string `json:"suffixes"`
}

// Load reads a clone's policy from its primary, so that an old or edited
// branch cannot loosen it. With an error it returns the defaults.
func Load(clone repo.Clone, env host.Env) (Policy, error) {
	return load(read(clone, env))
}

// LoadFile reads a policy that need not be in force, such as one on a branch.
func LoadFile(path string) (Policy, error) {
	content, err := jsonfile.ReadText(path)
	return load(path, content, err)
}

func load(source string, content []byte, err error) (Policy, error) {
	if err != nil {
		return unusable(content, err)
	}
	p, err := parse(content)
	if err != nil {
		return unusable(content, fmt.Errorf("%s, %w", source, err))
	}
	p.Source = source
	return p, nil
}

// unusable returns the defaults, and the reason why the policy cannot be used.
func unusable(content []byte, cause error) (Policy, error) {
	defaults := Policy{lostSequences: bytes.Contains(bytes.ToLower(content), []byte("sequences"))}
	return defaults, hint.With(cause, "a person must correct "+FileName+", or delete it to get the defaults")
}

func read(clone repo.Clone, env host.Env) (source string, content []byte, err error) {
	if clone.Primary != "" {
		source = filepath.Join(clone.Primary, FileName)
		if !disk.Exists(source) {
			return "", nil, nil
		}
		content, err = jsonfile.ReadText(source)
		return source, content, err
	}
	out, found, err := readFromHead(clone, env, FileName)
	if !found {
		return "", nil, err
	}
	content, _, err = jsonfile.Decode(out)
	return FileName + " on the trunk of " + clone.CommonDir, content, err
}

// readFromHead is for a clone without a primary, whose own HEAD names the trunk.
func readFromHead(clone repo.Clone, env host.Env, name string) (content []byte, found bool, err error) {
	g := git.In(clone.CommonDir, env).Using("--git-dir=.")
	blob, found, err := g.Query("rev-parse", "--quiet", "--verify", "HEAD:"+name)
	if !found {
		return nil, false, err
	}
	content, err = g.Raw("cat-file", "blob", blob)
	return content, err == nil, err
}

// ReadScript reads a file that the policy names, from where the policy itself is read.
func ReadScript(clone repo.Clone, env host.Env, name string) ([]byte, error) {
	if clone.Primary == "" {
		content, found, err := readFromHead(clone, env, path.Clean(name))
		if !found && err == nil {
			err = fs.ErrNotExist
		}
		return content, err
	}
	file := disk.Resolve(filepath.Join(clone.Primary, name))
	if !disk.Contains(clone.Primary, file) {
		return nil, errors.New("it is a link to a file outside the repository")
	}
	return disk.Read(file, disk.MaxText)
}

func parse(content []byte) (Policy, error) {
	var p Policy
	if len(bytes.TrimSpace(content)) == 0 {
		return p, nil
	}
	if fault := jsonfile.Unmarshal(content, &p); fault != nil {
		return p, fault
	}
	p.content, p.unknown = content, unknownKeys(content, reflect.TypeFor[Policy](), nil)
	for _, key := range p.unknown {
		if !key.isInHook() {
			p.Warnings = append(p.Warnings, key.String())
		}
	}
	if key, cause := p.fault(); key != "" {
		return p, p.FaultAt(key+" "+cause, key)
	}
	return p, nil
}

func (p Policy) fault() (key, cause string) {
	if p.Requires != "" {
		if _, err := semver.NewConstraint(p.Requires); err != nil {
			return "requires", `must be a version range, such as ">=0.1.0"`
		}
	}
	if p.Prefix != "" && !regexp.MustCompile(`^\w[\w.-]{0,63}$`).MatchString(p.Prefix) {
		return "prefix", "must be a short name of letters, digits, dots and hyphens"
	}
	if p.WorktreeLayout != "" && !slices.Contains(Layouts, p.WorktreeLayout) {
		return "worktreeLayout", `must be "sibling" or "nested"`
	}
	if fault := p.modeFault(); fault != "" {
		return "rules", fault
	}
	for _, pattern := range p.ProtectedRefs {
		if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
			return "protectedRefs", fmt.Sprintf("has %q, which is neither a ref nor a pattern", pattern)
		}
	}
	return "", ""
}
