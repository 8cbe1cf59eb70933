package scripted

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"ccx/internal/agent"
)

// Speaker is the main agent or its subagent.
type Speaker string

// The speakers.
const (
	Main     Speaker = "main"
	Subagent Speaker = "subagent"
)

// Prompt is the text that must open a speaker's conversation.
func (s Speaker) Prompt() string { return "Follow the script for the " + string(s) + " conversation." }

// CallID is the id that the model gives to one of a speaker's calls.
func (s Speaker) CallID(step int) string { return fmt.Sprintf("call_%s_%d", s, step) }

// Args are a call's parameters.
type Args map[string]string

// Call is a tool call for the model to make.
type Call struct {
	Tool agent.Tool
	Args Args
	// Text replaces Args for a tool that takes free text.
	Text string
	// Namespace is the group that the tool is in, if the client has those.
	Namespace string
	// Choose, if set, gives the call from all that the model has been told so far.
	Choose func(told string) Call
}

// Script is each speaker's calls, in order.
type Script map[Speaker][]Call

// Transcript is what the model learnt.
type Transcript struct {
	Results map[Speaker][]string // of each call that was made
	Told    map[Speaker]string   // all the text of its last request, apart from its own calls
	Tools   []agent.Tool         // that the client offered, sorted
}

// request is what the model needs of a request, in any API.
type request struct {
	tools   map[agent.Tool]bool
	prompts []string
	results []string
}

// API is one provider's wire format.
type API struct {
	path  string // how the URL's path ends
	read  func(body io.Reader) (request, error)
	reply func(id string, call *Call, r request) (events []string) // a nil call ends the turn
}

// Model answers each request with its conversation's next call.
type Model struct {
	API    API
	Script Script
	// Finished, if set, is told once of each call whose result has arrived.
	Finished func(callID string)

	mu    sync.Mutex
	seen  Transcript
	tools map[agent.Tool]bool
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	req, err := m.API.read(r.Body)
	if err != nil || !strings.HasSuffix(r.URL.Path, m.API.path) {
		http.Error(w, "refused", http.StatusForbidden)
		return
	}
	speaker, id, call := m.next(req)
	if call == nil && speaker == Main {
		m.awaitSubagent(r)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range m.API.reply(id, call, req) {
		fmt.Fprintf(w, "data: %s\n\n", strings.TrimSpace(event))
	}
}

// next records the results in a request, and returns the call to make or nil.
func (m *Model) next(req request) (speaker Speaker, id string, call *Call) {
	prompts := strings.Join(req.prompts, "\n")
	switch {
	case len(req.tools) == 0: // a side request, such as for a title
		return "", "end", nil
	case strings.Contains(prompts, Subagent.Prompt()):
		speaker = Subagent
	default:
		speaker = Main
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.tools == nil {
		m.tools, m.seen = map[agent.Tool]bool{}, Transcript{Results: map[Speaker][]string{}, Told: map[Speaker]string{}}
	}
	maps.Copy(m.tools, req.tools)
	step, told := len(req.results), prompts+"\n"+strings.Join(req.results, "\n")
	if step > len(m.seen.Results[speaker]) && m.Finished != nil {
		m.Finished(speaker.CallID(step - 1))
	}
	m.seen.Results[speaker], m.seen.Told[speaker] = req.results, told
	if step >= len(m.Script[speaker]) {
		return speaker, "end", nil
	}
	next := m.Script[speaker][step]
	if next.Choose != nil {
		next = next.Choose(told)
	}
	return speaker, speaker.CallID(step), &next
}

// awaitSubagent keeps the session open, for a client that runs a subagent in the background.
func (m *Model) awaitSubagent(r *http.Request) {
	const patience, pause = 30 * time.Second, 20 * time.Millisecond
	for start := time.Now(); time.Since(start) < patience && r.Context().Err() == nil; time.Sleep(pause) {
		if len(m.Transcript().Results[Subagent]) >= len(m.Script[Subagent]) {
			return
		}
	}
}

// Transcript is what the model has learnt so far.
func (m *Model) Transcript() Transcript {
	m.mu.Lock()
	defer m.mu.Unlock()
	return Transcript{maps.Clone(m.seen.Results), maps.Clone(m.seen.Told), slices.Sorted(maps.Keys(m.tools))}
}
