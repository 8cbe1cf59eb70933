package guards

import (
	"os"
	"strings"
	"testing"

	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
)

func TestLoad(t *testing.T) {
	t.Parallel()
	const valid = `{"schema": 1, "rules": ["push"], "version": "1.2.3", "failClosed": true, "configRoots": ["/c"],
		"repositories": [{"commonDir": "/a/.git", "primary": "/a \u00e9"}, {"commonDir": "/b", "bare": true}]}`
	for name, c := range map[string]struct{ old, with, fault string }{
		"as written":           {},
		"a byte order mark":    {"", "\uFEFF", ""},
		"an unknown key":       {`"schema"`, `"later": [{}], "schema"`, ""},
		"a later format":       {`1,`, `2,`, "has format 2"},
		"no rules":             {`"push"`, ``, "lists no rules"},
		"a value's wrong type": {`true}`, `1}`, "line 2"},
		"cut short":            {`]}`, ``, "not valid JSON"},
		"nested without limit": {`["/c"]`, strings.Repeat("[", disk.MaxText-len(valid)), "not valid JSON"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := home.Dir(t.TempDir())
			if err := os.WriteFile(dir.Guards(), []byte(strings.Replace(valid, c.old, c.with, 1)), 0o600); err != nil {
				t.Fatal(err)
			}
			g, on, err := Load(dir)
			if c.fault != "" {
				if on || err == nil || !strings.Contains(err.Error(), c.fault) {
					t.Errorf("got %v, %v; want an error with %q", on, err, c.fault)
				}
			} else if err != nil || !on || !g.FailClosed || len(g.Repositories) != 2 || g.Repositories[0].Primary != "/a é" {
				t.Errorf("got %+v, %v, %v", g, on, err)
			}
		})
	}
}

func TestWithoutTheFileNoGuardIsOn(t *testing.T) {
	t.Parallel()
	if _, on, err := Load(home.Dir(t.TempDir())); on || err != nil {
		t.Errorf("got %v, %v", on, err)
	}
}
