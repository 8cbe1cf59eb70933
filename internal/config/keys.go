package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"ccx/internal/text"
)

// unknownKeys holds a JSON object, and those within it, against the type that it is read into.
// within is the path of keys that leads to it, with a dot after each.
func unknownKeys(content []byte, t reflect.Type, within string) (warnings []string) {
	var members map[string]json.RawMessage
	if t.Kind() != reflect.Struct && t.Kind() != reflect.Map || json.Unmarshal(content, &members) != nil {
		return nil
	}
	keys := slices.Sorted(maps.Keys(members))
	if t.Kind() == reflect.Map { // whose keys are the user's own names
		for _, key := range keys {
			warnings = append(warnings, unknownKeys(members[key], t.Elem(), within+key+".")...)
		}
		return warnings
	}
	known := keysOf(t)
	names := slices.Sorted(maps.Keys(known))
	for _, key := range keys {
		// Keys are read whatever their case, as PowerShell reads them.
		if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, key) }); i >= 0 {
			warnings = append(warnings, unknownKeys(members[key], known[names[i]], within+key+".")...)
		} else {
			warnings = append(warnings, fmt.Sprintf("unknown key %q (the nearest is %q)", within+key, within+text.Nearest(key, names)))
		}
	}
	return warnings
}

// keysOf gives the type of each JSON key that a struct has.
func keysOf(t reflect.Type) map[string]reflect.Type {
	keys := map[string]reflect.Type{}
	for field := range t.Fields() {
		if key := field.Tag.Get("json"); key != "" && key != "-" {
			keys[key] = field.Type
		}
	}
	return keys
}
