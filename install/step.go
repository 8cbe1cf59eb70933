package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"time"

	"ccx/githooks"
	"ccx/internal/git"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
)

// Op is what a step does: create, update, remove, move, mkdir, rmdir, link, unlink, yield or wait.
type Op string

const (
	create    Op = "create"
	update    Op = "update"
	remove    Op = "remove"
	makeDir   Op = "mkdir"
	removeDir Op = "rmdir"
	wait      Op = "wait"
	move      Op = "move"   // a chained hook back into its slot
	linkDir   Op = "link"   // a chained hook's folder to the files in the hooks folder
	unlinkDir Op = "unlink" // a chained hook's folder, and remove it
	handOver  Op = "yield"  // a slot to git-lfs, which writes its own hook
)

// onWindows is set where files have no modes, and few users may make symlinks.
const onWindows = runtime.GOOS == "windows"

// reloadTime is how long a running client may take to notice changed settings.
const reloadTime = 6 * time.Second

// errChanged says that someone else wrote a file between planning and applying.
var errChanged = errors.New("it changed while ccx was working on it")

// Step is one change to one path.
type Step struct {
	Op   Op     `json:"op"`
	Path string `json:"path"`
	What string `json:"what"` // for people; ccx itself goes by kind

	kind     kind
	old, new content
	noDiff   bool   // its content is not worth a diff
	shared   bool   // others write the file too, so it must still be as planned
	from     string // a file that new is a copy of
	chained  githooks.ChainedHookDir
	git      git.Runner
	final    bool // it runs only if nothing of ours is left in a shared file
	leftover bool // it removes a program that may still be running, and is then for a later run
}

// content is the state of a path.
type content struct {
	exists bool
	data   []byte
	mode   fs.FileMode
	link   string // where it points, if it is a symlink
}

func readContent(path string) (content, error) {
	info, err := os.Lstat(path)
	if disk.Absent(err) {
		return content{}, nil
	}
	if err != nil {
		return content{}, err
	}
	c := content{exists: true, mode: info.Mode().Perm()}
	c.link, _ = os.Readlink(path)
	if c.link != "" {
		c.data, _ = disk.Read(path, disk.MaxText) // it may dangle
		return c, nil
	}
	c.data, err = disk.Read(path, 1<<30)
	return c, err
}

// equals compares symlinks by where they point, and files by their bytes.
func (c content) equals(other content) bool {
	return c.exists == other.exists && c.link == other.link && (c.link != "" || bytes.Equal(c.data, other.data))
}

// writeOp is the Op that puts a file where this content is.
func (c content) writeOp() Op {
	if c.exists {
		return update
	}
	return create
}

// Routine reports whether the step is bookkeeping that a summary can leave out.
func (s Step) Routine() bool {
	return s.Op == makeDir || s.Op == removeDir || s.kind == backup || s.kind == note
}

// IsPlainShim reports whether the step only puts a shim in a free slot, or takes one out.
func (s Step) IsPlainShim() bool { return s.kind == gitHook && (s.Op == create || s.Op == remove) }

// Diff shows the step's change to a text file, or returns "".
func (s Step) Diff() string {
	before, _, errBefore := jsonfile.Decode(s.old.data)
	after, _, errAfter := jsonfile.Decode(s.new.data)
	if s.noDiff || errBefore != nil || errAfter != nil || bytes.Contains(before, []byte{0}) || bytes.Contains(after, []byte{0}) {
		return ""
	}
	diff := text.Diff(s.old.label(s.Path), s.new.label(s.Path), string(before), string(after))
	if s.old.exists && s.new.exists && s.old.mode != s.new.mode && !onWindows {
		return fmt.Sprintf("mode %04o -> %04o\n", s.old.mode, s.new.mode) + diff
	}
	return diff
}

func (c content) label(path string) string {
	if !c.exists {
		return os.DevNull
	}
	return text.Line(path)
}

func (s Step) apply() error {
	if s.leftover {
		_ = os.Remove(s.Path)
		return nil
	}
	var err error
	switch s.Op {
	case makeDir:
		err = os.Mkdir(s.Path, cmp.Or(s.new.mode, 0o700))
	case linkDir:
		err = linkError(githooks.MirrorAll(s.chained.Dir))
	case unlinkDir:
		err = s.chained.Clear()
	case move:
		if err = s.checkUnchanged(s.old); err == nil {
			err = disk.Rename(s.chained.Chained(), s.Path)
		}
	case handOver:
		// It writes this hook first, and fails at a later one whose place is taken.
		err = s.git.Run("lfs", "update")
		if disk.Exists(s.Path) {
			err = nil
		}
	case wait:
		time.Sleep(reloadTime)
	case removeDir:
		_ = os.Remove(s.Path) // a folder that has been filled meanwhile should stay
	default:
		// A second name for the file keeps its owner and its times too.
		linked := s.Op == create && s.from != "" && s.new.link == "" && os.Link(s.from, s.Path) == nil
		if !linked {
			err = s.swap(s.old, s.new)
		}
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
	if s.leftover {
		return nil
	}
	switch s.Op {
	case makeDir:
		if s.chained.Folder != "" {
			return s.chained.Clear()
		}
		_ = os.Remove(s.Path)
	case unlinkDir:
		return cmp.Or(os.Mkdir(s.Path, 0o700), linkError(s.chained.Mirror()))
	case move:
		if err := (Step{Path: s.chained.Chained()}).swap(content{}, s.new); err != nil {
			return err
		}
		return s.swap(s.new, s.old)
	case handOver:
		return disk.Remove(s.Path)
	case create, update, remove:
		return s.swap(s.new, s.old)
	}
	return nil
}

// linkError drops a failure to make symlinks on Windows, where that is normal. Most hooks need no file beside them.
func linkError(err error) error {
	if onWindows {
		return nil
	}
	return err
}

// checkUnchanged returns errChanged if someone else has written the file, or is about to.
func (s Step) checkUnchanged(was content) error {
	if !s.shared {
		return nil
	}
	now, err := readContent(s.Path)
	if err == nil && !now.equals(was) {
		return errChanged
	}
	if s.kind == gitConfig && disk.Exists(s.Path+".lock") {
		return fmt.Errorf("%w, or a git that died has left %s.lock", errChanged, s.Path)
	}
	return err
}

func (s Step) swap(from, to content) error {
	unchanged := func() error { return s.checkUnchanged(from) }
	switch {
	case to.link != "":
		return disk.LinkIf(s.Path, to.link, unchanged)
	case to.exists:
		return disk.ReplaceIf(s.Path, to.data, to.mode, unchanged)
	}
	if err := unchanged(); err != nil {
		return err
	}
	if err := disk.Remove(s.Path); err != nil && !disk.Absent(err) {
		return err
	}
	return nil
}
