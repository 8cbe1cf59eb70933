package claude

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/protocol"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
)

// installation is a home directory with one config root, and a ccx that judges shell calls.
func installation(t *testing.T) (in agent.Installation, settingsFile string) {
	t.Helper()
	dir := disk.Resolve(t.TempDir())
	root := filepath.Join(dir, ".claude")
	if err := os.Mkdir(root, 0o700); err != nil {
		t.Fatal(err)
	}
	return agent.Installation{
		Host:     host.Host{Env: host.Env{"HOME=" + dir, "USERPROFILE=" + dir}},
		Wiring:   agent.Wiring{Binary: filepath.Join(dir, "ccx"), Roots: []string{root}, Origins: []agent.Origin{agent.Shell}},
		Program:  func() agent.Program { return agent.Program{} },
		RulesAt:  func(agent.EventName, []agent.Tool) string { return "a rule" },
		CheckEnv: func(string, host.Env) []report.Check { return nil },
	}, filepath.Join(root, "settings.json")
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestWireVerifyAndUnwire(t *testing.T) {
	t.Parallel()
	for _, before := range []string{"", "{}", "{\r\n\t\"model\": \"opus\",\r\n\t\"hooks\": {}\r\n}\r\n"} {
		in, path := installation(t)
		client := Client{Recorded: Entries(in.Wiring)}
		status := func() report.Status { return client.Verifier(in).User(filepath.Dir(path))[0].Status }
		write(t, path, []byte(before))
		_, err := client.Simulator(in, path).Run(t.Context(), agent.Sample{Hook: callHook, Tool: protocol.Bash}, nil, time.Second)
		if _, unwired := errors.AsType[agent.UnwiredError](err); !unwired || status() != report.Off {
			t.Errorf("%q before wiring: %s, %v", before, status(), err)
		}

		wired, err := client.Wire(agent.WiredFile{Path: path}, in.Wiring, in.Host.Env)
		write(t, path, wired.New)
		file := agent.WiredFile{Path: path, Placeholders: wired.Placeholders}
		if again, _ := client.Wire(file, in.Wiring, in.Host.Env); err != nil || !wired.Needed || again.Needed || status() != report.OK {
			t.Errorf("%q after wiring: %s, %v\n%s", before, status(), err, wired.New)
		}
		if unwired, err := client.Unwire(file, in.Wiring.Binary); err != nil || string(unwired.New) != before {
			t.Errorf("%q came back as %q, %v", before, unwired.New, err)
		}
	}
}

func TestProtects(t *testing.T) {
	t.Parallel()
	in, user := installation(t)
	project := filepath.Join(in.Host.Env.UserHome(), "project", ".claude", "settings.local.json")
	for name, c := range map[string]struct {
		change           agent.Change
		protected, wired bool
	}{
		"the user's settings":       {agent.Change{Path: user}, true, true},
		"removing their folder":     {agent.Change{Path: filepath.Dir(user), Takes: true}, true, true},
		"a file beside them":        {change: agent.Change{Path: user + ".bak"}},
		"a governed project's":      {agent.Change{Path: project, Governed: true}, true, false},
		"another project's":         {change: agent.Change{Path: project}},
		"a project's ordinary JSON": {change: agent.Change{Path: filepath.Join(filepath.Dir(project), "x.json"), Governed: true}},
	} {
		file, protected := Client{}.Protects(c.change, in.Wiring, in.Host.Env)
		if protected != c.protected || protected && file.Wired != c.wired {
			t.Errorf("%s: protected %v, wired %v", name, protected, file.Wired)
		}
	}
	file, _ := Client{}.Protects(agent.Change{Path: project, Governed: true}, in.Wiring, in.Host.Env)
	for content, faults := range map[string]int{`{"model": "opus"}`: 0, `{"disableAllHooks": true}`: 1} {
		if got := file.Inspect([]byte(content)); len(got.Faults) != faults || got.Ignored != nil {
			t.Errorf("%s: %+v", content, got)
		}
	}
}

func TestRegistry(t *testing.T) {
	t.Parallel()
	root := disk.Resolve(t.TempDir())
	whole := agent.Record{ID: "a", Name: "n", Cwd: root, Process: agent.Process{PID: 7, StartToken: "9", SessionStart: time.UnixMilli(5)}}
	env, err := Client{}.FakeSessions(root, []agent.Record{whole})
	write(t, filepath.Join(root, "sessions", "8.json"), []byte(`{"pid": 8, "sessionId": "b", "cw`))
	write(t, filepath.Join(root, "sessions", "8.abc.key"), []byte("private"))
	records := Client{}.Sessions(env, nil, func(string) bool { return false })
	whole.Path = filepath.Join(root, "sessions", "0.json")
	if err != nil || len(records) != 2 || records[0] != whole || records[1].ID != "b" || records[1].Fault == nil {
		t.Errorf("got %+v, %v", records, err)
	}
}
