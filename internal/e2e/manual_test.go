package e2e

import (
	"encoding/json"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ccx/internal/policy"
	"ccx/internal/rules"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
)

// tableIn returns the cells of the tables' rows between a heading and the next, for the rows that match a pattern.
func tableIn(page, heading, pattern string) (rows [][]string) {
	_, section, _ := strings.Cut(page, "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n##") // or a lesser heading
	for _, row := range regexp.MustCompile(`(?m)^\| `+pattern+`.*$`).FindAllString(section, -1) {
		rows = append(rows, strings.Split(strings.Trim(row, "| "), " | "))
	}
	return rows
}

func codeWords(cell string) (words []string) {
	for _, match := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(cell, -1) {
		words = append(words, match[1])
	}
	return words
}

func TestTheRulesPageIsTheRuleTable(t *testing.T) {
	t.Parallel()
	page := readPage(t, "docs/rules.md")
	for heading, want := range map[string]rules.Set{
		"At a tool call": rules.Table.Where(func(r rules.Rule) bool { return len(r.Tools) > 0 }),
		"At a git hook":  rules.Table.At(rules.GitHooks...),
	} {
		rows := tableIn(page, heading, "`")
		if len(rows) != len(want) {
			t.Fatalf("%s: %d rows for %s", heading, len(rows), text.List(want.IDs()))
		}
		for i, rule := range want {
			row := strings.Join(rows[i], " | ")
			if rows[i][0] != "`"+string(rule.ID)+"`" || strings.Contains(row, "Opt-in") != (rule.Default == rules.OptIn) ||
				heading == "At a git hook" && rows[i][1] != text.List(rule.Hooks) {
				t.Errorf("%s (%s, at %v) has the row: %s", rule.ID, rule.Default, rule.Hooks, row)
			}
		}
	}
	speaking := map[rules.ID]string{}
	for _, row := range tableIn(page, "Those that only speak or repair", "`") {
		for _, id := range codeWords(row[0]) {
			speaking[rules.ID(id)] += row[1] + " "
			if rule, _ := rules.Find(rules.ID(id)); len(rule.Events)+len(rule.Watches) == 0 {
				t.Errorf("%s does not only speak", id)
			}
		}
	}
	for _, rule := range rules.Table {
		if len(rule.Events) > 0 && !strings.Contains(speaking[rule.ID], string(rule.Events[0])) {
			t.Errorf("%s has no row for %s", rule.ID, rule.Events[0])
		}
	}
}

func TestTheConfigurationPageHasEveryKey(t *testing.T) {
	t.Parallel()
	var schema struct{ Properties map[string]json.RawMessage }
	if err := json.Unmarshal([]byte(policy.Schema), &schema); err != nil {
		t.Fatal(err)
	}
	rows := tableIn(readPage(t, "docs/configuration.md"), policy.FileName, "`")
	for _, row := range rows {
		if schema.Properties[codeWords(row[0])[0]] == nil {
			t.Errorf("%s is no key", row[0])
		}
	}
	if len(rows) != len(schema.Properties) {
		t.Errorf("%d rows for %d keys", len(rows), len(schema.Properties))
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob(module + "/docs/*.md")
	for _, page := range append(pages, module+"/README.md") {
		name := strings.TrimPrefix(page, module+"/")
		if name != "README.md" && !strings.Contains(readPage(t, "README.md"), "]("+name+") |") {
			t.Errorf("the README's table lacks %s", name)
		}
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`).FindAllStringSubmatch(readPage(t, name), -1) {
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
