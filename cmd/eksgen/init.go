package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/generator/scaffold"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/prose"
)

func (c *cli) initCommand() *cobra.Command {
	var options scaffold.Options
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Start a project: write a commented spec, and generate",
		Long: `Writes eksgen.yaml and generates from it. On a terminal it asks for what the flags
leave out. Elsewhere it writes the examples of AWS's documentation, and names the
lines to change. It never overwrites a spec.

The templates:
  minimal   two small nodes, and the add-ons that they cannot run without
  standard  adds Pod Identity, volumes, metrics, and a protected prod
  logging   adds ingress with TLS and DNS, Vault, Elasticsearch, Kibana and Filebeat`,
		Example: `  eksgen init demo
  eksgen init shop --account 123456789012 --region eu-west-1 --envs dev,staging,prod \
    --admin arn:aws:iam::123456789012:role/ops --allow-cidr "$MY_ADDRESS"`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, dir := range args {
				if !filepath.IsAbs(dir) {
					dir = filepath.Join(c.dir, dir)
				}
				c.dir = dir
			}
			if options.Engine != "tofu" && options.Engine != "terraform" {
				return fmt.Errorf("there is no engine %q; choose tofu or terraform", options.Engine)
			}
			if err := generator.CheckVacant(c.dir); err != nil {
				return err
			}
			if options.Project == "" {
				absolute, _ := filepath.Abs(c.dir)
				options.Project = scaffold.ProjectName(filepath.Base(absolute))
			}
			in, _ := c.stdin.(*os.File)
			if out, _ := c.stdout.(*os.File); isTerminal(in) && isTerminal(out) {
				if err := c.askForMissing(&options, cmd.Flags().Changed); err != nil {
					return err
				}
			}
			return c.start(options)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Project, "project", "", "the `NAME` that starts every name in AWS (default: from the folder's)")
	flags.StringVar(&options.Account, "account", "", "the twelve-digit `ID` of the AWS account")
	flags.StringVar(&options.Region, "region", "", "the AWS `REGION`")
	flags.TextVar(&options.Kubernetes, "k8s", catalog.DefaultKubernetes, "the Kubernetes `VERSION`")
	flags.StringSliceVar(&options.Environments, "envs", nil, "the environments' `NAMES`, in the order of deployment (default: dev,prod; dev for minimal)")
	flags.StringVar(&options.Admin, "admin", "", "the `ARN` of the IAM role or user that deploys and administers the clusters")
	flags.StringSliceVar(&options.AllowCIDRs, "allow-cidr", nil, "the `RANGES` that may reach the Kubernetes API from the internet, or none")
	flags.StringVar(&options.Engine, "engine", "tofu", "the `ENGINE` that the scripts run: tofu or terraform")
	flags.StringVar(&options.Template, "template", "standard", "the `TEMPLATE` to start from: minimal, standard or logging")
	oneOf(cmd, "engine", "tofu", "terraform")
	oneOf(cmd, "template", scaffold.Templates()...)
	return cmd
}

func (c *cli) start(options scaffold.Options) error {
	spec, examples, err := scaffold.Spec(options)
	if err != nil {
		return err
	}
	// Before the folder is made, so that a wrong flag leaves nothing behind.
	if _, found := generator.Validate(spec, c.now()); found.HasErrors() {
		return c.reportBeforeWriting(spec, withoutExamples(found))
	}
	folder, err := generator.Create(c.dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	plan, err := folder.Plan(spec, c.now())
	if err != nil {
		return err
	}
	plan.Diagnostics = withoutExamples(plan.Diagnostics)
	if err := c.apply(plan, generator.Consent{}); err != nil {
		return err
	}

	specPath := filepath.Join(c.dir, folder.SpecName)
	c.say("Wrote %s, and generated %s from it.\n", specPath, prose.Count(len(plan.Changes), "file"))
	deploy := shellescape.Quote(filepath.ToSlash(filepath.Join(c.dir, "scripts", "deploy-"+plan.Project.Environments[0].Name+".sh")))
	if len(examples) == 0 {
		c.say("Next, see what a deploy would do:\n  %s --plan", deploy)
		return nil
	}
	c.say("These lines hold examples. Change them before you deploy:")
	for _, line := range examples {
		c.say("  %-*s %s", len(specPath)+4, fmt.Sprintf("%s:%d:", specPath, line.Number), line.Text)
	}
	generate := "eksgen generate"
	if c.dir != "." {
		generate = "eksgen -C " + shellescape.Quote(c.dir) + " generate"
	}
	c.say("\nThen:\n  %s\n  %s --plan", generate, deploy)
	return nil
}

// withoutExamples drops the warnings that init gives as one list.
func withoutExamples(found schema.Diagnostics) schema.Diagnostics {
	return slices.DeleteFunc(found, func(d schema.Diagnostic) bool { return d.Code == "example-value" && d.Severity == schema.Warning })
}
