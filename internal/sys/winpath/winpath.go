// Package winpath holds Windows' rules for paths as pure functions, so that
// they can be tested on any system.
package winpath

import (
	"path"
	"strings"
)

// Join returns the absolute path that a name has for a program in dir, with
// backslashes and a capital drive letter. Windows takes ".." off the text
// before it looks at the disk, so the result is clean.
func Join(dir, name string) string {
	dirVolume, dirRest := split(dir)
	volume, rest := split(name)
	switch {
	case strings.HasPrefix(rest, "/") && volume != "":
	case strings.HasPrefix(rest, "/"): // the root of the current drive
		volume = dirVolume
	case volume == "" || strings.EqualFold(volume, dirVolume): // C:name is relative on the current drive
		volume, rest = dirVolume, dirRest+"/"+rest
	}
	names := strings.Split(path.Clean("/"+rest), "/")
	for i, name := range names {
		name, _, _ = strings.Cut(name, ":")      // a stream belongs to its file
		names[i] = strings.TrimRight(name, ". ") // "a. " opens "a"
	}
	return strings.ReplaceAll(volume+path.Clean("/"+strings.Join(names, "/")), "/", `\`)
}

// IsAbs reports whether a path means the same in every folder.
func IsAbs(name string) bool {
	volume, rest := split(name)
	return volume != "" && strings.HasPrefix(rest, "/")
}

// IsDevice reports whether a name opens a device, in whichever folder.
func IsDevice(name string) bool {
	base := strings.ToUpper(path.Base(strings.ReplaceAll(name, `\`, "/")))
	return base == "NUL" || base == "CON"
}

// FromPOSIX writes a drive as Windows does. Git Bash writes C:/ as /c/, and Cygwin as /cygdrive/c/.
func FromPOSIX(name string) string {
	posix := strings.TrimPrefix(name, "/cygdrive")
	if len(posix) > 1 && posix[0] == '/' && isLetter(posix[1]) && (len(posix) == 2 || posix[2] == '/') {
		return posix[1:2] + ":/" + posix[min(3, len(posix)):]
	}
	return name
}

// split takes the drive or share off a path, in any of its spellings, and turns the slashes forward.
func split(name string) (volume, rest string) {
	name = strings.ReplaceAll(FromPOSIX(name), `\`, "/")
	if strings.HasPrefix(name, "//?/") || strings.HasPrefix(name, "//./") {
		name = name[4:]
		if strings.HasPrefix(strings.ToUpper(name), "UNC/") {
			name = "/" + name[3:]
		}
	}
	if share, ok := strings.CutPrefix(name, "//"); ok {
		parts := append(strings.SplitN(share, "/", 3), "", "")
		return "//" + parts[0] + "/" + parts[1], "/" + parts[2]
	}
	if len(name) >= 2 && isLetter(name[0]) && name[1] == ':' {
		return strings.ToUpper(name[:2]), name[2:]
	}
	return "", name
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
