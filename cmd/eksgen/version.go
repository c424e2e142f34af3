package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/schema/catalog"
)

func (c *cli) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, and the date of the catalog",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			calendar := catalog.Kubernetes()
			_, err := fmt.Fprintf(c.stdout, "eksgen %s\ncatalog of %s, Kubernetes %s to %s\n", generator.Version(), calendar.AsOf, calendar.Oldest(), calendar.Newest())
			return err
		},
	}
}
