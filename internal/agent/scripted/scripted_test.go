package scripted

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

func TestTheModelFollowsItsScriptAndIsNoProxy(t *testing.T) {
	t.Parallel()
	const path, opening = "/v1/chat/completions", `{"tools": [{"function": {"name": "bash"}}], "messages": [{"role": "user", "content": "hello"}`
	const answered = opening + `, {"role": "tool", "content": [{"text": "clean"}]}]}`
	var finished []string
	model := &Model{
		API: Chat, Script: Script{Main: {{Tool: "bash", Args: Args{"command": "git status"}}}},
		Finished: func(id string) { finished = append(finished, id) },
	}
	for _, c := range []struct {
		method, target, body string
		status               int
		says                 string
	}{
		{"POST", path, "{}", http.StatusOK, "Done."},
		{"POST", path, opening + "]}", http.StatusOK, "git status"},
		{"POST", path, answered, http.StatusOK, "Done."},
		{"POST", path, answered, http.StatusOK, "Done."},
		{"POST", path, "{", http.StatusForbidden, "refused"},
		{"POST", "/other", "{}", http.StatusForbidden, "refused"},
		{"POST", "http://example.invalid" + path, "{}", http.StatusForbidden, "refused"},
		{"CONNECT", "example.invalid:443", "", http.StatusForbidden, "refused"},
	} {
		reply := httptest.NewRecorder()
		localOnly(model)(reply, httptest.NewRequest(c.method, c.target, strings.NewReader(c.body)))
		if reply.Code != c.status || !strings.Contains(reply.Body.String(), c.says) {
			t.Errorf("%s %s: got %d %q, want %d with %q", c.method, c.target, reply.Code, reply.Body, c.status, c.says)
		}
	}
	if got := model.Transcript().Results[Main]; !slices.Equal(got, []string{"clean\n"}) || !slices.Equal(finished, []string{Main.CallID(0)}) {
		t.Errorf("it learnt %q, and told of %q", got, finished)
	}
}
