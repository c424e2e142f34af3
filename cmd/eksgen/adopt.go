package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/generator/account"
	"github.com/eksgen/eksgen/generator/adopt"
	"github.com/eksgen/eksgen/schema/prose"
)

func (c *cli) adoptCommand() *cobra.Command {
	var stateFile string
	var preferred []string
	cmd := &cobra.Command{
		Use:   "adopt ENV",
		Short: "Write import blocks for what already exists",
		Long: `Finds the environment's resources in its account and cluster, and writes import
blocks for those that its states lack. The next deploy imports them.

With --from-state it takes them from a single old state instead, without the
network, and also writes the removed blocks for the old root.

It changes nothing in AWS or in any state.`,
		Example:           "  eksgen adopt prod\n  eksgen adopt prod --from-state old.tfstate",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: c.completeEnvironments,
		RunE: func(cmd *cobra.Command, args []string) error {
			env, err := c.examine(args[0])
			if err != nil {
				return err
			}
			var result *adopt.Result
			if cmd.Flags().Changed("from-state") {
				result, err = adoptFromState(cmd.Context(), env, stateFile, preferred)
			} else {
				result, err = adoptFromAccount(cmd.Context(), env, preferred)
			}
			if err != nil {
				return fmt.Errorf("%w; nothing was written", err)
			}
			return c.finishAdoption(env, result)
		},
	}
	cmd.Flags().StringVar(&stateFile, "from-state", "", "split the single state in `FILE` into the two roots")
	cmd.Flags().StringArrayVar(&preferred, "use", nil, "where several candidates tie, take the one with this `ID` or old address")
	return cmd
}

func adoptFromAccount(ctx context.Context, env examined, preferred []string) (*adopt.Result, error) {
	session, err := account.Open(ctx, env.Environment)
	if err != nil {
		return nil, err
	}
	return adopt.FromAccount(ctx, session.Config, env.Environment, preferred)
}

func adoptFromState(ctx context.Context, env examined, file string, preferred []string) (*adopt.Result, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	result, err := adopt.FromState(ctx, env.Environment, text, preferred)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return result, nil
}

func (c *cli) finishAdoption(env examined, result *adopt.Result) error {
	if len(result.Files) == 0 {
		c.listUnplaced(result.Unplaced)
		err := c.report(env.spec, env.findings())
		fmt.Fprintln(c.stderr, "Nothing was written.")
		return err
	}
	folder, err := generator.Open(c.dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.WriteOwn(result.Files); err != nil {
		return err
	}
	c.listImports(result)
	c.listUnplaced(result.Unplaced)
	err = c.report(env.spec, env.findings())
	for _, file := range result.Files {
		if file.Body != nil {
			c.say("wrote %s", filepath.Join(c.dir, file.Path))
		}
	}
	if len(result.Imports) == 0 {
		c.say("There is nothing to import.")
	} else {
		c.say("%s to import. Review them with scripts/deploy-%s.sh --plan, then deploy.", prose.Count(len(result.Imports), "resource"), env.Name)
	}
	return err
}

func (c *cli) listImports(result *adopt.Result) {
	for i, one := range result.Imports {
		if i == 0 || result.Imports[i-1].Root != one.Root {
			c.say("To import into the %s root:", one.Root)
		}
		if one.From != "" {
			c.say("  %s = %s (was %s)", one.Address, one.ID, one.From)
		} else {
			c.say("  %s = %s", one.Address, one.ID)
		}
	}
	if len(result.Imports) > 0 && len(result.Absent) > 0 {
		c.say("Not found, so the deploy creates them:")
		for _, address := range result.Absent {
			c.say("  %s", address)
		}
	}
}

func (c *cli) listUnplaced(leftovers []adopt.Leftover) {
	for i, leftover := range leftovers {
		switch {
		case i > 0 && leftovers[i-1].Forgotten == leftover.Forgotten:
		case leftover.Forgotten:
			c.say("Not placed. These leave the old state with their module or block, and stay in AWS unmanaged:")
		default:
			c.say("Not placed. These stay in the old state:")
		}
		if leftover.Hint != "" {
			c.say("  %s (%s)", leftover.Address, leftover.Hint)
		} else {
			c.say("  %s", leftover.Address)
		}
	}
}
