package driver

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestTheAPIAnswersOnlyItsOwnCalls(t *testing.T) {
	t.Parallel()
	opening := `{"tools": [{"name": "Bash"}], "messages": [{"content": "` + Main.prompt() + `"}]}`
	for _, c := range []struct {
		method, target, body string
		status               int
		says                 string
	}{
		{"POST", "/v1/messages?beta=true", opening, http.StatusOK, "git status"},
		{"POST", "/v1/messages", "{}", http.StatusOK, "end_turn"},
		{"POST", "/v1/messages/count_tokens", "{}", http.StatusOK, "input_tokens"},
		{"POST", "/v1/messages", "{", http.StatusForbidden, "refused"},
		{"GET", "/other", "", http.StatusForbidden, "refused"},
	} {
		reply := httptest.NewRecorder()
		newAPI(Script{Main: {Bash("git status")}}).ServeHTTP(reply, httptest.NewRequest(c.method, c.target, strings.NewReader(c.body)))
		if reply.Code != c.status || !strings.Contains(reply.Body.String(), c.says) {
			t.Errorf("%s %s: got %d %q, want %d with %q", c.method, c.target, reply.Code, reply.Body, c.status, c.says)
		}
	}
}
