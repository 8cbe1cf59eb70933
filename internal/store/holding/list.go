package holding

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccx/internal/sys/disk"
)

// The kinds of item that are not entries. They never expire, and undo cannot put them back.
const (
	SavedRef   Kind = "saved-ref"   // a ref that a command made to keep commits or work
	SavedFiles Kind = "saved-files" // a folder of files, such as the ignored ones that release 0.1.0 kept
	Unreadable Kind = "unreadable"  // an entry whose record is damaged, or from a later release
)

// Item is one thing that a clone keeps.
type Item struct {
	ID      string    `json:"id"`
	Kind    Kind      `json:"operation"`
	Time    time.Time `json:"time"`
	Bytes   int64     `json:"bytes"`
	Expires time.Time `json:"expires,omitzero"`
	// Location is the folder or the ref that has it.
	Location string `json:"location"`
	State    State  `json:"state,omitempty"`
	Session  string `json:"session,omitempty"`
	Path     string `json:"path,omitempty"` // of the checkout
	Branch   string `json:"branch,omitempty"`
	Keep     string `json:"keep,omitempty"` // why an entry does not expire

	Entry *Entry `json:"-"`
}

// Item is the entry as it is listed.
func (e *Entry) Item() Item {
	return Item{
		ID: e.ID, Kind: e.Kind, Time: e.Time, Expires: e.Expires(), Location: cmp.Or(string(e.Overflow), e.Dir()),
		State: e.State, Session: e.Session, Path: string(e.Root), Branch: cmp.Or(e.Before.Branch, e.After.Branch), Keep: e.Keep, Entry: e,
	}
}

// Items lists all that the clone keeps, newest first. Their sizes are left to Measure.
func (a Area) Items() (items []Item, err error) {
	if _, err := os.ReadDir(a.Dir()); err != nil && !disk.Absent(err) {
		return nil, err
	}
	entries, unreadable := a.Entries()
	var owned []string
	for _, e := range entries {
		items = append(items, e.Item())
		for _, ref := range e.Refs {
			owned = append(owned, string(ref.Name))
		}
	}
	for _, dir := range unreadable {
		items = append(items, Item{ID: filepath.Base(dir), Kind: Unreadable, Time: disk.Modified(dir), Location: dir})
	}
	for _, dir := range a.savedFolders() {
		items = append(items, Item{ID: filepath.Base(dir), Kind: SavedFiles, Time: timeIn(dir, disk.Modified(dir)), Location: dir})
	}
	refs, err := a.shared().Output("for-each-ref", "--format=%(refname)", "refs/ccx")
	for ref := range strings.FieldsSeq(refs) {
		if !IsPin(ref) && !slices.Contains(owned, ref) {
			items = append(items, Item{ID: ref, Kind: SavedRef, Time: timeIn(ref, a.Host.Now()), Location: ref})
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return b.Time.Compare(a.Time) })
	return items, err
}

// savedFolders looks in the state folder of every prefix that the policy may have had.
func (a Area) savedFolders() (dirs []string) {
	for _, stateDir := range disk.List(a.CommonDir, "*-coord") {
		dirs = append(dirs, disk.List(filepath.Join(stateDir, "removed"), "*")...)
	}
	return dirs
}

// NewSavedFolder makes a folder that is listed as SavedFiles.
func (a Area) NewSavedFolder(name string) (string, error) {
	parent := filepath.Join(filepath.Dir(a.Dir()), "removed")
	if err := disk.MakeShared(parent); err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, name+a.Host.Now().UTC().Format(TimeLayout)+"-")
}

// TimeLayout is how the name of a saved ref or folder gives its time, in UTC.
const TimeLayout = "-20060102-150405"

func timeIn(name string, otherwise time.Time) time.Time {
	if match := regexp.MustCompile(`(-\d{8}-\d{6})(-\d+)?$`).FindStringSubmatch(name); match != nil {
		if t, err := time.Parse(TimeLayout, match[1]); err == nil {
			return t
		}
	}
	return otherwise
}

// Measure returns the item with its size. For a ref, that is what no branch or tag has too.
func (a Area) Measure(item Item) Item {
	switch {
	case item.Kind == SavedRef:
		out, _ := a.shared().Output("rev-list", "--disk-usage", "--objects", item.Location, "--not", "--branches", "--tags", "--remotes")
		item.Bytes, _ = strconv.ParseInt(out, 10, 64) // 0 if git cannot tell
	case item.Entry != nil && item.Entry.Overflow != "":
		item.Bytes = disk.Size(item.Location) + disk.Size(item.Entry.Dir())
	default:
		item.Bytes = disk.Size(item.Location)
	}
	return item
}

// Forget deletes an item for good. An entry's saved refs go with it.
func (a Area) Forget(item Item) error {
	switch item.Kind {
	case SavedRef:
		return a.shared().Run("update-ref", "--no-deref", "-d", item.Location)
	case SavedFiles:
		err := disk.RemoveAll(item.Location)
		_ = os.Remove(filepath.Dir(item.Location)) // unless it has more
		return err
	case Unreadable:
		return (&Entry{ID: item.ID, area: a}).erase()
	}
	for _, ref := range item.Entry.Refs {
		if name := string(ref.Name); strings.HasPrefix(name, "refs/ccx/") {
			if err := a.shared().Run("update-ref", "--no-deref", "-d", name); err != nil {
				return err
			}
		}
	}
	return item.Entry.Delete()
}

// Total adds up the sizes of items that have been measured.
func Total(items []Item) (bytes int64) {
	for _, item := range items {
		bytes += item.Bytes
	}
	return bytes
}

// Size is how much room the area's files take up, on every disk.
func (a Area) Size() int64 {
	bytes := disk.Size(a.Dir())
	for _, dir := range slices.Concat(a.overflows(), a.savedFolders()) {
		bytes += disk.Size(dir)
	}
	return bytes
}

func (a Area) overflows() (dirs []string) {
	entries, _ := a.Entries()
	for _, e := range entries {
		if e.Overflow != "" {
			dirs = append(dirs, string(e.Overflow))
		}
	}
	return dirs
}

// Locations lists the folders and the prefixes of refs in which the clone keeps anything.
func (a Area) Locations() (all []string) {
	items, _ := a.Items() // as many as can be found
	for _, item := range items {
		if item.Kind != SavedRef {
			all = append(all, filepath.Dir(item.Location))
		}
	}
	if refs, _ := a.shared().Output("for-each-ref", "--count=1", "refs/ccx/"); refs != "" {
		all = append(all, "refs/ccx/")
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}
