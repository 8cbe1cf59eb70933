package team

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
)

const (
	// MaxText is the length in bytes to which a note is cut.
	MaxText    = 1000
	maxWaiting = 100
)

// Address is whom a note is for. It starts the file's name, so that a hook opens no note that is not its own.
type Address string

// ToCheckout addresses whichever session is in the checkout with a git dir.
func ToCheckout(gitDir string) Address { return Address("w" + disk.ShortSum(gitDir)) }

// ToSession addresses one session.
func ToSession(id string) Address { return Address("s" + disk.ShortSum(id)) }

// ForSession reports whether the address is a session's.
func (a Address) ForSession() bool { return strings.HasPrefix(string(a), "s") }

// Note is a message from one session, or from a person, to another.
type Note struct {
	Schema  int       `json:"schema"`
	Sent    time.Time `json:"sent"`
	From    string    `json:"from"`              // the sender's checkout
	For     string    `json:"for,omitempty"`     // the checkout that it is addressed to
	Session string    `json:"session,omitempty"` // the sender's; empty for a person
	Name    string    `json:"name,omitempty"`    // of that session
	Text    string    `json:"text,omitempty"`    // empty when the note only says that the sender has arrived
}

// Flatten puts a text on one line, and cuts it to length.
func Flatten(s string) string {
	words := strings.FieldsFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return text.Clip(strings.Join(words, " "), MaxText)
}

// Notes is the state folder of a clone.
type Notes string

// AllNotes finds a clone's notes whatever its prefix, since reading the policy may take a process.
func AllNotes(commonDir string) (all []Notes) {
	entries, _ := os.ReadDir(commonDir) // git reports one that cannot be read
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), "-coord") {
			all = append(all, Notes(filepath.Join(commonDir, entry.Name())))
		}
	}
	return all
}

// Dir is the folder that has one file for each note that waits.
func (n Notes) Dir() string { return filepath.Join(string(n), "notes") }

// Envelope is a note that waits, unopened.
type Envelope struct {
	To   Address
	Path string
}

// Waiting lists the notes, each address's oldest first.
func (n Notes) Waiting() (all []Envelope) {
	entries, _ := os.ReadDir(n.Dir()) // mostly absent
	for _, entry := range entries {
		if to, _, ok := strings.Cut(entry.Name(), "-"); ok && strings.HasSuffix(entry.Name(), ".json") {
			all = append(all, Envelope{Address(to), filepath.Join(n.Dir(), entry.Name())})
		}
	}
	return all
}

// For is Waiting for one address.
func (n Notes) For(to Address) []Envelope {
	return slices.DeleteFunc(n.Waiting(), func(e Envelope) bool { return e.To != to })
}

// Faults has an error for each note that is corrupt, or was set aside for that.
func (n Notes) Faults() (faults []error) {
	entries, _ := os.ReadDir(n.Dir()) // mostly absent
	for _, entry := range entries {
		if disk.IsTemporary(entry.Name()) {
			continue
		}
		if _, err := readNote(filepath.Join(n.Dir(), entry.Name())); err != nil && !disk.Absent(err) {
			faults = append(faults, fmt.Errorf("corrupt note: %w", err))
		}
	}
	return faults
}

// Post queues a note.
func (n Notes) Post(to Address, note Note) (err error) {
	if len(n.For(to)) >= maxWaiting {
		return hint.With(fmt.Errorf("%d notes are waiting there already", maxWaiting), "wait until a session has picked them up")
	}
	note.Schema, note.Sent, note.Text = schema, note.Sent.UTC(), Flatten(note.Text)
	path := filepath.Join(n.Dir(), fmt.Sprintf("%s-%s-%.8s.json", to, note.Sent.Format("20060102T150405.000000000"), rand.Text()))
	for range 5 { // a hook that takes the last note removes the folders
		if err = errors.Join(disk.MakeShared(n.Dir()), create(path, note)); err == nil {
			break
		}
	}
	return err
}

// Open reads a note, and leaves it waiting.
func (e Envelope) Open() (Note, error) { return readNote(e.Path) }

func readNote(path string) (Note, error) {
	note, err := jsonfile.Read[Note](path)
	if err == nil && (note.From == "" || note.Schema > schema) {
		err = fmt.Errorf("%s is no note that this ccx can read", path)
	}
	return note, err
}

// Take removes a note. Of several hooks that try at once, it is true for one.
func (e Envelope) Take() bool {
	taken := disk.Take(e.Path)
	if dir := filepath.Dir(e.Path); os.Remove(dir) == nil {
		_ = os.Remove(filepath.Dir(dir)) // unless something else is in it
	}
	return taken
}

// Aside is where SetAside puts the note.
func (e Envelope) Aside() string { return e.Path + ".corrupt" }

// SetAside is Take for a corrupt note, which is kept for a person to look at.
func (e Envelope) SetAside() bool { return os.Rename(e.Path, e.Aside()) == nil }
