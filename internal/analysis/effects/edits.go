package effects

import (
	"path/filepath"

	"ccx/internal/agent"
	"ccx/internal/analysis/argv"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
)

// edit reports what one of the client's own tools does to a file.
func (a *analyser) edit(tool agent.Tool, dir string, edit agent.Edit) {
	const longestPath = 32 << 10
	if edit.Path == "" || len(edit.Path) > longestPath {
		a.unchecked("the payload names no usable file")
		return
	}
	path := disk.Resolve(disk.Join(dir, edit.Path))
	e := Effect{Kind: Write, By: string(tool), Path: path, Plan: edit.Plan, Result: resultOf(edit, path)}
	if edit.Deletes {
		e.Kind, e.Path, e.Result = Remove, string(a.disk.Entry(argv.Word(dir), argv.Word(edit.Path))), argv.Fixed("")
	}
	e.Checkout, _ = repo.Find(filepath.Dir(e.Path))
	a.changed(e)
}

// resultOf is what an edit would leave in the file at path.
func resultOf(edit agent.Edit, path string) argv.Text {
	if edit.Content != nil {
		return argv.Fixed(argv.Word(*edit.Content))
	}
	return func() argv.Word {
		data, err := disk.Read(path, disk.MaxText)
		if edit.Apply == nil || err != nil && !disk.Absent(err) {
			return argv.Unknown
		}
		data, _, _ = jsonfile.Decode(data)
		if after, known := edit.Apply(string(data)); known {
			return argv.Word(after)
		}
		return argv.Unknown
	}
}
