package marks

import (
	"fmt"
	"os"
	"strings"

	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

// Identity returns the version and digest of the running ccx. Hashing the binary takes longer than everything else that
// a hook does, so the digest is kept for as long as the file's path, size and time stay the same.
func Identity(h host.Host, dir home.Dir) host.Identity {
	info, err := os.Stat(h.Executable)
	if err != nil {
		return h.Identity()
	}
	mark, key := at(dir, "digest"), disk.ShortSum(fmt.Sprint(h.Executable, info.Size(), info.ModTime().UnixNano()))+" "
	if digest, ok := strings.CutPrefix(string(mark.Read()), key); ok && len(digest) == len(disk.Sum(nil)) {
		return host.Identity{Version: h.Version, Digest: digest}
	}
	identity := h.Identity()
	mark.Write([]byte(key + identity.Digest))
	return identity
}
