// Command imports does nothing but initialise the libraries that ccx uses.
package main

import (
	_ "net/http"

	_ "github.com/Masterminds/semver/v3"
	_ "github.com/aymanbagabas/go-udiff"
	_ "github.com/dlclark/regexp2"
	_ "github.com/go-git/go-git/v5/plumbing/format/config"
	_ "github.com/gofrs/flock"
	_ "github.com/pelletier/go-toml/v2"
	_ "github.com/tailscale/hujson"
	_ "github.com/urfave/cli/v2"
	_ "golang.org/x/text/encoding/unicode"
	_ "mvdan.cc/sh/v3/expand"
)

func main() {}
