package settings

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"ccx/internal/jsonfile"
)

// Placeholders remembers the empty values that Add filled, by JSON pointer and
// with their exact text, so that Remove can put them back. "" stands for a blank file.
type Placeholders map[string]string

// Obstacle returns the fault for which Add has no list to put an entry in, or nil. The client overlooks such a one for most events.
func (d *Doc) Obstacle(entries []Entry) *jsonfile.Fault {
	for _, entry := range entries {
		if list := member(member(&d.root, "hooks"), string(entry.Event)); list != nil && kindOf(list) != '[' && kindOf(list) != 'n' {
			return jsonfile.At(d.text, list.StartOffset, "hooks."+string(entry.Event)+" must be a list")
		}
	}
	return nil
}

// Add appends a group for each entry, in the file's own style. The file must have no Flaw and no Obstacle.
func (d *Doc) Add(entries []Entry) Placeholders {
	s := splicer{style: d.style(), filled: Placeholders{}}
	for _, entry := range entries {
		s.open(&d.root, "", &hujson.Object{})
		hooks := s.child(&d.root, "", "hooks", 1, &hujson.Object{})
		list := s.child(hooks, "/hooks", string(entry.Event), 2, &hujson.Array{})

		array := list.Value.(*hujson.Array)
		value := s.render(entry.group(), 3)
		if n := len(array.Elements); n > 0 {
			value.BeforeExtra = s.gapLike(array.Elements[n-1].BeforeExtra, 3)
		} else {
			value.BeforeExtra, array.AfterExtra = s.gap(3), s.gap(2)
		}
		array.Elements = append(array.Elements, value)
	}
	return s.filled
}

type splicer struct {
	style
	filled Placeholders
}

// open readies a value that exists to take children, noting its text if it is empty.
func (s splicer) open(v *hujson.Value, pointer string, container hujson.ValueTrimmed) {
	if len(membersOf(v))+len(elementsOf(v)) > 0 {
		return
	}
	s.filled[pointer] = ""
	if v.Value != nil {
		s.filled[pointer] = string(hujson.Value{Value: v.Value}.Pack())
	}
	v.Value = container
}

// child returns the member that the client sees under name, adding it if there is none.
func (s splicer) child(parent *hujson.Value, pointer, name string, depth int, container hujson.ValueTrimmed) *hujson.Value {
	if v := member(parent, name); v != nil {
		s.open(v, pointer+"/"+name, container)
		return v
	}
	object := parent.Value.(*hujson.Object)
	added := hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(name)}, Value: hujson.Value{Value: container}}
	if s.indent != "" {
		added.Value.BeforeExtra = hujson.Extra(" ")
	}
	if n := len(object.Members); n > 0 {
		added.Name.BeforeExtra = s.gapLike(object.Members[n-1].Name.BeforeExtra, depth)
	} else {
		added.Name.BeforeExtra, object.AfterExtra = s.gap(depth), s.gap(depth-1)
	}
	object.Members = append(object.Members, added)
	return &object.Members[len(object.Members)-1].Value
}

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

// gapLike lines an item up with its neighbour, when that starts a line.
func (s style) gapLike(neighbour hujson.Extra, depth int) hujson.Extra {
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
