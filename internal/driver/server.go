package driver

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/textproto"
	"strconv"
	"strings"
)

// This is as much HTTP as the client needs, one request to a connection.
// net/http would bring TLS along, which adds a tenth to the time of every hook.

// reply is an HTTP response.
type reply struct{ status, contentType, body string }

var refused = reply{"403 Forbidden", "text/plain", "refused\n"}

// serve answers until the listener is closed. A request to a proxy has a host in place of a path.
func serve(listener net.Listener, answer func(path string, body []byte) reply) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer func() { _ = conn.Close() }()
			r := refused
			if path, body, err := readRequest(conn); err == nil {
				r = answer(path, body)
			}
			fmt.Fprintf(conn, "HTTP/1.1 %s\r\nContent-Type: %s\r\nContent-Length: %d\r\nConnection: close\r\n\r\n%s",
				r.status, r.contentType, len(r.body), r.body)
		}()
	}
}

func readRequest(conn io.Reader) (path string, body []byte, err error) {
	const largest = 64 << 20
	in := textproto.NewReader(bufio.NewReader(io.LimitReader(conn, largest)))
	line, lineErr := in.ReadLine()
	header, err := in.ReadMIMEHeader()
	words := strings.Fields(line)
	if err != nil || lineErr != nil || len(words) != 3 {
		return "", nil, errors.New("not an HTTP request")
	}
	path, _, _ = strings.Cut(words[1], "?")
	if header.Get("Transfer-Encoding") == "chunked" {
		body, err = readChunks(in)
		return path, body, err
	}
	length, _ := strconv.ParseInt(header.Get("Content-Length"), 10, 64) // none, if there is no body
	body, err = io.ReadAll(io.LimitReader(in.R, length))
	return path, body, err
}

func readChunks(in *textproto.Reader) (body []byte, err error) {
	for {
		line, _ := in.ReadLine() // what is cut short is no number
		size, err := strconv.ParseInt(line, 16, 64)
		if err != nil {
			return nil, err
		}
		chunk, err := io.ReadAll(io.LimitReader(in.R, size))
		body = append(body, chunk...)
		if _, endErr := in.ReadLine(); size == 0 || err != nil || endErr != nil {
			return body, errors.Join(err, endErr)
		}
	}
}
