package settings

import (
	"github.com/tailscale/hujson"

	"ccx/internal/agent"
	"ccx/internal/sys/jsonfile"
)

// Placeholders remembers the empty values that Add filled, by JSON pointer and
// with their exact text, so that Remove can put them back. "" stands for a blank file.
type Placeholders = agent.Placeholders

// Obstacle returns the fault for which Add has no list to put an entry in, or nil. The client overlooks such a one for most events.
func (d *Doc) Obstacle(entries []Entry) *jsonfile.Fault {
	if !d.Blank() && kindOf(&d.root) != '{' {
		return jsonfile.At(d.text, d.root.StartOffset, "the file must hold an object")
	}
	if hooks := member(&d.root, "hooks"); hooks != nil && kindOf(hooks) != '{' && kindOf(hooks) != 'n' {
		return jsonfile.At(d.text, hooks.StartOffset, "hooks must be an object")
	}
	for _, entry := range entries {
		list := member(member(&d.root, "hooks"), string(entry.Event))
		if list != nil && kindOf(list) != '[' && kindOf(list) != 'n' {
			return jsonfile.At(d.text, list.StartOffset, "hooks."+string(entry.Event)+" must be a list")
		}
	}
	return nil
}

// Add appends a group for each entry, in the file's own style. The file must have no Obstacle.
func (d *Doc) Add(entries []Entry) Placeholders {
	const hooksDepth, eventDepth, groupDepth = 1, 2, 3
	s := splicer{style: d.style(), filled: Placeholders{}}
	for _, entry := range entries {
		s.open(&d.root, "", &hujson.Object{})
		hooks := s.child(&d.root, "", "hooks", hooksDepth, &hujson.Object{})
		list := s.child(hooks, "/hooks", string(entry.Event), eventDepth, &hujson.Array{})
		added := s.render(entry.group(), groupDepth)
		added.BeforeExtra = s.makeRoom(list, groupDepth)
		array := list.Value.(*hujson.Array)
		array.Elements = append(array.Elements, added)
	}
	return s.filled
}

type splicer struct {
	style
	filled Placeholders
}

// open readies a value that exists to take children, noting its text if it is empty.
func (s splicer) open(v *hujson.Value, pointer string, container hujson.ValueTrimmed) {
	if hasItems(v) {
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
	added := newMember(name, container)
	added.Name.BeforeExtra = s.makeRoom(parent, depth)
	if s.indent != "" {
		added.Value.BeforeExtra = hujson.Extra(" ")
	}
	object := parent.Value.(*hujson.Object)
	object.Members = append(object.Members, added)
	return member(parent, name)
}
