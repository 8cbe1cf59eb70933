package worktree

import (
	"bytes"
	"path/filepath"
	"slices"
	"time"

	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
)

// setupRecord is kept in a worktree's own git dir, so it goes away with the worktree.
type setupRecord struct {
	Schema    int       `json:"schema"`
	Slot      int       `json:"slot"` // from 1, which leaves 0 for the primary
	SlotTaken time.Time `json:"slotTaken"`
	Base      string    `json:"base,omitempty"` // what New started the worktree from
	Done      bool      `json:"done"`
}

func setupFile(c repo.Checkout) string { return filepath.Join(c.GitDir, "ccx-setup.json") }

// readSetup returns the zero record if there is none. A corrupt one is the same, since setting up again does no harm.
func readSetup(c repo.Checkout) setupRecord {
	record, _ := jsonfile.Read[setupRecord](setupFile(c))
	return record
}

func writeSetup(c repo.Checkout, record setupRecord) error {
	record.Schema = schema
	return disk.Replace(setupFile(c), jsonfile.Marshal(record, "  "), disk.SharedMode(c.GitDir))
}

// takeSlot returns a worktree's record, after giving it the lowest free slot if it needs one.
// A worktree's slot is free while its folder is gone. If it comes back and another has taken the slot, it gets a new one.
func (r Repo) takeSlot(c repo.Checkout) (setupRecord, error) {
	unlock, err := r.lockState("slots.lock", lockTimeout, nil)
	if err != nil {
		return setupRecord{}, err
	}
	defer unlock()
	record, taken := readSetup(c), []int{0}
	keeps := record.Slot > 0
	for _, other := range r.Linked() {
		// A lock is how git is told that a missing folder is on a disk that is not mounted.
		if disk.Same(other.GitDir, c.GitDir) || !hasDotGit(other.Root) && !disk.Exists(filepath.Join(other.GitDir, "locked")) {
			continue
		}
		theirs := readSetup(other)
		taken = append(taken, theirs.Slot)
		keeps = keeps && (theirs.Slot != record.Slot || theirs.SlotTaken.Before(record.SlotTaken))
	}
	if keeps {
		return record, nil
	}
	record.Slot, record.SlotTaken, record.Done = 1, r.Host.Now().UTC(), false
	for slices.Contains(taken, record.Slot) {
		record.Slot++
	}
	return record, writeSetup(c, record)
}

// madeByFirstRelease reports whether ccx 0.1.0 made a worktree. It ran setupHook, but kept no record.
// It can be told by the folder's name, and by the full ref name that it left in the branch's reflog.
func (r Repo) madeByFirstRelease(c repo.Checkout) bool {
	branch := c.Branch()
	if disk.Exists(setupFile(c)) || !disk.Same(c.Root, r.folderFor(branch)) {
		return false
	}
	reflog, _ := disk.Read(filepath.Join(r.CommonDir, "logs", branchRef(branch)), disk.MaxText)
	return bytes.Contains(reflog, []byte("\tbranch: Created from refs/"))
}
