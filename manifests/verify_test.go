package manifests_test

import (
	"strings"
	"testing"
	"time"

	"ccx/install"
	"ccx/internal/e2e/testenv"
	"ccx/internal/store/home"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
	"ccx/manifests"
)

// The built binary reads managed settings from a system folder, so these are checked in process.
func TestManagedSettings(t *testing.T) {
	s := testenv.New(t)
	s.Sh(t, "echo binary >ccx")
	h := host.Host{Version: "1.0.0", Executable: s.Path("ccx"), Dir: s.Root, Env: s.Env, Now: time.Now}
	dir := home.Dir(s.Path("ccx-home"))
	if _, err := install.Install(h, dir, install.Request{}); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		main, dropIn, want string
		exit               int
	}{
		{`{"disableAllHooks": true}`, `{}`, "managed-settings.json\n              disableAllHooks", 1},
		{`{"disableAllHooks": true}`, `{"disableAllHooks": false}`, "installed and wired", 0},
		{`{}`, `{"allowManagedHooksOnly": true}`, "allowManagedHooksOnly", 1},
		{`{"strictPluginOnlyCustomization": ["hooks"]}`, `{}`, "strictPluginOnlyCustomization", 1},
		{`{"strictPluginOnlyCustomization": ["mcp"]}`, `{"allowManagedHooksOnly": false}`, "installed and wired", 0},
		{`{`, `{}`, "cannot be read", 2},
	} {
		s.With("MAIN="+c.main, "DROP_IN="+c.dropIn).Sh(t, `mkdir -p etc/managed-settings.d
			echo "$MAIN" >etc/managed-settings.json; echo "$DROP_IN" >etc/managed-settings.d/10.json`)
		r := manifests.Verify(h, dir, manifests.Scope{ManagedDir: s.Path("etc")})
		if r.Exit != c.exit || !strings.Contains(r.Text(text.Screen{}), c.want) {
			t.Errorf("%s and %s:\n%s", c.main, c.dropIn, r.Text(text.Screen{}))
		}
	}
}
