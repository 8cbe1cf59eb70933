package client

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"ccx/internal/jsonfile"
)

func TestTheShortCutReadsAsEncodingJSONDoes(t *testing.T) {
	t.Parallel()
	takesIt := map[string]bool{
		`{"tool_input": {"command": "a\n\"b\" \u00e9 \ud83d\ude00 \/ \\u0041"}, "c\u0077d": "/x"}`: true,
		`{"tool_input": {"command": "first", "command": "last"}}`:                                  true,
		`{"tool_input": {"command": "\ud83d\u003b rm x"}}`:                                         false,
		"{\"cwd\": \"\xff\"}": false, `{"tool_input": {"command": 5}}`: false, `{"cwd": null}`: false, `[]`: false, `{"cwd": "/x"`: false,
	}
	files, _ := filepath.Glob("../../testdata/payloads/*.json")
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		takesIt[string(data)] = strings.Contains(file, ".Bash.") || strings.Contains(file, ".Monitor.")
	}
	for payload, want := range takesIt {
		var slow Call
		err := json.Unmarshal([]byte(payload), &slow)
		if quick, ok := jsonfile.Quick([]byte(payload), quickCall); ok != want || ok && (err != nil || !reflect.DeepEqual(quick, slow)) {
			t.Errorf("%s\ngives %+v (%t), not %+v (%v)", payload, quick, ok, slow, err)
		}
	}
	if len(files) == 0 {
		t.Error("no real payload was tried")
	}
}
