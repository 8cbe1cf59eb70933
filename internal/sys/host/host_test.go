package host_test

import (
	"bytes"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

func TestEnv(t *testing.T) {
	t.Parallel()
	testenv.Needs(t, testenv.UnixPaths)
	env := host.Env{"A=1", "HOME=/home/dev", "A=2=3", "EMPTY="}
	for name, c := range map[string]struct{ got, want string }{
		"the last pair wins":         {env.Get("A"), "2=3"},
		"Without drops every pair":   {env.Without("A").Get("A"), ""},
		"Without changes no other":   {env.Without("A").UserHome(), "/home/dev"},
		"the default config folder":  {env.ConfigHome(), "/home/dev/.config"},
		"another config folder":      {host.Env{"XDG_CONFIG_HOME=/c"}.ConfigHome(), "/c"},
		"an empty TMPDIR is ignored": {host.Env{"TMPDIR="}.TempDir(), "/tmp"},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %q, want %q", name, c.got, c.want)
		}
	}
	if _, set := env.Lookup("EMPTY"); !set {
		t.Error("an empty variable counts as unset")
	}
}

func TestPaths(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	s.Sh(t, "mkdir tools real; printf x >tools/ccx; chmod +x tools/ccx; ln -s ccx tools/launcher; ln -s real link")
	h := host.Host{Dir: s.Root, Executable: s.Path("tools/ccx"), Env: host.Env{"HOME=" + s.Path("home"), "PATH=" + s.Path("tools")}}
	offPath := h
	offPath.Env = nil
	for name, c := range map[string]struct{ got, want string }{
		"a tilde":                  {h.Abs("~/new"), s.Path("home/new")},
		"a symlink":                {h.Abs("link/new"), s.Path("real/new")},
		"a program on PATH":        {h.Program("ccx"), s.Path("tools/ccx")},
		"a program that is a link": {h.Program("tools/launcher"), s.Path("tools/launcher")},
		"ccx when it is on PATH":   {h.Command(), "ccx"},
		"ccx when it is not":       {offPath.Command(), h.Executable},
		"the binary's digest":      {h.Identity().Digest, disk.Sum([]byte("x"))},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %q, want %q", name, c.got, c.want)
		}
	}
}

func TestLookPathSkipsRelativeFolders(t *testing.T) {
	s := testenv.New(t)
	s.Sh(t, "mkdir tools; F=tools/"+testenv.Exe("program")+"; touch $F; chmod +x $F")
	t.Chdir(s.Root)
	env := host.Env{"PATH=tools:./tools"}
	if path, found := env.LookPath("program"); found {
		t.Errorf("found %s", path)
	}
	if path, _ := env.LookPath("program", s.Path("tools")); path != s.Path(testenv.Exe("tools/program")) {
		t.Errorf("the fallback folder gave %q", path)
	}
}

func TestAStreamThatIsNoTerminalGetsPlainText(t *testing.T) {
	t.Parallel()
	var stderr bytes.Buffer
	const message = "see /home/dev/notes"
	host.Host{Env: host.Env{"HOME=/home/dev"}, Stderr: &stderr}.Tell(message)
	if stderr.String() != message+"\n" {
		t.Errorf("got %q", stderr.String())
	}
}

func TestPowerShellIsTheNewestThatIsThere(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	s.With("OLD="+testenv.Exe("powershell"), "NEW="+testenv.Exe("pwsh")).Sh(t, `D=System32/WindowsPowerShell/v1.0
		mkdir -p $D new; touch $D/$OLD new/$NEW; chmod +x $D/$OLD new/$NEW`)
	for want, env := range map[string]host.Env{
		"pwsh": {"SystemRoot=" + s.Root, "PATH=" + s.Path("new")},
		s.Path(testenv.Exe("System32/WindowsPowerShell/v1.0/powershell")): {"SystemRoot=" + s.Root},
	} {
		if got := env.PowerShell(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
