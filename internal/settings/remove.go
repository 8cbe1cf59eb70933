package settings

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Remove takes out every handler that owned accepts, wherever under "hooks" it
// now sits, and then each container that this leaves empty. It is the exact
// inverse of Add, and reports whether it changed anything.
func (d *Doc) Remove(owned func(Entry) bool, filled Placeholders) bool {
	r := remover{filled: filled}
	handler := func(v *hujson.Value) bool {
		ours := owned(readHandler(v))
		r.changed = r.changed || ours
		return ours
	}
	group := func(v *hujson.Value) bool { return dropElements(member(v, "hooks"), handler) }
	emptied := r.dropMembers(&d.root, "", func(name string, hooks *hujson.Value) bool {
		return name == "hooks" && r.dropMembers(hooks, "/hooks", func(_ string, list *hujson.Value) bool {
			return dropElements(list, group)
		})
	})
	if emptied && !r.restore(&d.root, "") {
		d.root.Value = &hujson.Object{}
	}
	return r.changed
}

type remover struct {
	filled  Placeholders
	changed bool
}

// dropElements removes the elements that drop accepts, and reports whether that emptied the list.
func dropElements(v *hujson.Value, drop func(*hujson.Value) bool) (emptied bool) {
	if len(elementsOf(v)) == 0 {
		return false
	}
	array := v.Value.(*hujson.Array)
	for i := len(array.Elements) - 1; i >= 0; i-- {
		if element := array.Elements[i]; drop(&array.Elements[i]) {
			if array.Elements = slices.Delete(array.Elements, i, i+1); i < len(array.Elements) {
				handOver(&array.Elements[i].BeforeExtra, element.BeforeExtra, element.AfterExtra, i == 0)
			} else {
				handOver(&array.AfterExtra, element.BeforeExtra, element.AfterExtra, false)
				if i > 0 && element.AfterExtra == nil {
					endList(&array.Elements[i-1], &array.AfterExtra)
				}
			}
		}
	}
	return len(array.Elements) == 0 && array.AfterExtra.IsStandard()
}

// dropMembers removes the members whose value empty empties, unless they were
// there before ccx, and reports whether that emptied the object.
func (r *remover) dropMembers(v *hujson.Value, pointer string, empty func(string, *hujson.Value) bool) (emptied bool) {
	if len(membersOf(v)) == 0 {
		return false
	}
	object := v.Value.(*hujson.Object)
	for i := len(object.Members) - 1; i >= 0; i-- {
		name, value := stringOf(&object.Members[i].Name), &object.Members[i].Value
		if !empty(name, value) || r.restore(value, pointer+"/"+name) {
			continue
		}
		// Removing the last of two duplicates would bring the first to life.
		if slices.ContainsFunc(object.Members[:i], func(m hujson.ObjectMember) bool { return stringOf(&m.Name) == name }) {
			continue
		}
		before, after := object.Members[i].Name.BeforeExtra, value.AfterExtra
		if object.Members = slices.Delete(object.Members, i, i+1); i < len(object.Members) {
			handOver(&object.Members[i].Name.BeforeExtra, before, after, i == 0)
		} else {
			handOver(&object.AfterExtra, before, after, false)
			if i > 0 && after == nil {
				endList(&object.Members[i-1].Value, &object.AfterExtra)
			}
		}
	}
	return len(object.Members) == 0 && object.AfterExtra.IsStandard()
}

// handOver passes on what stood around a removed item: always its comments,
// and its leading space when the next item becomes the first.
func handOver(next *hujson.Extra, before, after hujson.Extra, first bool) {
	switch {
	case !before.IsStandard() || !after.IsStandard():
		*next = slices.Concat(before, after, *next)
	case first && next.IsStandard():
		*next = before
	}
}

// endList makes an item the last of its container. The parser's sign for a
// trailing comma is space kept on the last item, so that moves to the container.
func endList(last *hujson.Value, end *hujson.Extra) {
	*end, last.AfterExtra = slices.Concat(last.AfterExtra, *end), nil
}

// restore puts a placeholder back. It takes nothing but an empty value from
// the manifest, which could have been tampered with.
func (r *remover) restore(v *hujson.Value, pointer string) bool {
	text, ok := r.filled[pointer]
	if ok && text == "" && pointer == "" {
		v.Value = nil
		return true
	}
	was, err := hujson.Parse([]byte(text))
	if err != nil || !slices.Contains([]string{"{}", "[]", "null"}, strings.Join(strings.Fields(text), "")) {
		return false
	}
	v.Value = was.Value
	return true
}
