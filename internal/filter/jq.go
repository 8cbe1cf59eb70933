package filter

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/flow"
	"ccx/internal/jsonfile"
)

type object = map[string]json.RawMessage

// jqArgs takes out the options that have two values, and returns the variables that they set.
func jqArgs(words []argv.Word) (argv.Args, object) {
	variables := object{}
	var rest []argv.Word
	for ; len(words) > 0; words = words[1:] {
		switch {
		case len(words) < 3 || !words[0].In("--arg --argjson"):
			rest = append(rest, words[0])
			continue
		case words[0] == "--arg":
			variables[string(words[1])] = jsonfile.Marshal(words[2], "")
		default:
			variables[string(words[1])] = []byte(words[2])
		}
		words = words[2:]
	}
	return argv.Spec("indent= sort-keys|S compact-output|c").Parse(rest), variables
}

// jq plays a pipeline of the steps that edit a JSON file: .a.b = VALUE, .a += VALUE, . + VALUE and del(.a).
func jq(budget *flow.Budget, words []argv.Word, text argv.Word) argv.Word {
	args, variables := jqArgs(words)
	if !args.HasOnly("indent", "tab", "sort-keys", "compact-output") {
		return argv.Unknown
	}
	step := regexp.MustCompile(`^\s*(?:del\(\s*([.\w]+)\s*\)|(\.[.\w]*)\s*(\+=|\|=|=|\+)?)\s*`)
	document, program := json.RawMessage(text), string(args.Operand(0))
	for more := true; more; {
		match := step.FindStringSubmatch(program)
		if match == nil || len(match[0]) > 256 || !budget.Spend(50+len(document)/16) {
			return argv.Unknown
		}
		deleted, operator := match[1], match[3]
		path := argv.Word(deleted + match[2]).Split(".")
		program = program[len(match[0]):]
		switch {
		case deleted != "":
			document = edit(document, path, nil, false)
		case len(path) > 0 && (operator == "" || operator == "+"): // it picks out a part
			return argv.Unknown
		case operator != "":
			var value json.RawMessage
			value, program = jqValue(program, variables)
			if value == nil {
				return argv.Unknown
			}
			document = edit(document, path, value, operator[0] == '+')
		}
		program, more = strings.CutPrefix(strings.TrimSpace(program), "|")
	}
	if program != "" || !json.Valid(document) {
		return argv.Unknown
	}
	return argv.Word(bytes.TrimSpace(document)) + "\n"
}

// jqValue reads a variable or a JSON value. It returns nil for anything else.
func jqValue(program string, variables object) (value json.RawMessage, rest string) {
	if name := regexp.MustCompile(`^\$\w+`).FindString(program); name != "" {
		return variables[name[1:]], program[len(name):]
	}
	if strings.HasPrefix(program, "{") { // jq takes keys without quotes
		program = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\w+\s*:`).ReplaceAllStringFunc(program, func(token string) string {
			if token[0] == '"' {
				return token
			}
			return `"` + strings.TrimRight(token, ": \t\n") + `":`
		})
	}
	decoder := json.NewDecoder(strings.NewReader(program))
	if decoder.Decode(&value) != nil {
		return nil, ""
	}
	return value, program[decoder.InputOffset():]
}

// edit sets, adds to or, without a value, deletes what is at a path. It returns nil where jq would fail.
func edit(document json.RawMessage, path []argv.Word, value json.RawMessage, adds bool) json.RawMessage {
	switch {
	case len(path) == 0 && adds:
		return sum(document, value)
	case len(path) == 0:
		return value
	}
	members, ok := membersOf(document)
	if !ok {
		return nil
	}
	key := string(path[0])
	if value == nil && (len(path) == 1 || members[key] == nil) {
		delete(members, key)
		return jsonfile.Marshal(members, "")
	}
	members[key] = edit(json.RawMessage(cmp.Or(string(members[key]), "null")), path[1:], value, adds)
	if !json.Valid(members[key]) {
		return nil
	}
	return jsonfile.Marshal(members, "")
}

// sum is jq's + for two arrays or two objects, and nil for anything else.
func sum(left, right json.RawMessage) json.RawMessage {
	var elements, appended []json.RawMessage
	if json.Unmarshal(left, &elements) == nil && json.Unmarshal(right, &appended) == nil {
		return jsonfile.Marshal(append(elements, appended...), "")
	}
	members, leftOK := membersOf(left)
	added, rightOK := membersOf(right)
	if !leftOK || !rightOK {
		return nil
	}
	maps.Copy(members, added)
	return jsonfile.Marshal(members, "")
}

// membersOf reads an object. As in jq, null is an empty one.
func membersOf(document json.RawMessage) (members object, ok bool) {
	err := json.Unmarshal(document, &members)
	if members == nil {
		members = object{}
	}
	return members, err == nil
}
