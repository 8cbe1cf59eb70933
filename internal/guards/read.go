package guards

import (
	"bytes"
	"strconv"

	"github.com/tidwall/gjson"

	"ccx/internal/jsonfile"
	"ccx/internal/repo"
	"ccx/internal/rules"
)

// read does without encoding/json, with which 200 repositories would add a quarter to the time of every hook.
// A file that is not as install writes it goes to that package after all, which says what is wrong, and where.
func read(path string) (Guards, error) {
	data, err := jsonfile.ReadText(path)
	if err != nil {
		return Guards{}, err
	}
	// gjson recurses without limit, and a stack overflow exits 2, at which the client would block every call.
	const deepest = 10_000
	mayNest := bytes.Count(data, []byte("[")) + bytes.Count(data, []byte("{"))
	if mayNest <= deepest && gjson.ValidBytes(data) {
		var r reader
		if g := r.guards(gjson.ParseBytes(data)); !r.surprised {
			return g, nil
		}
	}
	return jsonfile.Read[Guards](path)
}

// reader makes up for gjson, which turns a value of any type into one of any other without a word.
type reader struct{ surprised bool }

func (r *reader) expect(holds bool) { r.surprised = r.surprised || !holds }

func (r *reader) guards(object gjson.Result) (g Guards) {
	r.expect(object.IsObject())
	for key, value := range object.ForEach {
		switch key.Str {
		case "schema":
			g.Schema = r.integer(value)
		case "version":
			g.Version = r.text(value)
		case "failClosed":
			g.FailClosed = r.boolean(value)
		case "rules":
			g.Rules = list(r, value, func(id gjson.Result) rules.ID { return rules.ID(r.text(id)) })
		case "configRoots":
			g.ConfigRoots = list(r, value, r.text)
		case "repositories":
			g.Repositories = list(r, value, r.clone)
		default:
			r.surprised = true
		}
	}
	return g
}

func (r *reader) clone(object gjson.Result) (clone repo.Clone) {
	r.expect(object.IsObject())
	for key, value := range object.ForEach {
		switch key.Str {
		case "commonDir":
			clone.CommonDir = r.text(value)
		case "primary":
			clone.Primary = r.text(value)
		case "bare":
			clone.Bare = r.boolean(value)
		default:
			r.surprised = true
		}
	}
	return clone
}

func (r *reader) integer(value gjson.Result) int {
	n, err := strconv.Atoi(value.Raw)
	r.expect(err == nil)
	return n
}

func (r *reader) text(value gjson.Result) string {
	r.expect(value.Type == gjson.String)
	return value.Str
}

func (r *reader) boolean(value gjson.Result) bool {
	r.expect(value.IsBool())
	return value.Bool()
}

func list[T any](r *reader, array gjson.Result, read func(gjson.Result) T) (items []T) {
	r.expect(array.IsArray())
	for _, item := range array.ForEach {
		items = append(items, read(item))
	}
	return items
}
