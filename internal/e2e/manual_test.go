package e2e

import (
	"encoding/json"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/policy"
	"ccx/internal/rules"
	"ccx/internal/sys/disk"
)

func manual(t *testing.T) map[string]string {
	t.Helper()
	pages := map[string]string{"README.md": readPage(t, "README.md")}
	paths, _ := filepath.Glob(module + "/docs/*.md")
	for _, path := range paths {
		name := "docs/" + filepath.Base(path)
		pages[name] = readPage(t, name)
	}
	return pages
}

func TestTheManualHasEveryRuleAndKey(t *testing.T) {
	t.Parallel()
	var schema struct{ Properties map[string]json.RawMessage }
	if err := json.Unmarshal([]byte(policy.Schema), &schema); err != nil {
		t.Fatal(err)
	}
	hasRow := func(page, name string) {
		if !strings.Contains(readPage(t, page), "\n| `"+name+"` |") {
			t.Errorf("%s has no row for %s", page, name)
		}
	}
	for key := range schema.Properties {
		hasRow("docs/configuration.md", key)
	}
	for _, rule := range rules.Table {
		hasRow("docs/rules.md", string(rule.ID))
	}
}

func TestTheManualsFlagsExist(t *testing.T) {
	t.Parallel()
	s, helps := newSandbox(t), map[string]testenv.Result{}
	mention := regexp.MustCompile("(?m)(?:^|`|\\$ )ccx ((?:worktree |claim )?[a-z]+)([^`\n#&]*)")
	for name, page := range manual(t) {
		code := regexp.MustCompile("(?s)```(?:sh|text).*?```|`ccx [^`\n]*`").FindAllString(page, -1)
		for _, m := range mention.FindAllStringSubmatch(strings.Join(code, "\n"), -1) {
			if slices.Contains([]string{"hook", "noticed"}, m[1]) {
				continue
			}
			if _, asked := helps[m[1]]; !asked {
				helps[m[1]] = s.Try("ccx " + m[1] + " --help")
			}
			own, _, _ := strings.Cut(m[2], " | ") // what follows may be another subcommand
			for _, flag := range append(regexp.MustCompile(`--[a-z-]+`).FindAllString(own, -1), "Usage: ccx "+m[1]) {
				if !strings.Contains(helps[m[1]].Stdout, flag) {
					t.Errorf("%s: %s: its help lacks %s", name, m[0], flag)
				}
			}
		}
	}
}

func TestTheManualsPoliciesAreValid(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Sh(t, testenv.Project+"mkdir proj/tools; touch proj/tools/no-todo.sh")
	for name, page := range manual(t) {
		for _, block := range codeBlocks(page, "json") {
			if isPolicy := !strings.Contains(block[1], `"schema"`) && !strings.Contains(block[1], `"matcher"`); isPolicy {
				if r := s.With("POLICY=" + block[1]).Try(`cd proj; printf %s "$POLICY" >ccx.config.json; ccx check`); r.Exit != 0 || strings.Contains(r.Stdout, "warning") {
					t.Errorf("%s: %s%s", name, block[1], r)
				}
			}
		}
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	for name, page := range manual(t) {
		if name != "README.md" && !strings.Contains(readPage(t, "README.md"), "]("+name+") |") {
			t.Errorf("the README's table lacks %s", name)
		}
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`).FindAllStringSubmatch(page, -1) {
			target := name
			if link[1] != "" {
				target = path.Join(path.Dir(name), link[1])
			}
			if !disk.Exists(module+"/"+target) || link[2] != "" && !slices.Contains(anchors(readPage(t, target)), link[2]) {
				t.Errorf("%s: %s leads nowhere", name, link[0])
			}
		}
	}
}

func anchors(page string) (all []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(page, -1) {
		all = append(all, strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return all
}
