package main

import (
	"github.com/spf13/cobra"

	"github.com/eksgen/eksgen/schema/prose"
)

func (c *cli) validateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate",
		Short: "Report everything that is wrong with the spec",
		Long: `Reports every error and warning at once, and writes nothing. It also looks for
cycles through your own .tf files, and for edits that a live cluster cannot follow.`,
		Example: "  eksgen validate --format json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			plan, specName, err := c.plan()
			if err != nil {
				return err
			}
			if err := c.report(plan.Spec, plan.Diagnostics); err != nil {
				return err
			}
			c.say("%s is valid: %s, %s.", specName, prose.Count(len(plan.Project.Environments), "environment"), prose.Count(len(plan.Diagnostics), "warning"))
			return nil
		},
	}
	c.addFormatFlag(cmd)
	return cmd
}
