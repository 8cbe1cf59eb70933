package host

import (
	"cmp"
	"fmt"

	"ccx/internal/sys/disk"
)

// Identity tells one copy of ccx from another.
type Identity struct {
	Version string `json:"version,omitempty"`
	Digest  string `json:"digest,omitempty"` // the SHA-256 of the binary
}

// Identity reads the whole binary, so a hook asks only when it has something to say.
func (h Host) Identity() Identity {
	digest, _ := disk.SumFile(h.Executable) // it may have been removed since it started
	return Identity{h.Version, digest}
}

func (id Identity) String() string {
	return fmt.Sprintf("ccx %s, sha256 %.12s", id.Version, cmp.Or(id.Digest, "unknown"))
}
