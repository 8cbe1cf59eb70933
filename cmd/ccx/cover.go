//go:build cover

package main

import "os"

// coverDir is where the build that `task cover` tests writes its coverage data. It is set with -ldflags -X.
// The tests cannot pass GOCOVERDIR down, because the doctor starts hooks in an environment built from nothing.
var coverDir string

// Go reads the variable before it runs any init function of this package.
var _ = os.Setenv("GOCOVERDIR", coverDir)
