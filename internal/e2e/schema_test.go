package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"ccx/internal/e2e/testenv"
)

// TestSchemaAgreesWithVerify wants a real validator to pass just the policies that verify finds valid and has no warning for.
func TestSchemaAgreesWithVerify(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	printed := s.Sh(t, testenv.Project+"ccx install --repo proj >/dev/null; ccx schema")
	schema := compileSchema(t, printed)
	policies := map[string]bool{
		`{}`: true, `{"$schema": "./ccx.schema.json", "protectedRefs": [], "prefix": "my.team-1"}`: true,
		`{"worktreeLayout": "nested", "docPaths": {"suffixes": []}}`:                                       true,
		`{"sequences": {"a.b": {"dir": "a", "pad": 18, "indexFile": "a/i", "indexRowPattern": "(\\d+)"}}}`: true,
		`[]`: false, `{"protectedRef": []}`: false, `{"protectedRefs": "main"}`: false, `{"protectedRefs": [""]}`: false,
		`{"prefix": "a/b"}`: false, `{"prefix": ".a"}`: false, `{"worktreeLayout": "inside"}`: false, `{"trunk": 1}`: false,
		`{"docPaths": {"sufixes": []}}`: false, `{"sequences": {"adr": {"folder": "a"}}}`: false,
		`{"sequences": {"adr": {"pad": 19}}}`: false, `{"sequences": {"adr": {"pad": -1}}}`: false, `{"sequences": {"adr": {"pad": 1.5}}}`: false,
		`{"hooks": {"a": {"on": "command", "match": "rm", "say": "No."}, "b": {"on": "pre-push", "run": "true", "timeout": 5}}}`: true,
		`{"hooks": {"a": {"run": "true"}}}`: false, `{"hooks": {"a": {"on": "update", "run": "true"}}}`: false, `{"hooks": {"a": {"on": "pre-push"}}}`: false,
		`{"hooks": {"a b": {"on": "pre-push", "run": "true"}}}`: false, `{"hooks": {"a": {"on": "pre-push", "run": "true", "fles": []}}}`: false,
		`{"sequences": {"a/b": {}}}`: false, `{"sequences": {"..": {}}}`: false, `{"sequences": {"": {}}}`: false,
	}
	var own struct {
		Properties map[string]struct {
			Default  json.RawMessage
			Examples []json.RawMessage
		}
	}
	if err := json.Unmarshal([]byte(printed), &own); err != nil {
		t.Fatal(err)
	}
	for key, property := range own.Properties {
		for _, value := range append(property.Examples, property.Default) {
			if value != nil {
				policies[fmt.Sprintf("{%q: %s}", key, value)] = true
			}
		}
	}
	for policy, valid := range policies {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(policy))
		if err != nil || os.WriteFile(s.Path("proj/ccx.config.json"), []byte(policy), 0o600) != nil {
			t.Fatal(policy, err)
		}
		if err := schema.Validate(value); (err == nil) != valid {
			t.Errorf("the schema is wrong about %s: %v", policy, err)
		}
		if r := s.Try(approveAndVerify(policy)); (r.Exit == 0 && !strings.Contains(r.Stdout, "unknown key")) != valid {
			t.Errorf("verify is wrong about %s: %s", policy, r)
		}
	}
}

func approveAndVerify(policy string) string {
	if strings.Contains(policy, `"hooks"`) {
		return "printf '#!/bin/sh' >bin/gofmt; chmod +x bin/gofmt; ccx install --approve >/dev/null; ccx verify; mv proj/ccx.config.json .; ccx install --approve >/dev/null"
	}
	return "ccx verify"
}

func compileSchema(t *testing.T, source string) *jsonschema.Schema {
	t.Helper()
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("ccx.schema.json", doc); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("ccx.schema.json")
}
