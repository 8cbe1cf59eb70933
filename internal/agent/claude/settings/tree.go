package settings

import (
	"iter"
	"slices"

	"github.com/tailscale/hujson"
)

// These helpers take nil, or a value of another type, as empty.

func membersOf(v *hujson.Value) []hujson.ObjectMember {
	if v != nil {
		if object, ok := v.Value.(*hujson.Object); ok {
			return object.Members
		}
	}
	return nil
}

func elementsOf(v *hujson.Value) []hujson.Value {
	if v != nil {
		if array, ok := v.Value.(*hujson.Array); ok {
			return array.Elements
		}
	}
	return nil
}

func literal(v *hujson.Value) hujson.Literal {
	if v == nil {
		return nil
	}
	l, _ := v.Value.(hujson.Literal)
	return l
}

func kindOf(v *hujson.Value) hujson.Kind {
	if v == nil || v.Value == nil {
		return 0
	}
	return v.Value.Kind()
}

func isTrue(v *hujson.Value) bool { return kindOf(v) == 't' }

func stringOf(v *hujson.Value) string {
	if kindOf(v) != '"' {
		return ""
	}
	return literal(v).String()
}

func stringsOf(v *hujson.Value) []string {
	if kindOf(v) != '[' {
		return nil
	}
	values, elements := []string{}, elementsOf(v)
	for i := range elements {
		values = append(values, stringOf(&elements[i]))
	}
	return values
}

// member returns the value that the client sees for a key: the last one.
func member(v *hujson.Value, name string) *hujson.Value {
	members := membersOf(v)
	for i := range slices.Backward(members) {
		if stringOf(&members[i].Name) == name {
			return &members[i].Value
		}
	}
	return nil
}

// effectiveMembers yields an object's members in order, less those that a later duplicate hides.
func effectiveMembers(v *hujson.Value) iter.Seq2[string, *hujson.Value] {
	return func(yield func(string, *hujson.Value) bool) {
		members := membersOf(v)
		last := make(map[string]int, len(members))
		for i := range members {
			last[stringOf(&members[i].Name)] = i
		}
		for i := range members {
			if name := stringOf(&members[i].Name); last[name] == i && !yield(name, &members[i].Value) {
				return
			}
		}
	}
}

// item is an element or a member, by where it keeps the text around it.
type item struct{ before, after *hujson.Extra }

// itemsOf returns those of a list or an object, and the text before its closing bracket.
func itemsOf(v *hujson.Value) (items []item, end *hujson.Extra) {
	switch container := v.Value.(type) {
	case *hujson.Array:
		for i := range container.Elements {
			items = append(items, item{&container.Elements[i].BeforeExtra, &container.Elements[i].AfterExtra})
		}
		end = &container.AfterExtra
	case *hujson.Object:
		for i := range container.Members {
			items = append(items, item{&container.Members[i].Name.BeforeExtra, &container.Members[i].Value.AfterExtra})
		}
		end = &container.AfterExtra
	}
	return items, end
}

func hasItems(v *hujson.Value) bool { return len(membersOf(v))+len(elementsOf(v)) > 0 }

func newMember(name string, value hujson.ValueTrimmed) hujson.ObjectMember {
	return hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(name)}, Value: hujson.Value{Value: value}}
}
