package home

import (
	"path/filepath"
	"slices"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
)

func TestFind(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	s.Sh(t, `mkdir -p installed/bin bare/bin; touch installed/bin/ccx installed/guards.json bare/bin/ccx; ln -s installed link`)
	user := "HOME=" + s.Path("home")
	for name, c := range map[string]struct {
		executable string
		env        host.Env
		want       string
	}{
		"the default":                     {"ccx", host.Env{user}, "home/.local/share/ccx"},
		"XDG_DATA_HOME":                   {"ccx", host.Env{user, "XDG_DATA_HOME=" + s.Path("data")}, "data/ccx"},
		"a relative XDG_DATA_HOME":        {"ccx", host.Env{user, "XDG_DATA_HOME=data"}, "home/.local/share/ccx"},
		"CCX_HOME comes first":            {"ccx", host.Env{user, "XDG_DATA_HOME=/data", "CCX_HOME=own"}, "own"},
		"CCX_HOME through a link":         {"ccx", host.Env{"CCX_HOME=link"}, "installed"},
		"the installed copy":              {"installed/bin/ccx", host.Env{user, "CCX_HOME=own"}, "installed"},
		"a bin folder that is not a home": {"bare/bin/ccx", host.Env{user}, "home/.local/share/ccx"},
	} {
		got, err := Find(host.Host{Executable: s.Path(c.executable), Dir: s.Root, Env: c.env})
		if err != nil || string(got) != s.Path(c.want) {
			t.Errorf("%s: got %s (%v), want %s", name, got, err, c.want)
		}
	}
	if got, err := Find(host.Host{Executable: s.Path("ccx")}); err == nil || hint.Of(err) == "" {
		t.Errorf("with no variable: got %q, %v", got, err)
	}
}

// Uninstall removes only the folders in this list.
func TestFoldersHasTheFolderOfEveryFileParentsFirst(t *testing.T) {
	t.Parallel()
	d := Dir(t.TempDir())
	folders := d.Folders()
	for _, file := range []string{d.Binary(), d.Shim("pre-push"), d.Manifest(), d.ManifestCopy(), d.Guards(), d.Trace(), d.Receipts(), d.Journal(), d.Lock()} {
		if !slices.Contains(folders, filepath.Dir(file)) {
			t.Errorf("the folder of %s is not listed", file)
		}
	}
	for i, folder := range folders[1:] {
		if !slices.Contains(folders[:i+1], filepath.Dir(folder)) {
			t.Errorf("%s comes before its parent", folder)
		}
	}
}
