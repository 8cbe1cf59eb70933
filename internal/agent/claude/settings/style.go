package settings

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"ccx/internal/sys/jsonfile"
)

// style is how a file is laid out. indent is "" for a file on one line.
type style struct{ newline, indent string }

func (d *Doc) style() style {
	s := style{newline: "\n", indent: "  "}
	if bytes.Contains(d.text, []byte("\r\n")) {
		s.newline = "\r\n"
	}
	if members := membersOf(&d.root); len(members) > 0 {
		before := string(members[0].Name.BeforeExtra)
		s.indent = ""
		if i := strings.LastIndexByte(before, '\n'); i >= 0 {
			s.indent = strings.Trim(before[i+1:], "\r")
		}
	}
	return s
}

// gap is the white space before an item at a depth.
func (s style) gap(depth int) hujson.Extra {
	if s.indent == "" {
		return nil
	}
	return hujson.Extra(s.newline + strings.Repeat(s.indent, depth))
}

// makeRoom readies a container for one more item, and returns the space to put before that.
// It lines the item up with its neighbour, when that starts a line.
func (s style) makeRoom(container *hujson.Value, depth int) hujson.Extra {
	items, end := itemsOf(container)
	if len(items) == 0 {
		*end = s.gap(depth - 1)
		return s.gap(depth)
	}
	neighbour := *items[len(items)-1].before
	if i := bytes.LastIndexByte(neighbour, '\n'); i >= 0 {
		return slices.Concat(hujson.Extra(s.newline), neighbour[i+1:])
	}
	return s.gap(depth)
}

func (s style) render(g group, depth int) hujson.Value {
	text := bytes.TrimSpace(jsonfile.Marshal(g, s.indent))
	value, err := hujson.Parse(bytes.ReplaceAll(text, []byte("\n"), s.gap(depth)))
	if err != nil {
		panic(err) // it is JSON that we have just written
	}
	return value
}
