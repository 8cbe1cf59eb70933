package gate

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/protocol"
	"ccx/internal/agent/clients"
	"ccx/internal/analysis/effects"
	"ccx/internal/e2e/testenv"
	"ccx/internal/git/repo"
	"ccx/internal/rules"
	"ccx/internal/store/guards"
	"ccx/internal/store/home"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/host"
	"ccx/internal/sys/jsonfile"
)

// governed is a gate over testenv.Project with every rule on.
func governed(t testing.TB) (rules.Setting, testenv.Sandbox) {
	t.Helper()
	s := testenv.New(t)
	g := rules.Setting{Host: host.Host{Env: s.Env, Now: time.Now}, Home: home.Dir(s.Path("ccx")), Guards: guards.Guards{
		Rules: rules.Table.IDs(), ConfigRoots: []string{s.Path("home/.claude")},
		Repositories: repo.Clones{{CommonDir: s.Path("proj/.git"), Primary: s.Path("proj")}},
	}}
	s.With("GUARDS="+string(jsonfile.Marshal(g.Guards, ""))).Sh(t, testenv.Project+`mkdir ccx home/.claude; printf %s "$GUARDS" >ccx/guards.json`)
	return g, s
}

// failed reports whether judging panicked or ran out of time.
func (j judgement) failed() bool {
	return slices.ContainsFunc(j.verdicts, func(v rules.Verdict) bool {
		return v.Reason == errBug.Error() || strings.HasPrefix(v.Reason, errSlow.Error())
	})
}

func TestACallPassesUncheckedAfterAPanicOrADelay(t *testing.T) {
	for name, j := range map[string]judgement{
		"a panic": within(time.Minute, func() judgement { panic("oops") }),
		"a delay": within(time.Millisecond, func() judgement { <-t.Context().Done(); return judgement{} }),
	} {
		if !j.failed() || j.verdicts[0].Decision != receipts.Unchecked {
			t.Errorf("%s gave %+v", name, j)
		}
	}
}

func shellCall(tool agent.Tool, cwd, command string) agent.Event {
	event, _ := clients.Default.DecodeCall(tool, clients.Default.Compose(agent.Sample{Tool: tool, Cwd: cwd, Text: command}), nil)
	return event
}

func serve(h host.Host, dir home.Dir) []byte {
	client, hook, _ := clients.Serving("pre-tool-use")
	return Serve(h, dir, client, hook)
}

// seeds returns the commands of the spellings that a tool takes.
func seeds(t testing.TB, tool agent.Tool) (commands []string) {
	t.Helper()
	names := map[agent.Tool]string{protocol.Bash: "shell git files guards", protocol.PowerShell: "powershell windows"}[tool]
	for name := range strings.FieldsSeq(names) {
		data, err := os.ReadFile("../../testdata/gate/spellings/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			if fields := strings.SplitN(line, " ", 3); len(fields) == 3 && fields[0] != "#" {
				commands = append(commands, strings.ReplaceAll(strings.TrimSpace(fields[2]), "⏎", "\n"))
			}
		}
	}
	return commands
}

var splices = flag.Int("splices", 5000, "how many commands TestSplicedCommandsAreFollowed makes for each tool")

// TestSplicedCommandsAreFollowed drops and swaps whole words, which reaches the
// models of programs far sooner than a fuzzer's changes to bytes do.
func TestSplicedCommandsAreFollowed(t *testing.T) {
	s, random := testenv.New(t), rand.New(rand.NewPCG(1, 0))
	s.Sh(t, testenv.Project+`rm bin/git; ln -s /usr/bin/false bin/git`)
	for _, tool := range []agent.Tool{protocol.Bash, protocol.PowerShell} {
		commands := seeds(t, tool)
		pool := append(strings.Fields(strings.Join(commands, " ")), slices.Repeat([]string{"", "", "", "''", "$X", "--", "-", "-1", "|", ";"}, 200)...)
		for range *splices {
			words := strings.Split(commands[random.IntN(len(commands))], " ")
			for range 1 + random.IntN(3) {
				words[random.IntN(len(words))] = pool[random.IntN(len(pool))]
			}
			event := shellCall(tool, s.Path("proj"), strings.Join(words, " "))
			if j := within(timeLimit, func() judgement {
				for _, e := range effects.Of(event.Call, event.Cwd, effects.Setting{Env: s.Env}).Effects {
					e.Result.Read()
				}
				return judgement{}
			}); j.failed() {
				t.Errorf("%q: %s", event.Call.Script.Text, j.verdicts[0].Why)
			}
		}
	}
}

