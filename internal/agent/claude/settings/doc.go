// Package settings reads Claude Code's settings files as the client does, and
// adds and removes hook entries without touching any other byte. Other clients have copied its format for hooks.
package settings

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/jsonfile"
)

// maxBrackets bounds the parser's recursion.
const maxBrackets = 200_000

// Doc is one settings file.
type Doc struct {
	encoding jsonfile.Encoding
	text     []byte       // as it was read
	root     hujson.Value // its Value is nil when the file is blank
}

// Load parses the file at path and returns its bytes too. A file that does not exist is blank.
func Load(path string) (*Doc, []byte, error) {
	data, err := disk.Read(path, disk.MaxText)
	if err != nil && !disk.Absent(err) {
		return nil, nil, err
	}
	doc, err := Parse(data)
	if err != nil {
		return nil, data, fmt.Errorf("%s, %w", path, err)
	}
	return doc, data, nil
}

// Parse takes more than the client does (comments, trailing commas), so that
// ccx's entries can be removed from a file that has since been spoiled. Flaw
// tells whether the client would load it.
func Parse(data []byte) (*Doc, error) {
	text, encoding, err := jsonfile.Decode(data)
	if err != nil {
		return nil, err
	}
	doc := &Doc{encoding: encoding, text: text}
	if len(bytes.Trim(text, " \t\r\n")) == 0 {
		doc.root.AfterExtra = text
		return doc, nil
	}
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxBrackets {
		return nil, jsonfile.At(text, 0, fmt.Sprintf("it has more than %d lists and objects", maxBrackets))
	}
	if doc.root, err = hujson.Parse(text); err != nil {
		if fault := syntaxFault(text); fault != nil {
			return nil, fault
		}
		return nil, err
	}
	return doc, nil
}

// Bytes is the file's content, in the encoding that it came in.
func (d *Doc) Bytes() []byte {
	if d.Blank() {
		return d.encoding.Encode(slices.Concat(d.root.BeforeExtra, d.root.AfterExtra))
	}
	return d.encoding.Encode(d.root.Pack())
}

// Blank reports whether the file holds no JSON value.
func (d *Doc) Blank() bool { return d.root.Value == nil }

// HasOnly reports whether the file holds nothing but some hooks.
func (d *Doc) HasOnly(hooks func(Entry) bool) bool {
	return d.Blank() || len(membersOf(&d.root)) == 1 && member(&d.root, "hooks") != nil && len(d.Owned(hooks)) == len(d.Entries())
}

// HasBOM reports whether the file starts with a byte order mark.
func (d *Doc) HasBOM() bool { return d.encoding != "" }

// DisableAllHooks returns that key's value and whether the file sets it.
func (d *Doc) DisableAllHooks() (value, set bool) {
	v := member(&d.root, "disableAllHooks")
	return isTrue(v), v != nil
}

// ManagedHooksOnly returns the key, if any, by which a managed file shuts out the user's hooks.
func (d *Doc) ManagedHooksOnly() (string, bool) {
	const managed, plugins = "allowManagedHooksOnly", "strictPluginOnlyCustomization"
	if isTrue(member(&d.root, managed)) {
		return managed, true
	}
	v := member(&d.root, plugins)
	return plugins, isTrue(v) || slices.Contains(stringsOf(v), "hooks")
}

// Env is the environment that the file gives to sessions.
func (d *Doc) Env() host.Env {
	var env host.Env
	for name, value := range effectiveMembers(member(&d.root, "env")) {
		env = append(env, name+"="+literal(value).String())
	}
	return env
}

var silencing = []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"}

func isOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}

// SilencingVariable returns the variable, if any, that makes the client skip the user's hooks.
func SilencingVariable(env host.Env) (string, bool) {
	for _, name := range silencing {
		if isOn(env.Get(name)) {
			return name, true
		}
	}
	return "", false
}

// IsPlainSwitch reports whether a variable only decides which hooks and tools
// the client has. Any other may hold a secret or name a server.
func IsPlainSwitch(name, value string) bool {
	return isOn(value) && (slices.Contains(silencing, name) ||
		regexp.MustCompile(`^(CLAUDE_CODE_)?DISABLE_|^CLAUDE_CODE_(EXPERIMENTAL_|USE_\w+_TOOL$)`).MatchString(name))
}
