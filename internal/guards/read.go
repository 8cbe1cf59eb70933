package guards

import (
	"ccx/internal/jsonfile"
	"ccx/internal/repo"
	"ccx/internal/rules"
)

// read takes a short cut for a file that is as install writes it.
// Without, 200 repositories would add a quarter to the time of every hook.
func read(path string) (Guards, error) {
	text, err := jsonfile.ReadText(path)
	if err != nil {
		return Guards{}, err
	}
	if g, ok := jsonfile.Quick(text, quickGuards); ok {
		return g, nil
	}
	return jsonfile.Read[Guards](path)
}

func quickGuards(object jsonfile.Value) (g Guards) {
	for key, value := range object.Members {
		switch key {
		case "schema":
			g.Schema = value.Int()
		case "version":
			g.Version = value.Text()
		case "failClosed":
			g.FailClosed = value.Bool()
		case "rules":
			g.Rules = jsonfile.Items(value, func(id jsonfile.Value) rules.ID { return rules.ID(id.Text()) })
		case "configRoots":
			g.ConfigRoots = jsonfile.Items(value, jsonfile.Value.Text)
		case "repositories":
			g.Repositories = jsonfile.Items(value, quickClone)
		default:
			value.Unexpected()
		}
	}
	return g
}

func quickClone(object jsonfile.Value) (clone repo.Clone) {
	for key, value := range object.Members {
		switch key {
		case "commonDir":
			clone.CommonDir = value.Text()
		case "primary":
			clone.Primary = value.Text()
		case "bare":
			clone.Bare = value.Bool()
		default:
			value.Unexpected()
		}
	}
	return clone
}
