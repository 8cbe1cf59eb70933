package scripted

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/sys/jsonfile"
)

// The APIs.
var (
	Responses = API{"/responses", readResponses, replyResponses}       // OpenAI's newer one
	Chat      = API{"/chat/completions", readChat, replyChat}          // OpenAI's older one, which many others copy
	Gemini    = API{":streamGenerateContent", readGemini, replyGemini} // Google's
)

// content is a message's text, which may arrive as one string or in parts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Text string }
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	for _, part := range parts {
		*c += content(part.Text + "\n")
	}
	return nil
}

func toJSON[T any](value T) string { return strings.TrimSpace(string(jsonfile.Marshal(value, ""))) }

type named struct{ Name agent.Tool }

func readResponses(body io.Reader) (request, error) {
	var in struct {
		Tools []struct {
			Name  agent.Tool
			Type  agent.Tool
			Tools []named // of a namespace
		}
		Input []struct {
			Type, Role      string
			Content, Output content
		}
	}
	err := json.NewDecoder(body).Decode(&in)
	r := request{tools: map[agent.Tool]bool{}}
	for _, tool := range in.Tools {
		for _, inner := range tool.Tools {
			r.tools[inner.Name] = true
		}
		if len(tool.Tools) == 0 {
			r.tools[cmp.Or(tool.Name, tool.Type)] = true
		}
	}
	for _, item := range in.Input {
		if strings.HasSuffix(item.Type, "_call_output") {
			r.results = append(r.results, string(item.Output))
		} else if item.Role != "assistant" {
			r.prompts = append(r.prompts, string(item.Content))
		}
	}
	return r, err
}

func replyResponses(id string, call *Call, _ request) []string {
	item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Done."}]}`
	if call != nil {
		fields := Args{"type": "function_call", "call_id": id, "name": string(call.Tool), "arguments": toJSON(call.Args)}
		if call.Text != "" {
			fields = Args{"type": "custom_tool_call", "call_id": id, "name": string(call.Tool), "input": call.Text}
		}
		if call.Namespace != "" {
			fields["namespace"] = call.Namespace
		}
		item = toJSON(fields)
	}
	return []string{
		fmt.Sprintf(`{"type":"response.created","response":{"id":"resp_%s"}}`, id),
		`{"type":"response.output_item.done","item":` + item + `}`,
		fmt.Sprintf(`{"type":"response.completed","response":{"id":"resp_%s"}}`, id),
	}
}

func readChat(body io.Reader) (request, error) {
	var in struct {
		Tools    []struct{ Function, Custom named }
		Messages []struct {
			Role    string
			Content content
		}
	}
	err := json.NewDecoder(body).Decode(&in)
	r := request{tools: map[agent.Tool]bool{}}
	for _, tool := range in.Tools {
		r.tools[cmp.Or(tool.Function.Name, tool.Custom.Name)] = true
	}
	for _, message := range in.Messages {
		if message.Role == "tool" {
			r.results = append(r.results, string(message.Content))
		} else if message.Role != "assistant" {
			r.prompts = append(r.prompts, string(message.Content))
		}
	}
	return r, err
}

func replyChat(id string, call *Call, _ request) []string {
	const chunk = `{"id":"chat_%s","object":"chat.completion.chunk","model":"scripted","choices":[{"index":0,%s}]}`
	delta, finish := `"content":"Done."`, "stop"
	if call != nil {
		body := fmt.Sprintf(`"type":"function","function":{"name":%q,"arguments":%s}`, call.Tool, toJSON(toJSON(call.Args)))
		if call.Text != "" {
			body = fmt.Sprintf(`"type":"custom","custom":{"name":%q,"input":%s}`, call.Tool, toJSON(call.Text))
		}
		delta, finish = fmt.Sprintf(`"tool_calls":[{"index":0,"id":%q,%s}]`, id, body), "tool_calls"
	}
	return []string{
		fmt.Sprintf(chunk, id, `"delta":{"role":"assistant",`+delta+`}`),
		fmt.Sprintf(chunk, id, `"delta":{},"finish_reason":"`+finish+`"`),
		"[DONE]",
	}
}

func readGemini(body io.Reader) (request, error) {
	var in struct {
		Tools    []struct{ FunctionDeclarations []named }
		Contents []struct {
			Role  string
			Parts []struct {
				Text             string
				FunctionResponse *struct {
					Response struct{ Output, Error string }
				}
			}
		}
	}
	err := json.NewDecoder(body).Decode(&in)
	r := request{tools: map[agent.Tool]bool{}}
	for _, group := range in.Tools {
		for _, tool := range group.FunctionDeclarations {
			r.tools[tool.Name] = true
		}
	}
	for _, turn := range in.Contents {
		for _, part := range turn.Parts {
			if answer := part.FunctionResponse; answer != nil {
				r.results = append(r.results, answer.Response.Output+answer.Response.Error)
			} else if turn.Role != "model" {
				r.prompts = append(r.prompts, part.Text)
			}
		}
	}
	return r, err
}

func replyGemini(id string, call *Call, r request) []string {
	const finishTool = "complete_task" // by which alone a subagent may end
	if r.tools[finishTool] && call == nil {
		call = &Call{Tool: finishTool, Args: Args{"result": "Done."}}
	}
	part := `{"text":"Done."}`
	if call != nil {
		part = fmt.Sprintf(`{"functionCall":{"id":%q,"name":%q,"args":%s}}`, id, call.Tool, toJSON(call.Args))
	}
	return []string{`{"candidates":[{"content":{"role":"model","parts":[` + part + `]},"finishReason":"STOP"}]}`}
}
