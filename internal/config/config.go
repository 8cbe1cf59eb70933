// Package config reads a repository's policy, ccx.config.json.
package config

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"

	"github.com/Masterminds/semver/v3"

	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/hint"
	"ccx/internal/host"
	"ccx/internal/jsonfile"
	"ccx/internal/repo"
)

// FileName is the policy's name in the primary's root.
const FileName = "ccx.config.json"

// Schema is the file's JSON Schema, for editors.
//
//go:embed schema.json
var Schema string

// Layout says where new worktrees go.
type Layout string

// The layouts.
const (
	Sibling Layout = "sibling"
	Nested  Layout = "nested"
)

// Config is a policy. A nil list takes its default; an empty one is a decision.
type Config struct {
	Requires           string              `json:"requires"`
	Prefix             string              `json:"prefix"`
	Trunk              string              `json:"trunk"`
	ProtectedRefs      []string            `json:"protectedRefs"`
	AllowPrimaryWrites []string            `json:"allowPrimaryWrites"`
	ClaimKinds         []string            `json:"claimKinds"`
	SharedFiles        []string            `json:"sharedFiles"`
	DocPaths           DocPaths            `json:"docPaths"`
	Sequences          map[string]Sequence `json:"sequences"`
	WorktreeLayout     Layout              `json:"worktreeLayout"`
	SetupHook          string              `json:"setupHook"`
	EditorSchema       json.RawMessage     `json:"$schema"`

	Source   string   `json:"-"` // where it was read; empty for the defaults
	Warnings []string `json:"-"`

	lostSequences bool // the file is corrupt, and speaks of some
}

// Sequence is a series of numbered files. Group 1 of each pattern is the number.
type Sequence struct {
	Dir             string `json:"dir"`
	FilePattern     string `json:"filePattern"`
	Pad             int    `json:"pad"`
	IndexFile       string `json:"indexFile"`
	IndexRowPattern string `json:"indexRowPattern"`
}

// DocPaths names the files whose commits need no claim.
type DocPaths struct {
	Prefixes []string `json:"prefixes"`
	Suffixes []string `json:"suffixes"`
}

// Load reads a clone's policy from its primary, so that an old or edited
// branch cannot loosen it. With an error it returns the defaults.
func Load(clone repo.Clone, env host.Env) (Config, error) {
	source, content, err := read(clone, env)
	if err != nil {
		return unusable(content, err)
	}
	c, err := parse(content)
	if err != nil {
		return unusable(content, fmt.Errorf("%s, %w", source, err))
	}
	c.Source = source
	return c, nil
}

// unusable is the defaults, with the reason why they stand in for a policy.
func unusable(content []byte, cause error) (Config, error) {
	defaults := Config{lostSequences: bytes.Contains(bytes.ToLower(content), []byte("sequences"))}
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
	// Without a primary, the clone's own HEAD names the trunk.
	g := git.In(clone.CommonDir, env)
	blob, found, err := g.Query("--git-dir=.", "rev-parse", "--quiet", "--verify", "HEAD:"+FileName)
	if !found {
		return "", nil, err
	}
	out, err := g.Output("--git-dir=.", "cat-file", "blob", blob)
	if err != nil {
		return "", nil, err
	}
	content, _, err = jsonfile.Decode([]byte(out))
	return FileName + " on the trunk of " + clone.CommonDir, content, err
}

func parse(content []byte) (Config, error) {
	var c Config
	if len(bytes.TrimSpace(content)) == 0 {
		return c, nil
	}
	if fault := jsonfile.Unmarshal(content, &c); fault != nil {
		return c, fault
	}
	c.Warnings = unknownKeys(content, reflect.TypeFor[Config](), "")
	if key, cause := c.fault(); key != "" {
		return c, jsonfile.At(content, bytes.Index(content, []byte(`"`+key+`"`)), key+" "+cause)
	}
	return c, nil
}

func (c Config) fault() (key, cause string) {
	if c.Requires != "" {
		if _, err := semver.NewConstraint(c.Requires); err != nil {
			return "requires", `must be a version range, such as ">=0.1.0"`
		}
	}
	if c.Prefix != "" && !regexp.MustCompile(`^\w[\w.-]{0,63}$`).MatchString(c.Prefix) {
		return "prefix", "must be a short name of letters, digits, dots and hyphens"
	}
	if !slices.Contains([]Layout{"", Sibling, Nested}, c.WorktreeLayout) {
		return "worktreeLayout", `must be "sibling" or "nested"`
	}
	for _, pattern := range c.ProtectedRefs {
		if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
			return "protectedRefs", fmt.Sprintf("has %q, which is neither a ref nor a pattern", pattern)
		}
	}
	return "", ""
}
