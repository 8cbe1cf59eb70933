package filter

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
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
	const step = `^\s*(?:del\(\s*([.\w]+)\s*\)|(\.[.\w]*)\s*(\+=|\|=|=|\+)?)\s*`
	args, variables := jqArgs(words)
	document, program := json.RawMessage(text), string(args.Operand(0))
	if slices.ContainsFunc(args.Given(), func(o string) bool { return !argv.Word(o).In("--indent --tab --sort-keys --compact-output") }) {
		return argv.Unknown
	}
	for more := true; more; program, more = strings.CutPrefix(strings.TrimSpace(program), "|") {
		match := regexp.MustCompile(step).FindStringSubmatch(program)
		if match == nil || len(match[0]) > 256 || !budget.Spend(50+len(document)/16) {
			return argv.Unknown
		}
		path, operator := argv.Word(match[1]+match[2]).Split("."), match[3]
		var value json.RawMessage
		if program = program[len(match[0]):]; operator != "" {
			value, program = jqValue(program, variables)
		}
		switch {
		case operator != "" && value == nil, match[1] == "" && len(path) > 0 && (operator == "" || operator == "+"):
			return argv.Unknown
		case match[1] != "" || operator != "":
			document = edit(document, path, value, operator != "" && operator[0] == '+')
		}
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
	var members, added object
	var elements, appended []json.RawMessage
	switch {
	case len(path) == 0 && !adds:
		return value
	case len(path) == 0 && json.Unmarshal(document, &elements) == nil && json.Unmarshal(value, &appended) == nil:
		return jsonfile.Marshal(append(elements, appended...), "")
	case json.Unmarshal(document, &members) != nil, len(path) == 0 && json.Unmarshal(value, &added) != nil:
		return nil
	}
	edited := object{}
	maps.Copy(edited, members)
	maps.Copy(edited, added)
	if len(path) > 0 {
		key := string(path[0])
		if value == nil && (len(path) == 1 || edited[key] == nil) {
			delete(edited, key)
		} else if edited[key] = edit(json.RawMessage(cmp.Or(string(edited[key]), "null")), path[1:], value, adds); !json.Valid(edited[key]) {
			return nil
		}
	}
	return jsonfile.Marshal(edited, "")
}
