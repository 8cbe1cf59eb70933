package codex

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"ccx/internal/agent/adapter"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

const projectConfig = ".codex/" + configFile

// config is the part of a config.toml that decides whether hooks run.
type config struct {
	Features struct {
		Hooks      *bool `toml:"hooks"`
		CodexHooks *bool `toml:"codex_hooks"` // its earlier name
	} `toml:"features"`
	Hooks struct {
		State map[string]hookState `toml:"state"`
	} `toml:"hooks"`
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	} `toml:"projects"`
}

type hookState struct {
	Enabled *bool  `toml:"enabled"`
	Hash    string `toml:"trusted_hash"`
}

func (c config) turnsHooksOff() bool {
	return adapter.IsFalse(cmp.Or(c.Features.Hooks, c.Features.CodexHooks))
}

func readConfig(v adapter.View, path string) (c config, err error) {
	data, err := v.Read(path)
	if err == nil {
		data, _, err = jsonfile.Decode(data)
	}
	if err == nil {
		err = toml.Unmarshal(data, &c)
	}
	return c, err
}

// snakeCase is how approvals spell an event.
func snakeCase(e adapter.Entry) string {
	return strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(string(e.Event), "_$0"))
}

// stateKey is the name under which Codex records its approval of an entry in a config root.
func stateKey(root string, e adapter.Entry) string {
	return fmt.Sprintf("%s:%s:%d:%d", filepath.Join(root, hooksFile), snakeCase(e), e.Group, e.Index)
}

// stateOf allows for Codex resolving $CODEX_HOME, but not ~/.codex.
func (c config) stateOf(root string, e adapter.Entry) hookState {
	return cmp.Or(c.Hooks.State[stateKey(root, e)], c.Hooks.State[stateKey(disk.Resolve(root), e)])
}

// hash is what an approval of an entry records: the SHA-256 of compact JSON with its keys in order.
func hash(e adapter.Entry) string {
	type handler struct {
		Async   bool    `json:"async"`
		Command string  `json:"command"`
		Timeout float64 `json:"timeout"`
		Type    string  `json:"type"`
	}
	const defaultTimeout = 600
	identity := struct {
		Event   string    `json:"event_name"`
		Hooks   []handler `json:"hooks"`
		Matcher string    `json:"matcher,omitempty"`
	}{snakeCase(e), []handler{{e.Async, e.Command, cmp.Or(e.Timeout, defaultTimeout), "command"}}, string(e.Matcher)}
	return "sha256:" + disk.Sum(bytes.TrimSpace(jsonfile.Marshal(identity, "")))
}

// flawOf says why Codex would drop a whole hooks file.
func flawOf(content []byte) error {
	file, err := adapter.Strictly[map[string]json.RawMessage](content)
	if err != nil {
		return err
	}
	for key := range file {
		if key != "hooks" && key != "description" {
			return errors.New("it has a key other than hooks and description at the top")
		}
	}
	var groups struct {
		Hooks map[string][]struct {
			Hooks []struct {
				Type    string
				Command *string
			}
		}
	}
	_ = json.Unmarshal(content, &groups) // an event that Codex does not know may hold anything
	for _, list := range groups.Hooks {
		for _, group := range list {
			for _, handler := range group.Hooks {
				if handler.Command == nil && (handler.Type == "command" || handler.Type == "") {
					return errors.New("a handler has no command")
				}
			}
		}
	}
	return nil
}

func checkUser(v adapter.View) (checks []report.Check) {
	entries := adapter.OwnEntries(v.Content(), v.Target)
	if flaw := flawOf(v.Content()); flaw != nil && len(entries) > 0 {
		checks = append(checks, report.Row(report.Wired, report.CheckSettings, v.File).
			Is(report.Red, "Codex ignores this whole file, ccx's entries included: "+flaw.Error(), "correct the file"))
	}
	path := filepath.Join(v.Root, configFile)
	r := report.Row(report.Wired, report.CheckSettings, path)
	c, err := readConfig(v, path)
	if err != nil {
		return append(checks, r.Is(report.Red, "ccx cannot see its hooks approved in this file: "+err.Error(), "correct the file"))
	}
	if c.turnsHooksOff() {
		checks = append(checks, r.Is(report.Off, "the feature hooks is off, so Codex runs no hook", "remove hooks = false from [features]"))
	}
	var disabled, unapproved []string
	lapsed := false
	for _, entry := range entries {
		switch state := c.stateOf(v.Root, entry); {
		case adapter.IsFalse(state.Enabled):
			disabled = append(disabled, string(entry.Event))
		case state.Hash != hash(entry):
			unapproved = append(unapproved, string(entry.Event))
			lapsed = lapsed || state.Hash != "" || c.hasApproved(entry)
		}
	}
	if len(disabled) > 0 {
		detail := "ccx's hooks are disabled in Codex: " + text.List(disabled)
		checks = append(checks, r.Is(report.Off, detail, "start codex, and enable them under /hooks"))
	}
	if len(unapproved) > 0 {
		detail := "Codex skips ccx's hooks until you approve them: "
		if lapsed {
			detail = "your approval has lapsed, because an entry has moved or changed, so Codex skips ccx's hooks: "
		}
		r.ID, r.Subject = report.CheckApproval, v.File
		const how = `start codex, and approve them when it says "Hooks need review", or under /hooks`
		checks = append(checks, r.Is(report.Red, detail+text.List(unapproved), how))
	}
	return checks
}

// hasApproved reports whether the entry was approved in any place.
func (c config) hasApproved(e adapter.Entry) bool {
	for _, state := range c.Hooks.State {
		if state.Hash == hash(e) {
			return true
		}
	}
	return false
}

// checkProject goes by the project's config only if the user trusts the folder, its checkout or its primary.
func checkProject(v adapter.View, dir string) []report.Check {
	path := filepath.Join(dir, filepath.FromSlash(projectConfig))
	if project, err := readConfig(v, path); err != nil || !project.turnsHooksOff() {
		return nil
	}
	r := report.Row(report.Wired, report.CheckOverride, path)
	user, _ := readConfig(v, filepath.Join(v.Root, configFile)) // checkUser reports a fault
	checkout, _ := repo.Find(dir)
	isTrusted := func(folder string) bool { return user.Projects[folder].Trust == "trusted" }
	if !slices.ContainsFunc([]string{dir, checkout.Root, filepath.Dir(checkout.CommonDir)}, isTrusted) {
		return []report.Check{r.Is(report.NotApplicable, "it turns Codex's hooks off as soon as you trust this project", "")}
	}
	return []report.Check{r.Is(report.Off, "it turns the feature hooks off, so Codex runs no hook here", "remove hooks = false from "+path)}
}
