package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/eksgen/eksgen/generator/upgrade"
)

func (c *cli) addCommand() *cobra.Command {
	var flags editFlags
	cmd := &cobra.Command{
		Use:   "add NAME[@VERSION]...",
		Short: "Add an add-on or a built-in, with its pin and whatever it needs",
		Long: `Adds EKS add-ons and built-in components to the spec, each pinned for the
environment's Kubernetes version, and then generates. What they cannot run without
is added too. They go under defaults, or with --env under those environments.`,
		Example: `  eksgen add metrics-server
  eksgen add kibana filebeat --env dev
  eksgen add aws-guardduty-agent --online`,
		Args: cobra.MinimumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return upgrade.Addable(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, names []string) error {
			request := upgrade.Add{Names: names, Environments: flags.environments, Market: flags.market(cmd)}
			return c.editSpec(flags, request.Apply, func(outcome *upgrade.Outcome) {
				if len(outcome.Moves) == 0 {
					c.say("The spec has %s already, and stays as it is.", strings.Join(names, ", "))
				}
				c.printOutcome(outcome)
			})
		},
	}
	c.addEditFlags(cmd, &flags)
	return cmd
}
