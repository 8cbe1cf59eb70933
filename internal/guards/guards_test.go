package guards

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"ccx/internal/disk"
	"ccx/internal/home"
	"ccx/internal/jsonfile"
)

func TestReadAgreesWithEncodingJSON(t *testing.T) {
	t.Parallel()
	const sound = `{"schema": 1, "rules": ["push"], "version": "1.2.3", "failClosed": true, "configRoots": ["/c"],
		"repositories": [{"commonDir": "/a/.git", "primary": "/a \u00e9"}, {"commonDir": "/b", "bare": true}]}`
	for name, edit := range map[string][2]string{
		"as written":           {"", ""},
		"an unknown key":       {`"schema"`, `"later": [{}], "schema"`},
		"a null list":          {`["/c"]`, `null`},
		"a fractional schema":  {`1,`, `1.5,`},
		"a numeric version":    {`"1.2.3"`, `1`},
		"a quoted failClosed":  {`true,`, `"true",`},
		"a numeric bare":       {`true}`, `1}`},
		"a primary in a list":  {`"/a \u00e9"`, `["/a"]`},
		"a rule as a number":   {`"push"`, `1`},
		"a clone as a string":  {`{"commonDir": "/b", "bare": true}`, `"/b"`},
		"a key in other case":  {`"repositories"`, `"Repositories"`},
		"cut short":            {`]}`, ``},
		"nested without limit": {`["/c"]`, strings.Repeat("[", disk.MaxText-len(sound))},
	} {
		path := home.Dir(t.TempDir()).Guards()
		if err := os.WriteFile(path, []byte(strings.Replace(sound, edit[0], edit[1], 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := read(path)
		want, wantErr := jsonfile.Read[Guards](path)
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v (%v), want %+v (%v)", name, got, err, want, wantErr)
		}
	}
}
