package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"ccx/internal/disk"
	"ccx/internal/jsonfile"
	"ccx/internal/text"
)

// Op is what a step does: create, update, remove, mkdir, rmdir or wait.
type Op string

const (
	create    Op = "create"
	update    Op = "update"
	remove    Op = "remove"
	makeDir   Op = "mkdir"
	removeDir Op = "rmdir"
	wait      Op = "wait"
)

// backup is the What of a step that only keeps or drops a copy.
const backup = "backup"

// reloadTime is how long a running client may take to notice changed settings.
const reloadTime = 6 * time.Second

// errChanged says that someone else wrote a file between planning and applying.
var errChanged = errors.New("it changed while ccx was working on it")

// Step is one change to one path.
type Step struct {
	Op   Op     `json:"op"`
	Path string `json:"path"`
	What string `json:"what"`

	old, new content
	opaque   bool // its content is not worth a diff
	shared   bool // others write the file too, so it must still be as planned
	final    bool // it runs only if nothing of ours is left in a shared file
}

// content is the state of a path.
type content struct {
	exists bool
	data   []byte
	mode   fs.FileMode
	link   string // where it points, if it is a symlink
}

func look(path string) (content, error) {
	info, err := os.Lstat(path)
	if disk.Absent(err) {
		return content{}, nil
	}
	if err != nil {
		return content{}, err
	}
	c := content{exists: true, mode: info.Mode().Perm()}
	if c.link, _ = os.Readlink(path); c.link != "" {
		c.data, _ = disk.Read(path, disk.MaxText) // it may dangle
		return c, nil
	}
	c.data, err = disk.Read(path, 1<<30)
	return c, err
}

// Routine reports whether the step is bookkeeping that a summary can leave out.
func (s Step) Routine() bool { return s.Op == makeDir || s.Op == removeDir || s.What == backup }

// Diff shows the step's change to a text file, or returns "".
func (s Step) Diff() string {
	before, _, errBefore := jsonfile.Decode(s.old.data)
	after, _, errAfter := jsonfile.Decode(s.new.data)
	if s.opaque || errBefore != nil || errAfter != nil || bytes.Contains(before, []byte{0}) || bytes.Contains(after, []byte{0}) {
		return ""
	}
	var diff strings.Builder
	if s.old.exists && s.new.exists && s.old.mode != s.new.mode {
		fmt.Fprintf(&diff, "mode %04o -> %04o\n", s.old.mode, s.new.mode)
	}
	for line := range strings.Lines(udiff.Unified(s.old.label(s.Path), s.new.label(s.Path), string(before), string(after))) {
		columns := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i, column := range columns {
			columns[i] = text.Line(column)
		}
		diff.WriteString(strings.Join(columns, "\t") + "\n")
	}
	return diff.String()
}

func (c content) label(path string) string {
	if !c.exists {
		return os.DevNull
	}
	return text.Line(path)
}

func (s Step) apply() error {
	var err error
	switch s.Op {
	case makeDir:
		err = os.Mkdir(s.Path, 0o700)
	case wait:
		time.Sleep(reloadTime)
	case removeDir:
		_ = os.Remove(s.Path) // a folder that has been filled meanwhile should stay
	default:
		err = s.swap(s.old, s.new)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err // its path is ours again, or a temporary file's
	}
	if err != nil {
		return fmt.Errorf("could not %s %s: %w", s.Op, s.Path, err)
	}
	return nil
}

func (s Step) undo() error {
	switch s.Op {
	case makeDir:
		_ = os.Remove(s.Path)
	case create, update, remove:
		return s.swap(s.new, s.old)
	}
	return nil
}

func (s Step) swap(from, to content) error {
	unchanged := func() error {
		if !s.shared {
			return nil
		}
		now, err := look(s.Path)
		if err == nil && (now.exists != from.exists || now.link != from.link || !bytes.Equal(now.data, from.data)) {
			return errChanged
		}
		return err
	}
	if to.exists && to.link == "" {
		return disk.ReplaceIf(s.Path, to.data, to.mode, unchanged)
	}
	if err := unchanged(); err != nil {
		return err
	}
	if err := os.Remove(s.Path); err != nil && !disk.Absent(err) {
		return err
	}
	if to.link != "" {
		return os.Symlink(to.link, s.Path)
	}
	return nil
}
