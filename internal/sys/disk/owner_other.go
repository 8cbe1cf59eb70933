//go:build !unix

package disk

import "os"

// keepOwner has nothing to do where a new file takes its access from its folder.
func keepOwner(*os.File, string) {}

func mayWriteIn(string) error { return nil }

// HasOtherNames reports whether a file is known to be hard-linked.
func HasOtherNames(string) bool { return false }
