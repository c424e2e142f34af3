package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/eksgen/eksgen/schema/prose"
)

func (c *cli) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Fail if the generated files differ from the spec",
		Long: `The gate for CI. It generates in memory and shows each difference as a diff, with
its kind: missing, stale, edited, foreign, orphaned, conflicted or not executable.
It writes nothing.`,
		Example: "  eksgen -C infra check --format github",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			plan, specName, err := c.plan()
			if err != nil {
				return err
			}
			drift := plan.Drift()
			err = c.report(plan.Spec, slices.Concat(plan.Diagnostics, plan.Stranded), drift...)
			switch {
			case err == nil:
				c.say("The generated files are up to date.")
			case len(drift) > 0:
				c.say("%s out of step with %s.", prose.Count(len(drift), "file"), specName)
			}
			return err
		},
	}
	c.addFormatFlag(cmd)
	return cmd
}
