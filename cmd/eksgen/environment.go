package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/rules"
)

// examined is one environment of a valid spec, about to be compared with what exists.
type examined struct {
	*model.Environment
	spec []byte
	// known counts the findings that validate reports too.
	known int
}

// examine holds no lock afterwards, so that a slow network keeps no other run waiting.
func (c *cli) examine(name string) (examined, error) {
	folder, err := generator.Open(c.dir)
	if err != nil {
		return examined{}, err
	}
	defer folder.Close()
	project, found := folder.Validate(c.now())
	if found.HasErrors() {
		return examined{}, c.report(folder.Spec, found)
	}
	env, err := project.Environment(name)
	if err != nil {
		return examined{}, err
	}
	return examined{env, folder.Spec, len(env.Source.Diagnostics)}, nil
}

// findings returns those that came after validation, less the ignored ones.
func (e examined) findings() schema.Diagnostics {
	return slices.DeleteFunc(schema.Combine(e.Source.Diagnostics[e.known:]), func(d schema.Diagnostic) bool { return rules.Ignores(e.Environment, d) })
}

func (c *cli) completeEnvironments(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	folder, err := generator.Open(c.dir)
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	defer folder.Close()
	return schema.Parse(folder.SpecName, folder.Spec).Environments, cobra.ShellCompDirectiveNoFileComp
}
