package settings

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"ccx/internal/agent/claude/release"
	"ccx/internal/sys/jsonfile"
)

// Flaw is a reason for the measured client to ignore a whole settings file, which it does in silence.
type Flaw struct {
	*jsonfile.Fault
	Cause string // without the line
	reach reach
}

// reach is which clients a flaw holds for.
type reach int

const (
	everyClient  reach = iota // the file is no JSON object
	mostClients               // a value has the wrong type or place
	olderClients              // a word that a later client may know
)

// Certain reports whether the flaw is known to hold for the client that find returns.
func (f *Flaw) Certain(find func() release.Program) bool {
	return f.reach == everyClient || release.Measured.Is(find())
}

// Counts is Certain, but goes by the measured client where there is none to ask.
func (f *Flaw) Counts(find func() release.Program) bool {
	return f.Certain(find) || f.reach == mostClients && find().Path == ""
}

// IsSyntax reports whether the file is no JSON object, which no client loads.
func (f *Flaw) IsSyntax() bool { return f.reach == everyClient }

// Likely reports whether the flaw probably holds for the client that find returns.
func (f *Flaw) Likely(find func() release.Program) bool {
	return f.reach != olderClients || !release.Measured.OlderThan(find())
}

// Flaw returns the gravest of the file's Flaws, or nil.
func (d *Doc) Flaw() *Flaw {
	flaws := d.Flaws()
	if len(flaws) == 0 {
		return nil
	}
	return slices.MinFunc(flaws, func(a, b *Flaw) int { return cmp.Compare(a.reach, b.reach) })
}

// Flaws lists the flaws of the file as it was read.
func (d *Doc) Flaws() []*Flaw {
	if d.Blank() {
		return nil
	}
	l := linter{text: d.text}
	if fault := syntaxFault(d.text); fault != nil {
		l.flaws = append(l.flaws, &Flaw{fault, "it is not plain JSON", everyClient})
	}
	if kindOf(&d.root) != '{' {
		l.report(&d.root, "the file must hold one JSON object", everyClient)
	}
	l.checkChildren(&d.root, "", "")
	l.findMisplacedHooks(&d.root, "", 0, false)
	return l.flaws
}

func syntaxFault(text []byte) *jsonfile.Fault {
	return jsonfile.Unmarshal(text, new(json.RawMessage))
}

type linter struct {
	text  []byte
	flaws []*Flaw
}

func (l *linter) report(v *hujson.Value, cause string, reach reach) {
	const most = 100 // finding a line takes as long as the file is
	if len(l.flaws) < most {
		l.flaws = append(l.flaws, &Flaw{jsonfile.At(l.text, v.StartOffset, cause), cause, reach})
	}
}

// check holds a value against the schema row at path. name is its place in the file's own words.
func (l *linter) check(v *hujson.Value, path, name string) {
	accepts, ok := schema()[path]
	if !ok {
		return
	}
	if !accepts.allows(v) {
		reach := mostClients
		if kindOf(v) == '"' && len(accepts.words) > 0 {
			reach = olderClients
		}
		l.report(v, fmt.Sprintf("%s must be %s", name, accepts), reach)
		return
	}
	for _, key := range accepts.required {
		if member(v, key) == nil {
			l.report(v, fmt.Sprintf("%s lacks %q", name, key), mostClients)
		}
	}
	l.checkChildren(v, path, name)
	if path == handlerPath { // whose other keys depend on its type
		l.check(v, "<"+stringOf(member(v, "type"))+">", name)
	}
}

func (l *linter) checkChildren(v *hujson.Value, path, name string) {
	for i, element := range elementsOf(v) {
		l.check(&element, path+"[]", fmt.Sprintf("%s[%d]", name, i))
	}
	for key, value := range effectiveMembers(v) {
		child := dotted(path, key)
		_, anyKey := schema()[dotted(path, "*")]
		switch {
		case anyKey:
			child = dotted(path, "*")
		case path == "hooks" && slices.Contains(blockingEvents, key):
			child = "hooks.PreToolUse"
		case strings.ContainsAny(key, ".[<"): // a key that only reads like a path
			continue
		}
		l.check(value, child, dotted(name, key))
	}
}

func dotted(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

// findMisplacedHooks mirrors the client, which gives up on a file rather than
// silently drop something that looks like a blocking hook in the wrong place.
func (l *linter) findMisplacedHooks(v *hujson.Value, name string, depth int, underEvent bool) {
	const deepest = 4 // the client looks no further
	if depth > deepest || depth == 1 && slices.Contains(freeFormKeys, name) {
		return
	}
	hooks := member(v, "hooks")
	if depth > 0 && !underEvent && (len(elementsOf(hooks)) > 0 || member(hooks, "type") != nil) {
		l.report(v, name+" looks like a group of hooks, but is not under an event in \"hooks\"", mostClients)
	}
	for i, element := range elementsOf(v) {
		l.findMisplacedHooks(&element, fmt.Sprintf("%s[%d]", name, i), depth+1, underEvent)
	}
	for key, value := range effectiveMembers(v) {
		empty := kindOf(value) == 'n' || kindOf(value) == '[' && len(elementsOf(value)) == 0
		if slices.Contains(blockingEvents, key) && name != "hooks" && !empty {
			l.report(value, dotted(name, key)+" looks like hooks, but is not directly under \"hooks\"", mostClients)
		}
		event := slices.Contains(otherEvents, key) || name == "hooks" && kindOf(value) == '['
		l.findMisplacedHooks(value, dotted(name, key), depth+1, underEvent || event)
	}
}
