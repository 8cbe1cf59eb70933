package driver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"ccx/internal/client"
	"ccx/internal/jsonfile"
)

// api plays the model: it answers each request with its conversation's next call.
type api struct {
	script Script

	mu       sync.Mutex
	outcomes map[string]Outcome // by tool use id
	contexts map[Conversation]string
	tools    map[client.Tool]bool
}

type request struct {
	Tools []struct {
		Name client.Tool `json:"name"`
	} `json:"tools"`
	Messages []struct {
		Content content `json:"content"`
	} `json:"messages"`
}

type block struct {
	Type      string  `json:"type"`
	Text      string  `json:"text"`
	ToolUseID string  `json:"tool_use_id"`
	IsError   bool    `json:"is_error"`
	Content   content `json:"content"`
}

// content is a list of blocks, which the API also takes as one string.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]block)(c))
}

func (c content) text() string {
	var b strings.Builder
	for _, block := range c {
		b.WriteString(block.Text)
	}
	return b.String()
}

func useID(conversation Conversation, step int) string {
	return fmt.Sprintf("toolu_%s_%d", conversation, step)
}

func (a *api) answer(path string, body []byte) reply {
	var req request
	switch {
	case path == "/v1/messages/count_tokens":
		return reply{"200 OK", "application/json", `{"input_tokens":1}`}
	case path != "/v1/messages" || json.Unmarshal(body, &req) != nil:
		return refused // as the client's proxy too
	}
	return reply{"200 OK", "text/event-stream", stream(a.next(req))}
}

// next records the results in a request and returns the call to make, or nil to end the turn.
func (a *api) next(req request) (id string, call *Call) {
	if len(req.Tools) == 0 || len(req.Messages) == 0 {
		return "", nil // a side request, such as for a title
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, tool := range req.Tools {
		a.tools[tool.Name] = true
	}
	var context strings.Builder
	for _, message := range req.Messages {
		context.WriteString(message.Content.text())
		for _, b := range message.Content {
			if b.Type == "tool_result" {
				context.WriteString(b.Content.text())
				a.outcomes[b.ToolUseID] = Outcome{Failed: b.IsError, Text: b.Content.text()}
			}
		}
	}
	for conversation, calls := range a.script {
		if strings.Contains(req.Messages[0].Content.text(), conversation.prompt()) {
			a.contexts[conversation] = context.String()
			for step := range calls {
				if _, done := a.outcomes[useID(conversation, step)]; !done {
					return useID(conversation, step), &calls[step]
				}
			}
		}
	}
	return "", nil
}

func (a *api) transcript() Transcript {
	a.mu.Lock()
	defer a.mu.Unlock()
	t := Transcript{Outcomes: map[Conversation][]Outcome{}, Context: maps.Clone(a.contexts), Tools: slices.Sorted(maps.Keys(a.tools))}
	for conversation, calls := range a.script {
		for step := range calls {
			if outcome, made := a.outcomes[useID(conversation, step)]; made {
				t.Outcomes[conversation] = append(t.Outcomes[conversation], outcome)
			}
		}
	}
	return t
}

func stream(id string, call *Call) string {
	start := `{"type":"text","text":""}`
	delta := `{"type":"text_delta","text":"Done."}`
	stop := "end_turn"
	if call != nil {
		input := string(jsonfile.Marshal(call.Input, ""))
		quoted := strings.TrimSpace(string(jsonfile.Marshal(input, "")))
		start = fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, id, call.Tool)
		delta = `{"type":"input_json_delta","partial_json":` + quoted + `}`
		stop = "tool_use"
	}
	message := fmt.Sprintf(`{"id":"msg_%s","type":"message","role":"assistant","model":"scripted",`+
		`"content":[],"usage":{"input_tokens":1,"output_tokens":1}}`, cmp.Or(id, "end"))
	return event("message_start", `,"message":`+message) +
		event("content_block_start", `,"index":0,"content_block":`+start) +
		event("content_block_delta", `,"index":0,"delta":`+delta) +
		event("content_block_stop", `,"index":0`) +
		event("message_delta", `,"delta":{"stop_reason":"`+stop+`"},"usage":{"output_tokens":1}`) +
		event("message_stop", "")
}

// event is one server-sent event. Each of its further JSON members has a comma before it.
func event(kind, members string) string {
	return fmt.Sprintf("event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, members)
}
