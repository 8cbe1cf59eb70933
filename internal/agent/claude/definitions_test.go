package claude

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccx/internal/agent/claude/protocol"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

func writeFiles(t *testing.T, files map[string]string) (root string) {
	t.Helper()
	root = disk.Resolve(t.TempDir())
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestWhichSubagentsMayShareTheCheckout(t *testing.T) {
	t.Parallel()
	define := func(name, rest string) string {
		return "---\nname: " + name + "\ndescription: Use when: it fits. tools: Write\n" + rest + "\n---\ntools: Write\n"
	}
	const project, user = "shop/.claude/agents/", "home/.claude/agents/"
	root := writeFiles(t, map[string]string{
		"shop/.git/HEAD":        "",
		project + "a.md":        define("reader", "tools: Read, Grep, Glob # no more"),
		project + "deep/b.md":   define(`"lister"`, "tools:\n  - Read\n  - WebFetch\nmodel: haiku"),
		project + "c.md":        "\ufeff" + strings.ReplaceAll(define("windows", `tools: ["Read"]`), "\n", "\r\n"),
		project + "d.md":        define("isolated", "isolation: worktree"),
		project + "e.md":        define("runner", "tools: Read, Bash(git diff:*)"),
		project + "f.md":        define("everything", "model: opus"),
		project + "g.md":        define("fenced", "disallowedTools: Write, Edit, Bash"),
		project + "h.md":        define("half-fenced", "disallowedTools: Write, Edit"),
		project + "i.md":        define("server", "tools: Read, mcp__files__write"),
		project + "j.md":        define("Plan", "tools: Write"),
		project + "k.md":        define("overridden", "tools: Edit"),
		project + "unclosed.md": "---\nname: unclosed\ntools: Read\n",
		user + "k.md":           define("overridden", "tools: Read"),
		user + "l.md":           define("personal", "tools: Read"),
	})
	for want, names := range map[bool]string{
		false: "reader lister windows isolated fenced personal Explore explore claude-code-guide statusline-setup",
		true:  "runner everything half-fenced server Plan overridden unclosed general-purpose a ",
	} {
		for name := range strings.SplitSeq(names, " ") {
			if got := mayShareCheckout(name, filepath.Join(root, "shop", "src"), host.Bare(nil, filepath.Join(root, "home"))); got != want {
				t.Errorf("%q: got %v", name, got)
			}
		}
	}
}

func TestOnlyPlanModeWritesItsPlan(t *testing.T) {
	t.Parallel()
	root := writeFiles(t, map[string]string{"shop/.claude/settings.json": `{"plansDirectory": "./docs/plans"}`})
	for _, c := range []struct {
		project, mode, file string
		want                bool
	}{
		{"shop", "plan", "docs/plans/fix.md", true},
		{"shop", "acceptEdits", "docs/plans/fix.md", false},
		{"shop", "plan", "docs/plans/fix.go", false},
		{"shop", "plan", "README.md", false},
		{"other", "plan", "docs/plans/fix.md", false},
	} {
		p := protocol.Payload{Cwd: filepath.Join(root, c.project), PermissionMode: c.mode, Input: protocol.Input{FilePath: c.file}}
		if got := isPlan(p, host.Bare(nil, root)); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
