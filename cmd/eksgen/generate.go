package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/eksgen/eksgen/generator"
)

func (c *cli) generateCommand() *cobra.Command {
	var force, prune bool
	cmd := &cobra.Command{
		Use:   "generate [--force [PATH...]]",
		Short: "Write the files that differ from the spec",
		Long: `Validates the spec, then writes what differs and deletes what the spec no longer
gives. It refuses, and writes nothing at all, if that would lose an edit made by
hand, or drop or move a root that may have live resources.`,
		Example: `  eksgen generate
  eksgen generate --force terraform/infrastructure/environments/dev
  eksgen generate --prune`,
		Args: func(_ *cobra.Command, paths []string) error {
			if len(paths) > 0 && !force {
				return errors.New("generate takes paths only with --force; -C names the project's folder")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, paths []string) error {
			consent := generator.Consent{Prune: prune}
			if force && len(paths) == 0 {
				consent.Force = []string{"."}
			}
			plan, err := c.generate(consent, paths)
			if err == nil {
				c.listChanges(plan)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&force, "force", false, "replace edited and foreign files: those under the given paths, or all")
	cmd.Flags().BoolVar(&prune, "prune", false, "allow dropping a root, or moving its state, account or region")
	return cmd
}

func (c *cli) generate(consent generator.Consent, forced []string) (*generator.Plan, error) {
	folder, err := generator.Open(c.dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	for _, typed := range forced {
		path, err := folder.Locate(typed)
		if err != nil {
			return nil, err
		}
		consent.Force = append(consent.Force, path)
	}
	plan, err := folder.Plan(folder.Spec, c.now())
	if err != nil {
		return nil, err
	}
	return plan, c.apply(plan, consent)
}
