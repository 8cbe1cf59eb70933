package snapshot

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccx/internal/git/repo"
	"ccx/internal/store/holding"
	"ccx/internal/store/home"
	"ccx/internal/store/marks"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/jsonfile"
)

// Store is the snapshots of one session. A record is named <session>-<call>-<clone>, with one of the two suffixes.
type Store struct {
	Home    home.Dir
	Host    host.Host
	Session string
}

const (
	inCall       = ".json"
	inBackground = ".background"
)

// Take records a clone's primary before a call.
func (s Store) Take(call string, clone repo.Clone, background bool) error {
	snapshot, err := look(clone, s.Host)
	if err != nil {
		return err
	}
	suffix := inCall
	if background {
		suffix = inBackground
	}
	snapshot.store, snapshot.path = s, filepath.Join(s.Home.Snapshots(), s.prefix(call)+disk.ShortSum(clone.CommonDir)+suffix)
	_ = os.Mkdir(s.Home.Snapshots(), 0o700) // not MkdirAll: a purged home stays gone
	_ = os.Mkdir(s.Home.SnapshotFiles(), 0o700)
	s.sweep()
	uncopied := snapshot.copyFiles()
	return cmp.Or(disk.Replace(snapshot.path, jsonfile.Marshal(snapshot, ""), 0o600), uncopied)
}

func (s Store) prefix(call string) string {
	return disk.ShortSum(s.Session) + "-" + disk.ShortSum(call) + "-"
}

// Of returns the snapshots from before a call.
func (s Store) Of(call string) []Snapshot { return s.load(s.prefix(call), inCall) }

// Background returns those of the session's calls that may still be running.
func (s Store) Background() []Snapshot { return s.load(disk.ShortSum(s.Session)+"-", inBackground) }

func (s Store) load(prefix, suffix string) (all []Snapshot) {
	entries, _ := os.ReadDir(s.Home.Snapshots()) // absent until the first
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) || !strings.HasSuffix(entry.Name(), suffix) {
			continue
		}
		snapshot := Snapshot{store: s, path: filepath.Join(s.Home.Snapshots(), entry.Name())}
		if data, err := os.ReadFile(snapshot.path); err == nil && json.Unmarshal(data, &snapshot) == nil && snapshot.Schema == schema {
			all = append(all, snapshot)
		}
	}
	return all
}

// ToBackground keeps a snapshot for the session's later events.
func (s Snapshot) ToBackground() {
	_ = os.Rename(s.path, strings.TrimSuffix(s.path, inCall)+inBackground)
}

// Drop removes a snapshot. Of several hooks that try at once, it is true for one. Its copies go at a later sweep.
func (s Snapshot) Drop() bool { return disk.Take(s.path) }

// copyIn copies a file into the store unless it is there. Either way the copy's time becomes now, which keeps a sweep off it.
func (s Store) copyIn(path, name string) error {
	kept, now := filepath.Join(s.Home.SnapshotFiles(), name), s.Host.Now()
	if os.Chtimes(kept, now, now) == nil {
		return nil
	}
	content, err := disk.Read(path, largestFile)
	if err != nil {
		return err
	}
	temp, err := os.CreateTemp(s.Home.SnapshotFiles(), "partial-") // disk.Replace would wait for the disk
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }()
	_, err = temp.Write(content)
	if err = cmp.Or(err, temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), kept)
}

// sweep now and then deletes the copies that nothing needs. A call whose end ccx never saw keeps its snapshot as long as an entry lasts.
func (s Store) sweep() {
	const interval = 10 * time.Minute
	now, swept := s.Host.Now(), marks.Swept(s.Home)
	if now.Sub(swept.Time()) < interval {
		return
	}
	swept.Set(now)
	needed := map[string]bool{}
	for _, snapshot := range slices.Concat(s.load("", inCall), s.load("", inBackground)) {
		if now.Sub(snapshot.Time) > holding.Lifetime {
			snapshot.Drop()
			continue
		}
		for _, f := range snapshot.Files {
			needed[f.Copy] = true
		}
	}
	copies, _ := os.ReadDir(s.Home.SnapshotFiles())
	for _, entry := range copies {
		if path := filepath.Join(s.Home.SnapshotFiles(), entry.Name()); !needed[entry.Name()] && now.Sub(disk.Modified(path)) > interval {
			_ = os.Remove(path)
		}
	}
}