// fuzzCommands checks that no command makes the gate panic, run out of time, or say more than its few lines.
func fuzzCommands(f *testing.F, tool agent.Tool) {
	f.Helper()
	for _, command := range seeds(f, tool) {
		f.Add(command)
	}
	g, s := governed(f)
	s.Sh(f, `rm bin/git; ln -s /usr/bin/false bin/git`) // so that the time goes to ccx's own code
	f.Fuzz(func(t *testing.T, command string) {
		event := shellCall(tool, s.Path("wt"), command)
		j := judge(rules.NewSession(g, clients.Default, event))
		if j.failed() {
			t.Fatalf("%q: %s", command, j.verdicts[0].Why)
		}
		for _, v := range j.verdicts {
			if v.Refuses() && strings.Count(v.Text(host.Identity{}, event.Call.Script.Dialect), "\n") != 2+len(v.Commands) {
				t.Fatalf("%q adds a line to its refusal", command)
			}
		}
	})
}

func FuzzBash(f *testing.F)       { fuzzCommands(f, protocol.Bash) }
func FuzzPowerShell(f *testing.F) { fuzzCommands(f, protocol.PowerShell) }

// FuzzPayload checks that whatever arrives, the hook prints nothing or one object, and never "allow".
func FuzzPayload(f *testing.F) {
	g, s := governed(f)
	files, _ := filepath.Glob("../../testdata/payloads/*.json")
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(bytes.ReplaceAll(data, []byte("/home/dev/project"), []byte("proj")))
	}
	f.Add([]byte(`{"tool_name":"MultiEdit","tool_input":{"file_path":"home/.claude/settings.json","edits":[{"old_string":"","new_string":"{}","replace_all":"true"}]}}`))
	f.Fuzz(func(t *testing.T, payload []byte) {
		out := serve(host.Host{Dir: s.Root, Env: s.Env, Now: time.Now, Stdin: bytes.NewReader(payload)}, g.Home)
		var answer struct {
			HookSpecificOutput struct{ PermissionDecision, AdditionalContext string }
		}
		if len(out) == 0 {
			return
		}
		err, said := json.Unmarshal(out, &answer), &answer.HookSpecificOutput
		if err != nil || (said.PermissionDecision == "deny") == (said.AdditionalContext != "") || strings.Contains(said.AdditionalContext, errBug.Error()) {
			t.Fatalf("%q: %s", payload, out)
		}
	})
}

// benchmark times all that the hook does in its process to allow a call, from the payload to the answer.
func benchmark(b *testing.B, name string, tool agent.Tool, dir string, input protocol.Input) {
	b.Helper()
	g, s := governed(b)
	payload := jsonfile.Marshal(protocol.Payload{Tool: tool, Cwd: s.Path(dir), Input: input}, "")
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			if out := serve(host.Host{Env: s.Env, Now: time.Now, Stdin: bytes.NewReader(payload)}, g.Home); out != nil {
				b.Fatalf("%s", out)
			}
		}
	})
}

func BenchmarkTypical(b *testing.B) {
	for _, c := range [][3]string{
		{"status", "proj", "git status --short && git log --oneline -5"},
		{"test", "wt", "go test ./... 2>&1 | tail -20"},
		{"commit", "proj", "cd ../wt && git add app.go && git commit -m \"$(cat <<'EOF'\nFix the parser\nEOF\n)\""},
		{"edit", "wt", "sed -i s/a/b/ app.go && echo done >notes.txt"},
	} {
		benchmark(b, c[0], protocol.Bash, c[1], protocol.Input{Command: c[2]})
	}
	benchmark(b, "powershell", protocol.PowerShell, "proj", protocol.Input{Command: `Set-Location ..\wt; git add app.go; git commit -m "Fix the parser"`})
	benchmark(b, "write", protocol.Write, "wt", protocol.Input{FilePath: "app.go", Content: new("package app")})
}

func BenchmarkLength(b *testing.B) {
	for _, lines := range []int{50, 500, 5000} {
		var script strings.Builder
		for i := range lines {
			fmt.Fprintf(&script, "v%d=$(pwd); if [ -n \"$X\" ]; then echo $v%[1]d >f%[1]d; fi; git add f%[1]d && git commit -m %[1]d\n", i)
		}
		benchmark(b, fmt.Sprint(lines, "-lines"), protocol.Bash, "wt", protocol.Input{Command: script.String()})
	}
}
