package client

import (
	"encoding/json"

	"ccx/internal/jsonfile"
)

func decodeCall(text []byte) (call Call, err error) {
	if quick, ok := jsonfile.Quick(text, quickCall); ok {
		return quick, nil
	}
	err = json.Unmarshal(text, &call)
	return call, err
}

// quickCall is the short cut for the most common payload, that of a shell tool.
func quickCall(payload jsonfile.Value) (call Call) {
	for key, value := range payload.Members {
		switch key {
		case "hook_event_name":
			call.Event = Event(value.Text())
		case "session_id":
			call.Session = value.Text()
		case "agent_id":
			call.Subagent = value.Text()
		case "cwd":
			call.Cwd = value.Text()
		case "source":
			call.Source = value.Text()
		case "tool_name":
			call.Tool = Tool(value.Text())
		case "tool_input":
			call.Input = quickInput(value)
		}
	}
	return call
}

func quickInput(input jsonfile.Value) (in Input) {
	for key, value := range input.Members {
		switch key {
		case "command":
			in.Command = value.Text()
		case "description", "timeout", "timeout_ms", "run_in_background":
		default:
			value.Unexpected()
		}
	}
	return in
}
