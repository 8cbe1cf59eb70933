// Package guards is the one small file that every hook reads: which
// repositories are governed and which rules are on. Deleting it is the kill switch.
package guards

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"ccx/internal/disk"
	"ccx/internal/hint"
	"ccx/internal/home"
	"ccx/internal/jsonfile"
	"ccx/internal/repo"
	"ccx/internal/rules"
	"ccx/internal/text"
)

// Schema is the version of the file's format.
const Schema = 1

// Guards is the file's content. Install derives it from the manifest.
type Guards struct {
	Schema       int         `json:"schema"`
	Rules        []rules.ID  `json:"rules"`
	Repositories repo.Clones `json:"repositories"`
	Version      string      `json:"version"` // serves to rebuild a manifest that is lost
	FailClosed   bool        `json:"failClosed"`
	ConfigRoots  []string    `json:"configRoots"`
}

// Enabled lists the rows of this release's table that are on.
func (g Guards) Enabled() rules.Set {
	return rules.Table.Where(func(r rules.Rule) bool { return slices.Contains(g.Rules, r.ID) })
}

// Load reads the file. on is false when there is none, and so no guard is on.
func Load(dir home.Dir) (g Guards, on bool, err error) {
	g, err = read(dir.Guards())
	switch {
	case disk.Absent(err):
		return Guards{}, false, nil
	case err == nil && g.Schema > Schema:
		err = fmt.Errorf("%s has format %d, and this ccx reads up to %d", dir.Guards(), g.Schema, Schema)
	case err == nil && len(g.Rules) == 0:
		err = fmt.Errorf("%s lists no rules", dir.Guards())
	}
	if err != nil {
		return Guards{}, false, hint.With(err, "a person can repair it with: "+text.Shell(dir.Binary())+" install --refresh")
	}
	return g, true, nil
}

// read does without encoding/json, with which 200 repositories would add a quarter to the time of every hook.
func read(path string) (g Guards, err error) {
	data, err := jsonfile.ReadText(path)
	if err != nil {
		return g, err
	}
	file := gjson.ParseBytes(data)
	sound := gjson.ValidBytes(data) && file.IsObject()
	for key, value := range file.ForEach {
		switch key.Str {
		case "schema":
			g.Schema, sound = int(value.Int()), sound && value.Type == gjson.Number
		case "version":
			g.Version = value.Str
		case "failClosed":
			g.FailClosed = value.Bool()
		case "rules":
			g.Rules = list(value, &sound, func(id gjson.Result) rules.ID { return rules.ID(id.Str) })
		case "configRoots":
			g.ConfigRoots = list(value, &sound, func(root gjson.Result) string { return root.Str })
		case "repositories":
			g.Repositories = list(value, &sound, readClone)
		}
	}
	if !sound {
		return jsonfile.Read[Guards](path) // which says what is wrong, and where
	}
	return g, nil
}

// list reads an array, and clears sound if it is none or an item comes out empty.
func list[T comparable](array gjson.Result, sound *bool, read func(gjson.Result) T) (items []T) {
	var empty T
	for _, item := range array.ForEach {
		items = append(items, read(item))
	}
	*sound = *sound && array.IsArray() && !slices.Contains(items, empty)
	return items
}

func readClone(object gjson.Result) (clone repo.Clone) {
	for key, value := range object.ForEach {
		switch key.Str {
		case "commonDir":
			clone.CommonDir = value.Str
		case "primary":
			clone.Primary = value.Str
		case "bare":
			clone.Bare = value.Bool()
		}
	}
	if clone.CommonDir == "" {
		return repo.Clone{}
	}
	return clone
}
