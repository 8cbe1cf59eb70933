package driver

import (
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
)

func TestServerUnderstandsARealHTTPClient(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	go serve(listener, func(path string, body []byte) reply { return reply{"200 OK", "text/plain", path + " " + string(body)} })
	long := strings.Repeat("a line\r\n", 20_000)
	for name, body := range map[string]io.Reader{"sized": strings.NewReader(long), "chunked": io.MultiReader(strings.NewReader(long))} {
		response, err := http.Post("http://"+listener.Addr().String()+"/v1/messages?beta=true", "text/plain", body)
		if err != nil {
			t.Fatal(err)
		}
		got, err := io.ReadAll(response.Body)
		if _ = response.Body.Close(); err != nil || string(got) != "/v1/messages "+long {
			t.Errorf("%s: %.40q, %v", name, got, err)
		}
	}
}

func TestTheAPIRefusesToBeAProxy(t *testing.T) {
	t.Parallel()
	for request, want := range map[string]string{
		"POST /v1/messages":                       "200 OK",
		"POST http://example.invalid/v1/messages": refused.status,
		"CONNECT example.invalid:443":             refused.status,
	} {
		path, body, err := readRequest(strings.NewReader(request + " HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}"))
		if got := new(api).answer(path, body); err != nil || got.status != want {
			t.Errorf("%s: %+v, %v", request, got, err)
		}
	}
}
