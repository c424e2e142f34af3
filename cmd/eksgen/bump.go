package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/eksgen/eksgen/generator/upgrade"
	"github.com/eksgen/eksgen/schema/catalog"
)

func (c *cli) bumpCommand() *cobra.Command {
	var (
		flags   editFlags
		version string
		images  map[string]string
	)
	cmd := &cobra.Command{
		Use:   "bump --k8s VERSION",
		Short: "Move to the next Kubernetes version, with the pins that it needs",
		Long: `Moves the spec one Kubernetes minor version up, with the pins of its add-ons and
built-ins, and then generates. It never lowers a pin, and leaves the spec's
comments and layout as they are.

With --env, only those environments move, by overrides. The next ones get the same
pins, and when all have moved, the overrides fold back into defaults.`,
		Example: `  eksgen bump --k8s 1.36 --dry-run
  eksgen bump --k8s 1.36 --env dev
  eksgen bump --k8s 1.38 --online`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			to, err := catalog.ParseMinor(version)
			if err != nil {
				return fmt.Errorf("--k8s cannot be %q: %w", version, err)
			}
			request := upgrade.Bump{To: to, Environments: flags.environments, Images: images, Market: flags.market(cmd)}
			return c.editSpec(flags, request.Apply, func(outcome *upgrade.Outcome) {
				if len(outcome.Moves) == 0 {
					c.say("Already at Kubernetes %s; the spec stays as it is.", to)
					return
				}
				c.printOutcome(outcome)
				c.printRelease(to)
			})
		},
	}
	cmd.Flags().StringVar(&version, "k8s", "", "the Kubernetes `VERSION` to move to")
	cmd.Flags().StringToStringVar(&images, "ami", nil, "the new image for a pool that pins one, as `POOL=RELEASE`")
	c.addEditFlags(cmd, &flags)
	cobra.CheckErr(cmd.MarkFlagRequired("k8s"))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("k8s", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		var versions []string
		for _, release := range catalog.Kubernetes().Releases {
			versions = append(versions, release.Version.String())
		}
		return versions, cobra.ShellCompDirectiveNoFileComp
	}))
	return cmd
}

func (c *cli) printRelease(version catalog.Minor) {
	release, known := catalog.Kubernetes().Release(version)
	if !known || len(release.Changes) == 0 {
		c.say("\nThe catalog does not list what %s breaks. Read the EKS release notes, and the cluster's upgrade insights.", version)
	}
	for _, group := range [][2]string{{"breaking", "Breaking changes"}, {"deprecation", "Deprecated"}, {"info", "Also"}} {
		changes := slices.DeleteFunc(slices.Clone(release.Changes), func(change catalog.Change) bool { return change.Kind != group[0] })
		if len(changes) > 0 {
			c.say("\n%s in %s:", group[1], version)
		}
		for _, change := range changes {
			c.say("  - %s", change.Text)
		}
	}
}
