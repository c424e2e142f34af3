package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/eksgen/eksgen/generator/account"
	"github.com/eksgen/eksgen/generator/doctor"
	"github.com/eksgen/eksgen/schema"
)

func (c *cli) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor ENV",
		Short: "Check an environment against its AWS account",
		Long: `Looks in the account for what would fail a deploy: its plan and quotas, the
zones, instance types and versions on offer, the roles, network and hosted zone
that the spec names, and resources that are in no state. It only reads. A check
that your credentials may not make is reported as not checked.`,
		Example:           "  eksgen doctor prod",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: c.completeEnvironments,
		RunE: func(cmd *cobra.Command, args []string) error {
			env, err := c.examine(args[0])
			if err != nil {
				return err
			}
			session, err := account.Open(cmd.Context(), env.Environment)
			if errors.Is(err, account.ErrWrongAccount) {
				env.Source.Error("wrong-account", schema.Path{"account"}, "Nothing else was checked, as this is the "+err.Error()+".", "Sign in to account "+env.Account+".")
				return c.report(env.spec, env.findings())
			}
			if err != nil {
				return err
			}
			outcomes := doctor.Run(cmd.Context(), session.Config, env.Environment, c.dir)
			err = c.report(env.spec, env.findings())
			c.say("%s in %s, as %s:", env.Name, env.Region.Name, session.Caller)
			for _, outcome := range outcomes {
				c.say("  %-12s %s", outcome.Status, outcome.Title)
			}
			return err
		},
	}
	c.addFormatFlag(cmd)
	return cmd
}
