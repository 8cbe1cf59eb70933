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
	if json.Unmarshal(content, &members) != nil {
		return nil // it is no object
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		switch t.Kind() {
		case reflect.Map: // whose keys are the user's own names
			warnings = append(warnings, unknownKeys(members[key], t.Elem(), within+key+".")...)
		case reflect.Struct:
			known := keysOf(t)
			nearest := text.Nearest(key, slices.Sorted(maps.Keys(known)))
			if strings.EqualFold(nearest, key) { // keys are read whatever their case, as PowerShell reads them
				warnings = append(warnings, unknownKeys(members[key], known[nearest], within+key+".")...)
			} else {
				warnings = append(warnings, fmt.Sprintf("unknown key %q (the nearest is %q)", within+key, within+nearest))
			}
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
