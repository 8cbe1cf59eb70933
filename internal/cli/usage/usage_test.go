package usage

import (
	"io"
	"testing"

	"ccx/internal/sys/host"

	"github.com/urfave/cli/v2"
)

func TestAFlagIsNotTakenForAValue(t *testing.T) {
	t.Parallel()
	for word, isValue := range map[string]bool{
		"--dry-run": false, "--dry-run=true": false, "--repo=shop": false, "--help": false,
		"a=b": true, "-1": true, "--force is too easy": true, "--other=flag": true,
	} {
		var ran bool
		var reason string
		root := &cli.Command{Name: "ccx", Subcommands: []*cli.Command{{
			Name: "install", Usage: "install",
			Flags: []cli.Flag{Value("reason", "`TEXT`"), List("repo", "`PATH`"), Switch("dry-run", "")},
			Action: func(c *cli.Context) error {
				ran, reason = true, c.String("reason")
				return nil
			},
		}}}
		err := Run(host.Host{Stdout: io.Discard, Stderr: io.Discard}, root, []string{"install", "--reason", word})
		if ran != isValue || ran && reason != word {
			t.Errorf("--reason %s: ran is %t, with the reason %q and the error %v", word, ran, reason, err)
		}
	}
}
