package leak

import (
	"testing"

	"ccx/internal/store/home"
	"ccx/internal/sys/host"
)

func TestHomePaths(t *testing.T) {
	t.Parallel()
	d, err := Load(home.Dir(t.TempDir()), host.Env{"HOME=/srv/me", "USERPROFILE=/srv/me"})
	if err != nil {
		t.Fatal(err)
	}
	for want, lines := range map[Kind][]string{
		HomePath: {
			"/srv/me", "in /srv/me.", "-I/srv/me/inc", "${D:-/srv/me/x}",
			"/home/alice/x", "HOME=/home/alice", "cd /home/alice && ls", "/var/home/alice/x",
			`"cwd": "/Users/alice"`, `C:\Users\alice`, `"c:\\users\\alice\\x"`, "/mnt/c/Users/alice/x",
			`\/home\/alice\/x`, "file:///home/alice/x", "vscode://file/Users/alice/x",
		},
		"": {
			"/srv/media", "a/srv/me", "https://example.com/home/index/a", "src/home/alice/a", "'/home/settings'",
			"/home/user/x", "/Users/Shared/x", "/home/$USER/x",
			"'@/home/components/X'", "`${base}/home/feed/`", "src/**/home/tests/*.ts", "{{url}}/Users/search/",
			"get('/home/settings/profile') // ccx:allow",
		},
	} {
		for _, line := range lines {
			if got := d.in(line); got != want {
				t.Errorf("%s: want %q, got %q", line, want, got)
			}
		}
	}
}
