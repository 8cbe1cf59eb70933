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
	for i := range slices.Backward(array.Elements) {
		if drop(&array.Elements[i]) {
			closeUp(v, i)
			array.Elements = slices.Delete(array.Elements, i, i+1)
		}
	}
	return len(array.Elements) == 0 && array.AfterExtra.IsStandard()
}

// closeUp passes on what stands around an item that is about to be removed: always
// its comments, and its leading space when the next item becomes the first.
func closeUp(container *hujson.Value, i int) {
	items, next := itemsOf(container)
	before, after := *items[i].before, *items[i].after
	last := i == len(items)-1
	if !last {
		next = items[i+1].before
	}
	switch {
	case !before.IsStandard() || !after.IsStandard():
		*next = slices.Concat(before, after, *next)
	case i == 0 && !last && next.IsStandard():
		*next = before
	}
	// The parser's sign for a trailing comma is space kept on the last item, so the new last one's moves to the container.
	if last && i > 0 && after == nil {
		*next = slices.Concat(*items[i-1].after, *next)
		*items[i-1].after = nil
	}
}

// dropMembers removes the members whose value empty empties, unless they were
// there before ccx, and reports whether that emptied the object.
func (r *remover) dropMembers(v *hujson.Value, pointer string, empty func(string, *hujson.Value) bool) (emptied bool) {
	if len(membersOf(v)) == 0 {
		return false
	}
	object := v.Value.(*hujson.Object)
	for i := range slices.Backward(object.Members) {
		name, value := stringOf(&object.Members[i].Name), &object.Members[i].Value
		if !empty(name, value) || r.restore(value, pointer+"/"+name) {
			continue
		}
		// Removing the last of two duplicates would bring the first to life.
		if slices.ContainsFunc(object.Members[:i], func(m hujson.ObjectMember) bool { return stringOf(&m.Name) == name }) {
			continue
		}
		closeUp(v, i)
		object.Members = slices.Delete(object.Members, i, i+1)
	}
	return len(object.Members) == 0 && object.AfterExtra.IsStandard()
}

// restore puts a placeholder back. It takes nothing but an empty value from
// the manifest, which could have been tampered with.
func (r *remover) restore(v *hujson.Value, pointer string) bool {
	text, ok := r.filled[pointer]
	// A file that someone has since put a comment in is no longer blank, and must not be taken for ccx's own.
	if ok && text == "" && pointer == "" && v.BeforeExtra.IsStandard() && v.AfterExtra.IsStandard() {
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
