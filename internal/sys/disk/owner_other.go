//go:build !unix

package disk

func ownerOf(string) (uid, gid int, known bool) { return 0, 0, false }

func mayWriteIn(string) error { return nil }

// HasOtherNames reports whether a file is known to be hard-linked.
func HasOtherNames(string) bool { return false }
