package holding

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
)

const schema = 1

// Kind is the command or rule that made an entry.
type Kind string

// The kinds.
const (
	Remove   Kind = "remove"
	Prune    Kind = "prune"
	Rescue   Kind = "rescue"
	Restore  Kind = "restore"
	Selfheal Kind = "selfheal"
	Land     Kind = "land"
	Watch    Kind = "watch"
	Undo     Kind = "undo" // what an undo has taken away
)

// Noun is what a sentence calls an entry of the kind.
func (k Kind) Noun() string {
	if k == Watch {
		return "change"
	}
	return string(k)
}

// State is how far an entry has come.
type State string

// The states. An entry is found in any but Done only after a crash.
const (
	Started  State = "started"
	Done     State = "done"
	Undoing  State = "undoing"
	Deleting State = "deleting"
)

// Entry is the record of one change to one checkout, with what it set aside.
type Entry struct {
	Schema int `json:"schema"`
	// ID is the operation's id, a hyphen, and the entry's number within the operation.
	ID      string    `json:"id"`
	Kind    Kind      `json:"kind"`
	Time    time.Time `json:"time"`
	Session string    `json:"session,omitempty"` // of the agent that ran the command
	State   State     `json:"state"`
	// Keep says why the entry never expires. It is empty for one that does.
	Keep string `json:"keep,omitempty"`

	Root Path `json:"root,omitempty"`
	// GitDir is relative to the common dir, which may move. It is empty if only refs changed.
	GitDir Path `json:"gitDir,omitempty"`
	// Overflow is a second folder of the entry, for files that are not on the git dir's disk.
	Overflow Path `json:"overflow,omitempty"`

	Before Head   `json:"before,omitzero"`
	After  Head   `json:"after,omitzero"`
	Refs   []Ref  `json:"refs,omitempty"`
	Files  []File `json:"files,omitempty"`
	// Folders has the folders that held the files, outermost first.
	Folders []Folder `json:"folders,omitempty"`

	// Removed is set if the whole worktree was set aside, and Made if the operation made it.
	Removed *Removed `json:"removed,omitempty"`
	Made    bool     `json:"made,omitempty"`
	// Rewritten is set if the checkout's commits were rebased. Once it is done it has no Files, since both sides are committed.
	Rewritten bool `json:"rewritten,omitempty"`

	area     Area
	pinnedAt string // the activityIn the git dir when it was last pinned
}

// Head is what a checkout has checked out. It has no Branch when detached, and no Commit before the branch's first.
type Head struct {
	Branch, Commit string
}

// storedHead is a Head in a record. A branch's name, like a file's, need not be UTF-8.
type storedHead struct {
	Branch Path   `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
}

// MarshalJSON implements json.Marshaler.
func (h Head) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedHead{Path(h.Branch), h.Commit})
}

// UnmarshalJSON implements json.Unmarshaler.
func (h *Head) UnmarshalJSON(data []byte) error {
	var stored storedHead
	err := json.Unmarshal(data, &stored)
	*h = Head{string(stored.Branch), stored.Commit}
	return err
}

func (h Head) String() string {
	return fmt.Sprintf("%s (%.12s)", cmp.Or(h.Branch, "no branch"), cmp.Or(h.Commit, "no commit"))
}

// Ref is a ref with its values, each of which is empty where it did not exist.
type Ref struct {
	Name   Path   `json:"name"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Config has the keys and values of a deleted branch.
	Config [][2]Path `json:"config,omitempty"`
}

// File is one path of a checkout, on the disk and in the index.
type File struct {
	Name   Path    `json:"name"` // as git lists it
	Before Content `json:"before,omitzero"`
	// FromIndex says that the file was as IndexBefore names it, and that the entry does not hold it yet.
	FromIndex bool `json:"fromIndex,omitempty"`
	// After is nil if it is not known. The file should then be what IndexAfter names.
	After       *Content   `json:"after,omitempty"`
	IndexBefore git.Staged `json:"indexBefore,omitzero"`
	IndexAfter  git.Staged `json:"indexAfter,omitzero"`
}

// Folder is a folder of a checkout.
type Folder struct {
	Name Path        `json:"name"`
	Mode fs.FileMode `json:"mode"`
}

// Content is what lies at a path. The zero Content is nothing.
type Content struct {
	Mode fs.FileMode `json:"mode,omitempty"`
	Sum  string      `json:"sha256,omitempty"` // of a file's bytes or a symlink's target
}

// Removed is what it takes to put back a whole worktree.
type Removed struct {
	NoFolder   bool        `json:"noFolder,omitempty"` // it was missing already
	Submodules []Submodule `json:"submodules,omitempty"`
	// Deleted lists the folders that can be rebuilt, and were not kept.
	Deleted []Path `json:"deleted,omitempty"`
	// Claims maps the keys of the claims that were released to their notes.
	Claims map[string]string `json:"claims,omitempty"`
}

// Submodule is one whose git dir lies in the worktree's.
type Submodule struct {
	Folder Path `json:"folder"` // relative to the worktree
	GitDir Path `json:"gitDir"` // relative to the worktree's git dir
}

// Path is the name of a file or a ref, in a form that survives JSON, which cannot hold bytes that are not UTF-8.
type Path string

// MarshalText implements encoding.TextMarshaler.
func (p Path) MarshalText() ([]byte, error) {
	if utf8.ValidString(string(p)) && !strings.HasPrefix(string(p), `"`) {
		return []byte(p), nil
	}
	return []byte(strconv.Quote(string(p))), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Path) UnmarshalText(text []byte) (err error) {
	name := string(text)
	if strings.HasPrefix(name, `"`) {
		name, err = strconv.Unquote(name)
	}
	*p = Path(name)
	return err
}

// Operation is the id that the entries of one command share.
func (e *Entry) Operation() string {
	id, _, _ := strings.Cut(e.ID, "-")
	return id
}

// Interrupted reports whether the change, or the undoing of it, stopped half way.
func (e *Entry) Interrupted() bool { return e.State == Started || e.State == Undoing }

// Dir is the entry's folder.
func (e *Entry) Dir() string { return filepath.Join(e.area.Dir(), e.ID) }

// Checkout is the one that was changed.
func (e *Entry) Checkout() repo.Checkout {
	return repo.Checkout{Root: string(e.Root), GitDir: filepath.Join(e.area.CommonDir, string(e.GitDir)), CommonDir: e.area.CommonDir}
}

func (e *Entry) setCheckout(c repo.Checkout) {
	gitDir, _ := disk.Within(e.area.CommonDir, c.GitDir)
	e.Root, e.GitDir = Path(c.Root), Path(gitDir)
}

// git works in the checkout, and runs no hook.
func (e *Entry) git() git.Runner {
	c := e.Checkout()
	return e.area.git(c.Root).Using("--git-dir="+c.GitDir, "--work-tree="+c.Root)
}

// Save writes the record.
func (e *Entry) Save() error {
	return disk.Replace(filepath.Join(e.Dir(), recordName), jsonfile.Marshal(e, ""), 0o600)
}

func (e *Entry) enter(state State) error {
	e.State = state
	return e.Save()
}
