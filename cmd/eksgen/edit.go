package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/generator/upgrade"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/prose"
)

// editFlags are those of the commands that edit the spec.
type editFlags struct {
	environments   []string
	dryRun, online bool
}

func (c *cli) addEditFlags(cmd *cobra.Command, flags *editFlags) {
	cmd.Flags().StringSliceVar(&flags.environments, "env", nil, "change only the environment `ENV`; repeat it for more")
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "show the diff, and write nothing")
	cmd.Flags().BoolVar(&flags.online, "online", false, "ask AWS for versions, in place of the catalog")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("env", c.completeEnvironments))
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		// An unset shell variable must not turn one environment into all.
		if cmd.Flags().Changed("env") && len(flags.environments) == 0 {
			return errors.New("--env needs the name of an environment")
		}
		return nil
	}
}

func (f editFlags) market(cmd *cobra.Command) upgrade.Market {
	if f.online {
		return upgrade.Online(cmd.Context())
	}
	return upgrade.Offline()
}

// editSpec edits the spec and generates from the result, all or nothing.
func (c *cli) editSpec(flags editFlags, edit func([]byte) (*upgrade.Outcome, error), describe func(*upgrade.Outcome)) error {
	folder, err := generator.Open(c.dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	outcome, err := edit(folder.Spec)
	if errors.Is(err, upgrade.ErrUnreadable) {
		outcome = &upgrade.Outcome{Spec: folder.Spec}
	} else if err != nil {
		return err
	}
	plan, err := folder.Plan(outcome.Spec, c.now())
	if err != nil {
		return err
	}
	if plan.Diagnostics.HasErrors() {
		return c.refuseEdit(folder, plan)
	}
	if flags.dryRun {
		describe(outcome)
		return c.preview(plan)
	}
	if err := c.apply(plan, generator.Consent{}); err != nil {
		return err
	}
	describe(outcome)
	c.say("")
	c.listChanges(plan)
	return nil
}

// refuseEdit reports first the faults that the spec had already, on the lines where the user can find them.
func (c *cli) refuseEdit(folder *generator.Folder, edited *generator.Plan) error {
	unedited, err := folder.Plan(folder.Spec, c.now())
	if err != nil {
		return err
	}
	lasting := slices.DeleteFunc(unedited.Diagnostics.Errors(), func(old schema.Diagnostic) bool { return !edited.Diagnostics.Has(old) })
	if len(lasting) > 0 {
		return c.reportBeforeWriting(folder.Spec, lasting)
	}
	err = c.report(edited.Spec, edited.Diagnostics.Errors())
	fmt.Fprintf(c.stderr, "Nothing was written. The lines above are those of the spec after this edit:\n%s", stream(c.stderr).Diff(edited.SpecDiff()))
	return err
}

// preview shows what applying a plan would do, and fails if that would.
func (c *cli) preview(plan *generator.Plan) error {
	c.say("")
	c.printDiff(plan.SpecDiff())
	for _, drift := range plan.Drift() {
		c.printDiff(drift.Diff)
	}
	err := c.report(plan.Spec, slices.Concat(plan.Diagnostics, plan.Refusals(generator.Consent{})))
	c.say("Dry run: nothing was written.")
	return err
}

func (c *cli) printOutcome(outcome *upgrade.Outcome) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, move := range outcome.Moves {
		change := move.To
		if move.From != "" {
			change = move.From + " -> " + move.To
		}
		if move.Reason != "" {
			move.Reason = "(" + move.Reason + ")"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", move.Subject, change, someOf(move.Environments), move.Reason)
	}
	_ = table.Flush() // a strings.Builder cannot fail
	for line := range strings.Lines(text.String()) {
		c.say("%s", strings.TrimRight(line, " \n"))
	}
	for i, note := range outcome.Notes {
		if i == 0 {
			c.say("\nTo check:")
		}
		c.say("  - %s", note)
	}
}

func someOf(environments []string) string {
	const listed = 5
	if len(environments) > listed {
		return prose.Count(len(environments), "environment")
	}
	return strings.Join(environments, ", ")
}
