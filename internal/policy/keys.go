package policy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
)

// unknownKey is a key that ccx does not know, with the keys that lead to it.
type unknownKey struct {
	path    []string
	nearest string
}

func (k unknownKey) String() string {
	nearest := append(slices.Clone(k.path[:len(k.path)-1]), k.nearest)
	return fmt.Sprintf("unknown key %q (the nearest is %q)", strings.Join(k.path, "."), strings.Join(nearest, "."))
}

// isInHook reports whether the key is in a hook, where it is an error: a misspelt key would quietly weaken a check.
func (k unknownKey) isInHook() bool { return len(k.path) == 3 && strings.EqualFold(k.path[0], "hooks") }

// UnknownKeys is Warnings with line numbers.
func (p Policy) UnknownKeys() (faults []*jsonfile.Fault) {
	for _, key := range p.unknown {
		if !key.isInHook() {
			faults = append(faults, p.FaultAt(key.String(), key.path...))
		}
	}
	return faults
}

// FaultAt is a fault on the line of the key that a path of keys leads to.
func (p Policy) FaultAt(cause string, path ...string) *jsonfile.Fault {
	return jsonfile.At(p.content, keyOffset(p.content, path), cause)
}

// keyOffset finds where a key ends in a JSON object. Of two with the same name, the last counts, as it does in decoding.
func keyOffset(object []byte, path []string) (offset int) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if open, _ := decoder.Token(); open != json.Delim('{') || len(path) == 0 {
		return 0
	}
	for decoder.More() {
		token, _ := decoder.Token()
		key, _ := token.(string)
		keyEnd := int(decoder.InputOffset())
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			break
		}
		if !strings.EqualFold(key, path[0]) {
			continue
		}
		offset = keyEnd
		if inner := keyOffset(value, path[1:]); inner > 0 {
			offset = int(decoder.InputOffset()) - len(value) + inner
		}
	}
	return offset
}

// unknownKeys lists the keys of a JSON object, and of those within it, that the Go type does not have.
// within is the path of keys that leads to it.
func unknownKeys(content []byte, t reflect.Type, within []string) (unknown []unknownKey) {
	var members map[string]json.RawMessage
	if t.Kind() != reflect.Struct && t.Kind() != reflect.Map || json.Unmarshal(content, &members) != nil {
		return nil
	}
	keys := slices.Sorted(maps.Keys(members))
	if t.Kind() == reflect.Map { // whose keys are the user's own names
		for _, key := range keys {
			unknown = append(unknown, unknownKeys(members[key], t.Elem(), slices.Concat(within, []string{key}))...)
		}
		return unknown
	}
	known := keysOf(t)
	names := slices.Sorted(maps.Keys(known))
	for _, key := range keys {
		// Keys are read whatever their case, as PowerShell reads them.
		if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, key) }); i >= 0 {
			unknown = append(unknown, unknownKeys(members[key], known[names[i]], slices.Concat(within, []string{key}))...)
		} else {
			unknown = append(unknown, unknownKey{slices.Concat(within, []string{key}), text.Nearest(key, names)})
		}
	}
	return unknown
}

// keysOf gives the type of each JSON key that a struct has.
func keysOf(t reflect.Type) map[string]reflect.Type {
	keys := map[string]reflect.Type{}
	for field := range t.Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
			keys[key] = field.Type
		}
	}
	return keys
}
