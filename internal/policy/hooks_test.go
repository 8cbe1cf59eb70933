package policy

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccx/internal/git"
)

func TestAMistakeInAHookHasItsLine(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ first, second, want string }{
		{`"on": "pre-commit"`, `"run": "true"`, ""},
		{`"ON": "post-merge", "run": "npm ci"`, `"files": ["package-lock.json"]`, ""},
		{`"on": "command", "match": "terraform apply"`, `"refuses": ["terraform apply"]`, ""},
		{`"on": "pre-rebase"`, `"run": "echo ${files}"`, ""},
		{`"run": "true"`, `"fix": false`, `line 2: the hook "h" needs "on"`},
		{`"run": "true"`, `"on": "pre-receive"`, `line 4: the hook "h" has the unknown event "pre-receive"`},
		{`"on": "pre-commit", "run": "true"`, `"refuse": []`, `line 4: the hook "h" has the unknown key "refuse"; the nearest is "refuses"`},
		{`"on": "pre-commit"`, `"run": " "`, `line 2: the hook "h" needs either`},
		{`"on": "pre-commit", "run": "true"`, `"script": "a"`, `line 4: the hook "h" needs either`},
		{`"on": "pre-commit"`, `"script": "../a"`, "line 4: the hook \"h\" must name its script by a path inside"},
		{`"on": "pre-commit", "files": ["*"]`, `"script": "a.cmd"`, "line 4: the hook \"h\" is a batch file"},
		{`"on": "pre-push", "run": "true"`, `"fix": true`, `line 4: the hook "h" has "fix"`},
		{`"on": "pre-push", "run": "true"`, `"timeout": -1`, `line 4: the hook "h" needs a timeout`},
		{`"on": "pre-push", "run": "true"`, `"match": "a"`, `line 4: the hook "h" has "match"`},
		{`"on": "pre-push", "run": "true"`, `"files": []`, "would never run"},
		{`"on": "pre-push", "run": "true"`, `"files": ["!*.md"]`, "would never run"},
		{`"on": "pre-push", "run": "true"`, `"files": ["*.{js,ts}"]`, "has braces"},
		{`"on": "pre-push", "run": "true"`, `"files": ["./src/"]`, "matches nothing"},
		{`"on": "pre-rebase"`, `"run": "ls {files}"`, "pre-rebase has none"},
		{`"on": "post-commit", "run": "true"`, `"passes": ["a"]`, "can fire only on"},
		{`"on": "command"`, `"say": "no"`, `needs "match"`},
		{`"on": "command"`, `"match": "rm *"`, "must have plain words"},
		{`"on": "command", "match": "rm"`, `"run": "true"`, "runs nothing"},
		{`"on": "pre-commit"`, `"run": "` + strings.Repeat("x", largestHook) + `"`, "larger than the limit"},
	} {
		p, err := parse(fmt.Appendf(nil, "{\"trunk\": \"dev\", \"hooks\": {\n\"h\": {\n%s,\n%s\n}}}", c.first, c.second))
		got := fmt.Sprint(p.HookFaults())
		if err != nil || p.Trunk != "dev" || len(p.Warnings) > 0 || !strings.Contains(got, c.want) || (got == "[]") != (c.want == "") {
			t.Errorf("%s, %.50s: want %q, got %s (%v, %q)", c.first, c.second, c.want, got, err, p.Warnings)
		}
	}
}

func TestHooksKeepTheOrderOfTheFile(t *testing.T) {
	t.Parallel()
	p, _ := parse([]byte(`{"hooks": {"z": {}, "a": {}, "no good": {}}}`))
	if names := p.HookNames(); !slices.Equal(names, []RuleID{"z", "a", "no good"}) || !strings.Contains(p.HookFaults()[2].Error(), "short name") {
		t.Error(names, p.HookFaults())
	}
}

func TestTheSchemaHasEveryEvent(t *testing.T) {
	t.Parallel()
	var schema struct {
		Properties struct {
			Hooks struct {
				AdditionalProperties struct {
					Properties struct{ On struct{ Enum []git.Hook } }
				}
			}
		}
	}
	err := json.Unmarshal([]byte(Schema), &schema)
	if got := schema.Properties.Hooks.AdditionalProperties.Properties.On.Enum; err != nil || !slices.Equal(got, append(slices.Clone(git.ClientHooks), Command)) {
		t.Error(got, err)
	}
}
