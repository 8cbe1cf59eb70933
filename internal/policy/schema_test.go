package policy

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"testing"
)

// node is as much of a schema as gives its shape.
type node struct {
	Type, Description string
	Properties        map[string]node
	Others            json.RawMessage `json:"additionalProperties"`
}

func TestSchemaHasTheShapeOfTheConfig(t *testing.T) {
	t.Parallel()
	sameShape(t, FileName, []byte(Schema), reflect.TypeFor[Policy]())
}

func sameShape(t *testing.T, where string, schema []byte, of reflect.Type) {
	t.Helper()
	var n node
	if err := json.Unmarshal(schema, &n); err != nil {
		t.Fatal(where, err)
	}
	n.holdAgainst(t, where, of)
}

func (n node) holdAgainst(t *testing.T, where string, of reflect.Type) {
	t.Helper()
	if of.Kind() == reflect.Pointer {
		of = of.Elem()
	}
	types := map[reflect.Kind]string{reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Slice: "array", reflect.Map: "object", reflect.Struct: "object"}
	if n.Type != types[of.Kind()] && of != reflect.TypeFor[json.RawMessage]() {
		t.Errorf("%s: the schema has the type %q for a %s", where, n.Type, of)
	}
	switch of.Kind() {
	case reflect.Map:
		sameShape(t, where+".*", n.Others, of.Elem())
	case reflect.Struct:
		keys := keysOf(of)
		if got, want := slices.Sorted(maps.Keys(n.Properties)), slices.Sorted(maps.Keys(keys)); !slices.Equal(got, want) {
			t.Fatalf("%s: the schema has %q, and ccx reads %q", where, got, want)
		}
		for key, property := range n.Properties {
			if property.Description == "" {
				t.Errorf("%s.%s has no description", where, key)
			}
			property.holdAgainst(t, where+"."+key, keys[key])
		}
	}
}
