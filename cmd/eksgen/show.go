package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/generator/show"
	"github.com/eksgen/eksgen/schema"
)

func (c *cli) showCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show ENV",
		Short: "Print a resolved environment, and where each value came from",
		Long: `Prints an environment as YAML, with defaults and overrides merged and references
expanded. A comment on each value gives its origin: a line of the spec, eksgen's
default, or derived from other values. It writes nothing.`,
		Example:           "  eksgen show prod\n  diff <(eksgen show staging) <(eksgen show prod)",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: c.completeEnvironments,
		RunE: func(_ *cobra.Command, args []string) error {
			folder, err := generator.Open(c.dir)
			if err != nil {
				return err
			}
			project, found := folder.Validate(c.now())
			folder.Close()
			faults := slices.DeleteFunc(found.Errors(), func(d schema.Diagnostic) bool {
				return len(d.Environments) > 0 && !slices.Contains(d.Environments, args[0])
			})
			env, err := project.Environment(args[0])
			// An environment that breaks a rule is still shown, as that is when one wants to see it.
			if env != nil && env.Source.Complete() {
				var text string
				text, err = show.Environment(env)
				c.print(text)
			}
			if len(faults) > 0 {
				return c.report(folder.Spec, faults)
			}
			return err
		},
	}
}
