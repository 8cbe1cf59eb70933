package manifests

import (
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"strconv"

	"ccx/internal/sys/disk"
)

// File is a file that ccx wrote whole.
type File struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
	Mode   Mode   `json:"mode"`
}

// Mode is a file's permission bits, stored in octal.
type Mode fs.FileMode

// MarshalText writes the mode as in "0755".
func (m Mode) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%04o", uint32(m)), nil }

// UnmarshalText reads what MarshalText writes.
func (m *Mode) UnmarshalText(text []byte) error {
	bits, err := strconv.ParseUint(string(text), 8, 9)
	*m = Mode(bits)
	return err
}

// Drift says how the file on disk differs from the record, or returns "".
// Install rewrites a file exactly when verify would find drift in it.
func (f File) Drift() string {
	info, err := os.Lstat(f.Path)
	switch {
	case disk.Absent(err):
		return "it is missing"
	case err != nil:
		return "it cannot be read: " + err.Error()
	case !info.Mode().IsRegular():
		return "it is no longer a regular file"
	}
	if sum, err := disk.SumFile(f.Path); err != nil {
		return "it cannot be read: " + err.Error()
	} else if sum != f.SHA256 {
		return fmt.Sprintf("it has been edited: its SHA-256 is %.12s, not %.12s", sum, f.SHA256)
	}
	if runtime.GOOS == "windows" { // which has no such bits
		return ""
	}
	// Who else may read or run it is the user's business; who else may write it is not.
	const compared = 0o722
	switch mode := Mode(info.Mode().Perm()); {
	case f.Mode&^mode&0o100 != 0:
		return fmt.Sprintf("it is not executable: its mode is %04o, not %04o", mode, f.Mode)
	case mode&compared != f.Mode&compared:
		return fmt.Sprintf("its mode is %04o, not %04o", mode, f.Mode)
	}
	return ""
}
