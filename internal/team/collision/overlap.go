package collision

import (
	"bytes"
	"errors"
	"path/filepath"

	"ccx/internal/git"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
)

// Overlaps reports whether giving this checkout's file some content would conflict with a rival's uncommitted change to it.
// That takes both: the edit touches lines in which the rival's file differs, and the rival's own change is what differs there.
// A file that the rival has added, deleted or linked, or that git cannot merge, overlaps with any content but the rival's own.
func (s *Search) Overlaps(rival Rival, result []byte) bool {
	v, ok := s.versions(rival)
	if !ok {
		return v.theirs == nil || !bytes.Equal(v.theirs, result)
	}
	return s.conflicts(v.mine, result, v.theirs) && s.conflicts(v.theirLast, result, v.theirs)
}

// InConflict reports whether the two checkouts' changes to a file already conflict.
func (s *Search) InConflict(rival Rival) bool {
	v, ok := s.versions(rival)
	return !ok || s.conflicts(v.theirLast, v.mine, v.theirs)
}

// versions are the texts of one file: here, in the rival's folder, and in the rival's last commit.
type versions struct{ mine, theirs, theirLast []byte }

func (s *Search) versions(rival Rival) (v versions, ok bool) {
	var errs [3]error
	v.mine, errs[0] = readPlain(filepath.Join(s.Own.Root, rival.File))
	v.theirs, errs[1] = readPlain(filepath.Join(rival.Root, rival.File))
	g := git.In(rival.Root, s.Env)
	v.theirLast, errs[2] = g.Raw("cat-file", "blob", "HEAD:"+rival.File)
	if bytes.Equal(normalise(v.theirs), normalise(v.theirLast)) { // the change is only in the index, or in the mode
		v.theirs, errs[1] = g.Raw("cat-file", "blob", ":0:"+rival.File)
	}
	return v, errors.Join(errs[:]...) == nil
}

func readPlain(path string) ([]byte, error) {
	if !disk.IsRegular(path) {
		return nil, errors.New("not a plain file")
	}
	return disk.Read(path, disk.MaxText)
}

// normalise drops what a checkout or a file tool may change without meaning to: the byte order mark and CRLF.
func normalise(content []byte) []byte {
	if decoded, _, err := jsonfile.Decode(content); err == nil {
		content = decoded
	}
	return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
}

func (s *Search) conflicts(base, ours, theirs []byte) bool {
	_, clean := git.Merge(s.Env, normalise(base), normalise(ours), normalise(theirs))
	return !clean
}
