package driver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"ccx/internal/agent"
	"ccx/internal/sys/jsonfile"
)

// api simulates the model: it answers each request with its conversation's next call.
type api struct {
	script Script

	mu       sync.Mutex
	outcomes map[string]Outcome // by tool use id
	contexts map[Conversation]string
	tools    map[agent.Tool]bool
}

func newAPI(script Script) *api {
	return &api{script: script, outcomes: map[string]Outcome{}, contexts: map[Conversation]string{}, tools: map[agent.Tool]bool{}}
}

type request struct {
	Tools []struct {
		Name agent.Tool `json:"name"`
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

// CallID is the id that the scripted model gives a call.
func CallID(conversation Conversation, step int) string {
	return fmt.Sprintf("toolu_%s_%d", conversation, step)
}

// ServeHTTP answers the two calls that a session needs.
func (a *api) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var req request
	switch {
	case r.URL.Path == "/v1/messages/count_tokens":
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"input_tokens":1}`)
	case r.URL.Path == "/v1/messages" && json.NewDecoder(r.Body).Decode(&req) == nil:
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, stream(a.next(req)))
	default:
		http.Error(w, "refused", http.StatusForbidden)
	}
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
		context.WriteString(message.Content.text() + "\n")
		for _, b := range message.Content {
			if b.Type == "tool_result" {
				context.WriteString(b.Content.text() + "\n")
				a.outcomes[b.ToolUseID] = Outcome{Failed: b.IsError, Text: b.Content.text()}
			}
		}
	}
	for conversation, calls := range a.script {
		if strings.Contains(req.Messages[0].Content.text(), conversation.prompt()) {
			a.contexts[conversation] = context.String()
			for step, call := range calls {
				if _, done := a.outcomes[CallID(conversation, step)]; done {
					continue
				}
				if call.Choose != nil {
					call = call.Choose(context.String())
				}
				return CallID(conversation, step), &call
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
			if outcome, made := a.outcomes[CallID(conversation, step)]; made {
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
