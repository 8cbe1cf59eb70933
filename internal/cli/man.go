package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"ccx/internal/cli/usage"
	"ccx/internal/policy"
	"ccx/internal/rules"
	"ccx/internal/sys/host"
)

func (a app) manCommand() *cli.Command {
	return &cli.Command{
		Name: "man", Usage: "print the man page, in roff", UsageText: "ccx man | man -l -",
		Action: func(*cli.Context) error {
			a.print(usage.Man(a.root(), a.Version, manSections()...))
			return nil
		},
	}
}

func manSections() []usage.Section {
	table := usage.Section{Title: "Rules"}
	for _, rule := range rules.Table {
		table.Terms = append(table.Terms, [2]string{string(rule.ID), fmt.Sprintf("It %s (default: %s).", rule.Does(), rule.Default)})
	}
	return []usage.Section{table, {Title: "Environment", Terms: [][2]string{
		{"CCX_HOME", "The ccx home. The default is $XDG_DATA_HOME/ccx, else ~/.local/share/ccx."},
		{"CLAUDE_CONFIG_DIR", "A further config root of Claude Code's to wire."},
		{host.DirectPush, "If 1, lets a person push to a protected ref."},
		{debugVariable, "If 1, logs what ccx does to stderr. If a file's absolute path, appends that log to the file."},
		{"NO_COLOR", "If set, turns colour off."},
	}}, {Title: "Files", Terms: [][2]string{
		{policy.FileName, "A repository's policy, in the root of its primary. ccx schema describes it."},
		{"$CCX_HOME/guards.json", "What the hooks read. Deleting it turns every guard off."},
	}}, {Title: "Exit status", Terms: [][2]string{
		{"0", "All is well."},
		{fmt.Sprint(exitFailed), "The command failed, or found a fault."},
		{fmt.Sprint(exitIncomplete), "Something could not be checked."},
		{fmt.Sprint(exitUsage), "The command line makes no sense."},
		{fmt.Sprint(exitInterrupted), "The doctor was interrupted."},
	}}}
}
