package settings

import (
	"strings"
	"testing"
)

// loadable says whether the client loads a file with these members. The
// interop test holds the same table against the client itself.
var loadable = map[string]bool{
	`"model": "x"`: true, `"model": 5`: false, `"model": null`: false, `"model": 5, "model": "x"`: true, `"Model": 5`: true,
	`"cleanupPeriodDays": 1`: true, `"cleanupPeriodDays": 0`: false, `"cleanupPeriodDays": 1.5`: false,
	`"env": {"A": 1, "PreToolUse": "x"}`: true, `"env": []`: false,
	`"permissions": null`: false, `"permissions": {"allow": "Bash"}`: false, `"permissions": {"allow": ["Bash(", 5]}`: true,
	`"permissions": {"defaultMode": "plan"}`: true, `"permissions": {"defaultMode": "nope"}`: false, `"permissions.allow": 5`: true,
	`"statusLine": {"type": "command", "command": "true"}`: true, `"statusLine": "x"`: false, `"statusLine": {"type": "command"}`: false,
	`"enabledPlugins": {"a@b": true}`: true, `"enabledPlugins": []`: false, `"enabledPlugins": {"a@b": "yes"}`: false,
	`"disableAllHooks": false`: true, `"disableAllHooks": "true"`: false, `"disableAllHooks": null`: false,
	`"theme": 5, "effortLevel": "nope"`: true,

	`"_x": {"v": 1}`: true, `"_x": {"PreToolUse": ["a"]}`: false, `"_x": {"PreToolUse": []}`: true, `"_x": [GROUP]`: false,
	`"_x": {"Stop": [GROUP]}`: true, `"_x": [[[[{"PreToolUse": ["a"]}]]]]`: true, `"_x": [[[{"PreToolUse": ["a"]}]]]`: false,
	`"PreToolUse": [GROUP]`: false, `"Stop": [GROUP]`: true, `"Hooks": {"PreToolUse": [GROUP]}`: false,

	`"hooks": {START, "PreToolUse": [GROUP, {"hooks": []}], "Stop": [{"hooks": 5}], "Unknown": [GROUP]}`: true,
	`"hooks": {START, "PreToolUse": null}`:                                                                    true,
	`"hooks": {START, "PreToolUse": {}}`:                                                                      false,
	`"hooks": {START, "PreToolUse": [{"matcher": null, "hooks": []}]}`:                                        false,
	`"hooks": {START, "PreToolUse": [{"matcher": "Bash"}]}`:                                                   false,
	`"hooks": {START, "PermissionRequest": [{"hooks": [{"type": "command"}]}]}`:                               false,
	`"hooks": {START, "PreToolUse": [{"hooks": [{"type": "nope", "command": "x"}]}]}`:                         false,
	`"hooks": {START, "PreToolUse": [{"hooks": [{"type": "prompt", "prompt": "x", "mine": 1}]}]}`:             true,
	`"hooks": {START, "PreToolUse": [{"hooks": [{"type": "command", "command": "x", "timeout": 0}]}]}`:        false,
	`"hooks": {START, "PreToolUse": [{"hooks": [{"type": "command", "command": "x", "onFailure": "stop"}]}]}`: false,
	`"hooks": {START, "hooks": {"PreToolUse": [GROUP]}}`:                                                      false,
}

// file makes a settings file of members, with a hook that leaves $HOME/fired if the client loads it.
func file(members string) []byte {
	return []byte(strings.NewReplacer(
		"GROUP", `{"hooks": [{"type": "command", "command": "true"}]}`,
		"START", `"SessionStart": [{"hooks": [{"type": "command", "command": "touch $HOME/fired"}]}]`,
	).Replace("{\"hooks\": {START},\n" + members + "}"))
}

func TestFlaw(t *testing.T) {
	for members, loads := range loadable {
		if flaw := mustParse(t, file(members)).Flaw(); (flaw == nil) != loads || flaw != nil && flaw.Line != 2 {
			t.Errorf("%s: flaw %v, but loads is %t", members, flaw, loads)
		}
	}
}

func TestUnreadableFilesNameTheCause(t *testing.T) {
	for data, want := range map[string]string{
		"{\n\"a\": 1,\n}":              "line 3: JSON allows no trailing comma",
		"{}\n\njunk":                   "line 3: not valid JSON",
		"[]":                           "one JSON object",
		"{\x00}\x00":                   "UTF-16 without a byte order mark",
		"\xff\xfe{\x00}":               "UTF-16 is damaged",
		strings.Repeat("[", 4_000_000): "more than 200000",
	} {
		doc, err := Parse([]byte(data))
		if err == nil && doc.Flaw() != nil {
			err = doc.Flaw()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", data, err, want)
		}
	}
}
