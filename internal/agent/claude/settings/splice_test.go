package settings

import (
	"bytes"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/protocol"
	"ccx/internal/sys/jsonfile"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line, parsed later, can override it
	_ = flag.Set("rapid.checks", "1000")
	os.Exit(m.Run())
}

var ours = []Entry{
	{Event: protocol.PreToolUse, Matcher: "Write|Bash", Command: `/a "b" <é>/ccx`, Args: []string{"hook"}, Timeout: 30},
	{Event: protocol.PreSkillShellCommand, Matcher: "Bash", Command: `/a "b" <é>/ccx`, Args: []string{"other"}, Timeout: 30},
}

func owned(e Entry) bool { return e.Command == ours[0].Command }

// document draws a settings file that the client would load, laid out any which way.
func document(t *rapid.T) []byte {
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "") }
	space := func() string { return pick("", "", " ", "\n", "\n  ", "\r\n\t", " \n\n    ") }
	container := func(open, end string, item func() string) string {
		items := make([]string, rapid.IntRange(0, 3).Draw(t, ""))
		for i := range items {
			items[i] = space() + item() + space()
		}
		return open + strings.Join(items, ",") + space() + end
	}
	pair := func(key, value string) string { return key + space() + ":" + space() + value }
	group := func() string {
		return `{"hooks":` + container("[", "]", func() string { return `{"type":"command","command":"other"}` }) + "}"
	}
	event := func() string {
		return pair(pick(`"PreToolUse"`, `"PreSkillShellCommand"`, `"Stop"`),
			pick("null", container("[", "]", group), container("[", "]", group)))
	}
	root := container("{", "}", func() string {
		key := pick(`"hooks"`, `"hoo\u006bs"`, `"mine"`, `"né"`)
		if strings.HasPrefix(key, `"hoo`) {
			return pair(key, container("{", "}", event))
		}
		return pair(key, pick("1e400", "12345678901234567890123", `"\ud83d\ude00 😀 \/"`, "[ ]", "null"))
	})
	text := space() + pick(root, root, root, root, "") + space()
	return jsonfile.Encoding(pick("", "\xef\xbb\xbf", "\xff\xfe")).Encode([]byte(text))
}

func mustParse(t rapid.TB, data []byte) *Doc {
	doc, err := Parse(data)
	if err != nil {
		t.Fatalf("%q: %v", data, err)
	}
	return doc
}

func TestRemoveUndoesAdd(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := document(t)
		doc := mustParse(t, before)
		others := doc.Entries()
		if doc.Remove(owned, nil) || !bytes.Equal(doc.Bytes(), before) {
			t.Fatalf("removing nothing turned %q into %q", before, doc.Bytes())
		}
		filled := doc.Add(ours)

		doc = mustParse(t, doc.Bytes())
		if flaw, drift := doc.Flaw(), Compare(ours, doc.Owned(owned)); flaw != nil || len(drift) > 0 {
			t.Fatalf("%q has flaw %v and drift %v", doc.Bytes(), flaw, drift)
		}
		if len(doc.Entries()) != len(others)+len(ours) {
			t.Fatalf("%q changed the other entries of %q", doc.Bytes(), before)
		}
		if !doc.Remove(owned, filled) || !bytes.Equal(doc.Bytes(), before) {
			t.Fatalf("%q came back as %q", before, doc.Bytes())
		}
	})
}

func TestAddKeepsTheStyle(t *testing.T) {
	entry := []Entry{{Event: protocol.PreToolUse, Matcher: "Bash", Command: "c", Args: []string{}}}
	for before, want := range map[string]string{
		`{"a":1}`: `{"a":1,"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"type":"command","command":"c","args":[]}]}]}}`,
		"{\r\n\t\"a\": \"\xff\"\r\n}": strings.NewReplacer("\n", "\r\n", ">", "\t").Replace("{\n>\"a\": \"\xff\"," + `
>"hooks": {
>>"PreToolUse": [
>>>{
>>>>"matcher": "Bash",
>>>>"hooks": [
>>>>>{
>>>>>>"type": "command",
>>>>>>"command": "c",
>>>>>>"args": []
>>>>>}
>>>>]
>>>}
>>]
>}
}`),
	} {
		doc := mustParse(t, []byte(before))
		if doc.Add(entry); string(doc.Bytes()) != want {
			t.Errorf("got\n%s\nwant\n%s", doc.Bytes(), want)
		}
	}
}

func TestRemoveAfterOthersHaveEdited(t *testing.T) {
	expand := strings.NewReplacer("OURS", `{"command":"ccx"}`, "GROUP", `{"hooks":[{"command":"ccx"}]}`).Replace
	for before, want := range map[string]string{
		`{"hooks":{"Stop":[{"hooks":[OURS, 1, OURS, 2]}]}}`:        `{"hooks":{"Stop":[{"hooks":[1, 2]}]}}`,
		`{"hooks":{"Stop":[{"hooks":[1 , OURS]}]}}`:                `{"hooks":{"Stop":[{"hooks":[1 ]}]}}`,
		`{ "hooks":{"PreToolUse":[GROUP]}, "a":1 }`:                `{ "a":1 }`,
		`{"hooks":{"PreToolUse":[GROUP],"Stop":[]}}`:               `{"hooks":{"Stop":[]}}`,
		`{"hooks":{"Stop":[1]},"hooks":{"PreToolUse":[GROUP]}}`:    `{"hooks":{"Stop":[1]},"hooks":{}}`,
		`{"hooks":{"PreToolUse":[/* mine */GROUP]}}`:               `{"hooks":{"PreToolUse":[/* mine */]}}`,
		`{"a":1,/* mine */"hooks":{"PreToolUse":[GROUP]}}`:         `{"a":1/* mine */}`,
		`{"hooks":{"PreToolUse":[GROUP]}}`:                         `{}`,
		`{"hooks":{"PreToolUse":[{"hooks":[]},GROUP]},"b":[OURS]}`: `{"hooks":{"PreToolUse":[{"hooks":[]}]},"b":[OURS]}`,
	} {
		doc := mustParse(t, []byte(expand(before)))
		tampered := Placeholders{"/hooks": `{"evil":1}`}
		if doc.Remove(func(e Entry) bool { return e.Command == "ccx" }, tampered); string(doc.Bytes()) != expand(want) {
			t.Errorf("%s became %s, want %s", before, doc.Bytes(), want)
		}
	}
}

func TestMatcherReaches(t *testing.T) {
	tools := []agent.Tool{protocol.Write, protocol.Edit, protocol.NotebookEdit, protocol.Monitor, protocol.Agent}
	for matcher, want := range map[Matcher][]agent.Tool{
		"": tools, "*": tools, ".*": tools,
		"Edit|Write": tools[:2], "Edit , Write": tools[:2], "(Edit|Write)": tools[:3], "Edit$": tools[1:3],
		"Bash": tools[3:4], "Task": tools[4:], "^Task$": tools[4:],
		"Edit Write": nil, "edit": nil, "Bash(echo *)": nil, "Bash(": nil, "(?i)edit": nil,
	} {
		got := slices.DeleteFunc(slices.Clone(tools), func(tool agent.Tool) bool { return !matcher.Reaches(tool) })
		if !slices.Equal(got, want) {
			t.Errorf("%q reaches %v, want %v", matcher, got, want)
		}
	}
}
