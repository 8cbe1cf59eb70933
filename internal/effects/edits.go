package effects

import (
	"path/filepath"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/client"
	"ccx/internal/disk"
	"ccx/internal/jsonfile"
	"ccx/internal/repo"
)

// fileTool reports the write of one of the client's own tools to a resolved path.
func (a *analyser) fileTool(call client.Call, path string) {
	checkout, _ := repo.Find(filepath.Dir(path))
	a.changed(Effect{Kind: Write, By: string(call.Tool), Path: path, Checkout: checkout, Result: edited(path, call.Input)})
}

// edited is what a file tool would leave in a file.
func edited(path string, in client.Input) argv.Text {
	if in.Content != nil {
		return argv.Fixed(argv.Word(*in.Content))
	}
	edits := in.Edits
	if len(edits) == 0 {
		edits = []client.Replacement{in.Replacement}
	}
	return func() argv.Word {
		data, err := disk.Read(path, disk.MaxText)
		if err != nil && !disk.Absent(err) {
			return argv.Unknown
		}
		data, _, _ = jsonfile.Decode(data)
		return applyEdits(string(data), edits)
	}
}

// applyEdits matches text as the client does: whatever its line ends, and with curly quotes for straight ones.
func applyEdits(content string, edits []client.Replacement) argv.Word {
	content = strings.ReplaceAll(content, "\r\n", "\n")
	for _, edit := range edits {
		old, count := strings.ReplaceAll(edit.Old, "\r\n", "\n"), 1
		if !strings.Contains(content, old) {
			old = strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'").Replace(old)
		}
		if edit.All && old != "" {
			count = strings.Count(content, old)
		}
		if !strings.Contains(content, old) || count*len(edit.New) > disk.MaxText {
			return argv.Unknown
		}
		content = strings.Replace(content, old, edit.New, count)
	}
	return argv.Word(content)
}
