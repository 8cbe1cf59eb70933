// Package scripted stands in for a model's API on loopback, so that a real client makes chosen tool calls with no account,
// network or cost.
package scripted

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"

	"ccx/internal/sys/child"
)

// Run serves an API for as long as a client runs. start is given the server's URL.
// The server is also the client's proxy, and refuses every request for another host, so that nothing leaves the machine.
func Run(ctx context.Context, api http.Handler, start func(url string) child.Process) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	url := "http://" + listener.Addr().String()
	client := start(url)
	client.Env = slices.Concat(client.Env, []string{"HTTP_PROXY=" + url, "HTTPS_PROXY=" + url, "NO_PROXY=127.0.0.1"})
	server := &http.Server{ReadHeaderTimeout: client.Limit, Handler: localOnly(api)}
	go func() { _ = server.Serve(listener) }() // it returns when the server is closed
	defer func() { _ = server.Close() }()

	result, err := client.Run(ctx)
	if err == nil && result.Exit != 0 {
		err = errors.New(result.Complaint())
	}
	return err
}

func localOnly(api http.Handler) http.HandlerFunc {
	const largest = 64 << 20
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Host != "" {
			http.Error(w, "refused", http.StatusForbidden)
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, largest)
		api.ServeHTTP(w, r)
	}
}
