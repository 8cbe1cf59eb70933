package cli

import (
	"github.com/urfave/cli/v2"

	"ccx/internal/policy"
)

func (a app) schemaCommand() *cli.Command {
	return &cli.Command{
		Name: "schema", Usage: "print the JSON Schema of " + policy.FileName,
		Description: `Save it beside the policy and name it in the policy's "$schema", and editors complete and check the keys.`,
		UsageText:   "ccx schema > ccx.schema.json",
		Action: func(*cli.Context) error {
			a.print(policy.Schema)
			return nil
		},
	}
}
