package settings

import (
	_ "embed"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tailscale/hujson"
)

//go:embed schema.txt
var schemaText string

const handlerPath = "hooks.PreToolUse[].hooks[]"

var (
	// blockingEvents are those whose malformed entries void the file.
	blockingEvents = []string{"PreToolUse", "PermissionRequest"}

	otherEvents = []string{
		"ConfigChange", "CwdChanged", "DirectoryAdded", "Elicitation", "ElicitationResult", "FileChanged",
		"InstructionsLoaded", "Interrupt", "MessageDisplay", "Notification", "PermissionDenied", "PostCompact",
		"PostModelSwitch", "PostToolBatch", "PostToolUse", "PostToolUseFailure", "PreCompact", "PreModelSwitch",
		"PreSkillShellCommand", "SessionEnd", "SessionStart", "Setup", "Stop", "StopFailure", "SubagentStart",
		"SubagentStop", "TaskCompleted", "TaskCreated", "TeammateIdle", "UserPromptExpansion", "UserPromptSubmit",
		"WorktreeCreate", "WorktreeRemove",
	}

	// freeFormKeys hold names of the user's choosing, which the client never takes for hooks.
	freeFormKeys = []string{
		"env", "enabledPlugins", "pluginConfigs", "mcpServers", "managedMcpServers", "extraKnownMarketplaces",
		"additionalMarketplaces", "modelSettings", "skillOverrides", "deniedModels", "attributionProjectPolicy",
	}
)

// class is a kind of JSON value, as schema.txt names it.
type class string

// accepted is one row of schema.txt.
type accepted struct {
	classes  []class
	words    []string
	required []string
}

var schema = sync.OnceValue(func() map[string]accepted {
	rows := map[string]accepted{}
	for line := range strings.Lines(schemaText) {
		fields := strings.Fields(line)
		if len(fields) == 0 || fields[0] == "#" {
			continue
		}
		var row accepted
		for _, field := range fields[1:] {
			switch field[0] {
			case '=':
				row.words = append(row.words, field[1:])
			case '+':
				row.required = append(row.required, field[1:])
			default:
				row.classes = append(row.classes, class(field))
			}
		}
		rows[fields[0]] = row
	}
	return rows
})

func (a accepted) allows(v *hujson.Value) bool {
	return slices.Contains(a.classes, classOf(v)) || slices.Contains(a.words, stringOf(v))
}

func classOf(v *hujson.Value) class {
	classes := map[hujson.Kind]class{'n': "null", 't': "bool", 'f': "bool", '"': "string", '[': "array", '{': "object"}
	if class, ok := classes[kindOf(v)]; ok {
		return class
	}
	switch n := literal(v).Float(); {
	case n < 0:
		return "negative"
	case n == 0:
		return "zero"
	case n != math.Trunc(n):
		return "fraction"
	}
	return "positive"
}

// String describes the accepted values to the file's author.
func (a accepted) String() string {
	names := map[class]string{
		"null": "null", "bool": "true or false", "string": "a string", "array": "a list", "object": "an object",
		"negative": "a negative number", "zero": "0", "fraction": "a positive fraction", "positive": "a positive whole number",
	}
	var options []string
	for _, word := range a.words {
		options = append(options, strconv.Quote(word))
	}
	for _, c := range a.classes {
		options = append(options, names[c])
	}
	return strings.Join(options, " or ")
}
