package cli

import (
	"bufio"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ccx/install"
	"ccx/internal/store/home"
)

// approvals shows what has changed in the projects' own hooks, and returns the reviews that the person accepts:
// all of them with --approve, those that they say yes to at a terminal, and otherwise none.
func (a app) approvals(c *cli.Context, dir home.Dir, r install.Request) ([]install.Review, error) {
	asked := c.Bool("approve")
	canAsk := !c.IsSet("approve") && !c.Bool("json") && !r.DryRun && a.CanAsk()
	if !asked && !canAsk || a.caller().Inside != "" && !r.DryRun { // install itself refuses an agent
		return nil, nil
	}
	reviews, err := install.Reviews(a.Host, dir, r.Repos)
	if err != nil && asked { // otherwise verify reports it
		return nil, err
	}
	answers := bufio.NewReader(a.Stdin)
	return slices.DeleteFunc(reviews, func(review install.Review) bool {
		if !c.Bool("json") {
			a.showReview(review)
		}
		return !asked && !a.confirm(answers, "Approve these hooks? They will run with your rights.")
	}), nil
}

func (a app) showReview(review install.Review) {
	a.say("The hooks of %s:", review.Repository)
	for _, change := range review.Changes {
		a.say("")
		a.say("%s (%s)", change.Name, change.Difference)
		for line := range strings.Lines(change.Text) {
			a.print("    " + line)
		}
	}
	a.say("")
	for _, warning := range review.Warnings {
		a.warn(warning)
	}
}

// confirm takes anything but a yes for a no.
func (a app) confirm(answers *bufio.Reader, question string) bool {
	a.print(question + " [y/N] ")
	answer, err := answers.ReadString('\n')
	if err != nil {
		a.print("\n")
	}
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}
