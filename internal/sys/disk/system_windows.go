package disk

import (
	"os"
	"strings"

	"golang.org/x/sys/windows"
)

// finalPath asks Windows where a path that exists leads, as git does. Unlike filepath.EvalSymlinks,
// that sees through junctions and the drives that subst makes.
func finalPath(path string) (string, error) {
	const noAccess, shareAll = 0, windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	const long, longShare = `\\?\`, `\\?\UNC\`
	if !IsAbs(path) {
		return "", windows.ERROR_BAD_PATHNAME
	}
	path = Join("", path)
	if share, ok := strings.CutPrefix(path, `\\`); ok {
		path = longShare + share
	} else {
		path = long + path
	}
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return "", err
	}
	handle, err := windows.CreateFile(name, noAccess, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return "", err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	buffer := make([]uint16, windows.MAX_LONG_PATH)
	if _, err := windows.GetFinalPathNameByHandle(handle, &buffer[0], windows.MAX_LONG_PATH, 0); err != nil {
		return "", err
	}
	return Join("", windows.UTF16ToString(buffer)), nil
}

// Take removes a file. Of several processes that try at once, it is true for one.
// Here they could all succeed in deleting it, but only one can open it for deletion.
func Take(path string) bool {
	return native().retry(func() error {
		f, err := os.OpenFile(path, os.O_RDONLY|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0)
		if err != nil {
			return err
		}
		return f.Close()
	}, sharingViolation) == nil
}
