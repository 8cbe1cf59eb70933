package overlay

import (
	"fmt"
	"testing"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
	"ccx/internal/e2e/testenv"
)

func TestChangesAreSeenButNeverMade(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	s.Sh(t, "mkdir -p dir/sub; printf old >dir/file; ln -s dir/sub link; ln -s loop loop")
	defer s.Watch(t)()
	root := argv.Word(s.Root)
	dir, file, other := root+"/dir", root+"/dir/file", root+"/other"
	for name, c := range map[string]struct {
		change func(*Disk)
		path   argv.Word
		exists flow.Truth
		text   argv.Word
	}{
		"a real file":          {func(*Disk) {}, "dir/file", flow.True, "old"},
		"a missing file":       {func(*Disk) {}, "dir/none", flow.False, argv.Unknown},
		".. after a symlink":   {func(*Disk) {}, "link/../file", flow.True, "old"},
		"a loop of symlinks":   {func(*Disk) {}, "loop/file", flow.False, argv.Unknown},
		"written":              {func(d *Disk) { d.Write(other+"/a", argv.Fixed("new")) }, "other/a", flow.True, "new"},
		"linked":               {func(d *Disk) { d.Symlink(other, "dir") }, "other/file", flow.True, "old"},
		"copied, then changed": {func(d *Disk) { d.Copy(dir, other); d.Write(file, nil) }, "other/file", flow.True, "old"},
		"removed":              {func(d *Disk) { d.Remove(dir, true) }, "dir/file", flow.False, argv.Unknown},
		"perhaps removed":      {func(d *Disk) { d.Remove(dir, false) }, "dir/file", flow.Maybe, "old"},
		"filled by a program":  {func(d *Disk) { d.Fill(dir) }, "dir/none", flow.Maybe, argv.Unknown},
		"given to a program":   {func(d *Disk) { d.Mention([]argv.Word{"dir/file"}) }, "dir/file", flow.Maybe, argv.Unknown},
		"an unknown name":      {func(*Disk) {}, "dir/" + argv.Unknown, flow.Maybe, argv.Unknown},
	} {
		d := New(&flow.Budget{})
		c.change(d)
		path := d.Resolve(root, c.path)
		if exists, text := d.Is(path, Absent).Not(), d.Read(path).Read(); exists != c.exists || text != c.text {
			t.Errorf("%s: exists is %v and the text %q; want %v and %q", name, exists, text, c.exists, c.text)
		}
	}

	d := New(&flow.Budget{})
	d.Remove(file, true)
	d.Write(dir+"/added", nil)
	if got := fmt.Sprint(d.List(dir)); got != "[added sub]" {
		t.Errorf("the folder lists %s", got)
	}
	if d.Entry(root, "link") != root+"/link" || d.Resolve(root, "link") != dir+"/sub" {
		t.Error("Entry must stop at a final symlink, and Resolve follow it")
	}
	if !d.DeadEnd(root, "none/../dir") || d.DeadEnd(root, "dir/../dir") {
		t.Error(".. must fail after a missing folder, and only there")
	}
}
