package leak

import (
	"testing"

	"ccx/internal/home"
	"ccx/internal/host"
)

func TestAHomeThatIsNotUTF8IsFound(t *testing.T) {
	t.Parallel()
	const latin1 = "/srv/ren\xe9e"
	d, err := Load(home.Dir(t.TempDir()), host.Env{"HOME=" + latin1, "USERPROFILE=" + latin1})
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]Kind{"see " + latin1 + "/notes": HomePath, "see /srv/renee/notes": ""} {
		if got := d.in(line); got != want {
			t.Errorf("%q: want %q, got %q", line, want, got)
		}
	}
}
