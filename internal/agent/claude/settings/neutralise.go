package settings

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// The keys that a trial run must lose, by their dotted path. They are patterns, so as to cover a later client's too.
const (
	// outwardKeys start a program, hold a secret, or name a server or a folder.
	outwardKeys = `(?i)^[^.]*(helper|wrapper|auth[^o]|auth$|credential|token$|secret|password|key$|proxy|endpoint|gateway|url$|login|` +
		`plugins?$|modeloverrides|marketplaces|mcpservers|ssh|directory$|statusline|filesuggestion|^remote|upload|^channels)[^.]*$|` +
		`additionalDirectories$`
	// obstacleKeys would stop a call in ccx's place, or stop its twin.
	obstacleKeys = `^(agent|defaultShell|permissions\.(allow|deny|ask|block.*))$`
	// inertKeys keep their shape, which the client may find fault with, but are switched off or lose their text.
	inertKeys = `(?i)^(pluginConfigs|sandbox\.(enabled|failIfUnavailable|ripgrep))$|\..*(token|secret|password|key)$`
)

// Neutralised is a settings file that is safe to start a client with.
type Neutralised struct {
	Bytes []byte
	// Outward names what the original would have run or reached.
	Outward []string
}

// Neutralise copies a file so that the client runs no hook but those that keep accepts, starts no
// helper or plugin, and finds no secret or endpoint. What is valid goes. What is not stays, less its
// text, so that the client ignores the copy if it would ignore the original.
func Neutralise(data []byte, keep func(Entry) bool) Neutralised {
	return neutralise(data, neutraliser{keep: keep})
}

// NeutraliseKeepingTypes is Neutralise that keeps no hook. In place of a valid value that must go, it leaves an empty one of its type,
// for a client that accepts other types.
func NeutraliseKeepingTypes(data []byte) []byte {
	return neutralise(data, neutraliser{keep: func(Entry) bool { return false }, keepsTypes: true}).Bytes
}

func neutralise(data []byte, n neutraliser) Neutralised {
	d, err := Parse(data)
	if err != nil {
		return Neutralised{Bytes: []byte("{")} // there is no telling what in it is secret
	}
	if d.Blank() {
		return Neutralised{}
	}
	n.outward, n.obstacle, n.inert = regexp.MustCompile(outwardKeys), regexp.MustCompile(obstacleKeys), regexp.MustCompile(inertKeys)
	d.root.Minimize()
	n.walk(&d.root, "")
	if syntaxFault(d.text) != nil {
		d.root.AfterExtra = hujson.Extra("\n// the original is not plain JSON either\n")
	}
	slices.Sort(n.found)
	return Neutralised{d.Bytes(), slices.Compact(n.found)}
}

type neutraliser struct {
	keep                     func(Entry) bool
	outward, obstacle, inert *regexp.Regexp
	keepsTypes               bool
	found                    []string
}

// walk goes through duplicate keys too, whichever of them a client heeds.
func (n *neutraliser) walk(v *hujson.Value, path string) {
	for i := range elementsOf(v) {
		n.walk(&elementsOf(v)[i], path)
	}
	object, ok := v.Value.(*hujson.Object)
	if !ok {
		return
	}
	if isHandler(v, path) {
		if stringOf(member(v, "type")) != "command" || !n.keep(readHandler(v)) {
			n.found = append(n.found, "hooks")
			defuse(object)
		}
		return
	}
	var kept []hujson.ObjectMember
	for _, m := range object.Members {
		if n.stays(&m.Value, path, stringOf(&m.Name)) {
			kept = append(kept, m)
		}
	}
	object.Members = kept
}

// isHandler goes by looks, so as to find one that is misplaced or malformed too.
func isHandler(v *hujson.Value, path string) bool {
	has := func(key string) bool { return member(v, key) != nil }
	return slices.Contains(strings.Split(path, "."), "hooks") && !has("hooks") && (has("type") || has("command") || has("url"))
}

// stays makes a member harmless, and reports whether the copy keeps it.
func (n *neutraliser) stays(v *hujson.Value, parent, key string) bool {
	path := dotted(parent, key)
	switch {
	case parent == "env" && IsPlainSwitch(key, literal(v).String()):
		return true
	case parent == "env", path == "env" && kindOf(v) != '{', n.outward.MatchString(path):
		if hasContent(v) {
			n.found = append(n.found, path)
		}
	case n.inert.MatchString(path):
		blank(v)
		if isTrue(v) {
			v.Value = hujson.Bool(false)
		}
		return true
	case !n.obstacle.MatchString(path):
		n.walk(v, path)
		return true
	}
	// It must go, unless it is what makes the client ignore the file.
	var l linter
	l.check(v, path, path)
	blank(v)
	if len(l.flaws) > 0 || !n.keepsTypes || parent == "env" {
		return len(l.flaws) > 0
	}
	switch kindOf(v) {
	case '{':
		v.Value = &hujson.Object{}
	case '[':
		v.Value = &hujson.Array{}
	case 't':
		v.Value = hujson.Bool(false)
	case '"': // a program, a folder or a word from a list, for which nothing can stand in
		return false
	}
	l.check(v, path, path)
	return len(l.flaws) == 0
}

func hasContent(v *hujson.Value) bool {
	return stringOf(v) != "" || hasItems(v) || isTrue(v) || kindOf(v) == '0'
}

// blank takes the text out of a value and keeps its shape.
func blank(v *hujson.Value) {
	for i := range elementsOf(v) {
		blank(&elementsOf(v)[i])
	}
	for i := range membersOf(v) {
		blank(&membersOf(v)[i].Value)
	}
	if stringOf(v) != "" {
		v.Value = hujson.String("x")
	}
}

// defuse leaves a handler as valid or invalid as it was, with a condition that no call meets and nothing to run if one did.
func defuse(handler *hujson.Object) {
	harmless := map[string]string{
		"if": "NoSuchTool(none)", "command": "exit 0", "url": "http://127.0.0.1:0/", "prompt": "Nothing.", "server": "none", "tool": "none",
	}
	hasCondition := false
	for i := range handler.Members {
		key, value := stringOf(&handler.Members[i].Name), &handler.Members[i].Value
		hasCondition = hasCondition || key == "if"
		switch {
		case key == "if" && kindOf(value) == '"', harmless[key] != "" && stringOf(value) != "":
			value.Value = hujson.String(harmless[key])
		case key == "onFailure" && stringOf(value) == Block:
			value.Value = hujson.String("continue")
		case kindOf(value) != '"' || !slices.Contains([]string{"type", "shell", "onFailure", "model"}, key):
			blank(value)
		}
	}
	if !hasCondition {
		handler.Members = append(handler.Members, newMember("if", hujson.String(harmless["if"])))
	}
}
