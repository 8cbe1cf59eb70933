package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"ccx/internal/cli/usage"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
)

var errNoDir = errors.New("the working directory no longer exists")

func jsonFlag() cli.Flag { return usage.Switch("json", "print JSON") }

// paths resolves a list flag's values. An empty one is most likely an unset
// variable, and must not be taken for "no --repo", which means much more.
func (a app) paths(c *cli.Context, flag string) ([]string, error) {
	var paths []string
	for _, value := range c.StringSlice(flag) {
		if value == "" {
			return nil, usage.Misuse(c, fmt.Errorf("--%s is empty", flag))
		}
		if a.Dir == "" && !filepath.IsAbs(value) {
			return nil, hint.With(errNoDir, "give --"+flag+" an absolute path")
		}
		paths = append(paths, a.Abs(value))
	}
	return paths, nil
}

// path is paths for a flag that may be given once. It is "" when the flag is absent.
func (a app) path(c *cli.Context, flag string) (string, error) {
	paths, err := a.paths(c, flag)
	if len(paths) > 1 {
		return "", usage.Misuse(c, fmt.Errorf("--%s can be given only once", flag))
	}
	return strings.Join(paths, ""), err
}

// choices reads a flag whose values, which commas may separate too, must be among the known ones.
func choices[S ~string](c *cli.Context, flag, noun string, known []S) (chosen []S, err error) {
	for _, value := range c.StringSlice(flag) {
		for word := range strings.SplitSeq(value, ",") {
			if !slices.Contains(known, S(word)) {
				return nil, usage.Misuse(c, hint.With(text.Unknown(noun, word, known), "the "+noun+"s are "+text.List(known)))
			}
			if !slices.Contains(chosen, S(word)) {
				chosen = append(chosen, S(word))
			}
		}
	}
	return chosen, nil
}

// age reads a flag whose value is a length of time.
func age(c *cli.Context, flag string, absent time.Duration) (time.Duration, error) {
	if !c.IsSet(flag) {
		return absent, nil
	}
	value, ok := text.ParseAge(c.String(flag))
	if !ok {
		return 0, usage.Misuse(c, fmt.Errorf("--%s %.60q is not an age such as 90m, 12h, 7d or 2w", flag, c.String(flag)))
	}
	return value, nil
}

// reason reads the text that a person gives for the trace.
func reason(c *cli.Context) (string, error) {
	const longest = 1000
	if len(c.String("reason")) > longest {
		return "", usage.Misuse(c, fmt.Errorf("--reason is longer than %d bytes", longest))
	}
	return c.String("reason"), nil
}
