package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/generator/report"
)

// cli is what the commands share: the streams, the clock and the flags that several take.
type cli struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	now            func() time.Time

	dir    string        // -C
	format report.Format // --format

	unprinted error
}

func (c *cli) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "eksgen",
		Short: "Compile one YAML spec into OpenTofu and Terraform roots for Amazon EKS",
		Long: `eksgen compiles eksgen.yaml into two OpenTofu or Terraform roots for each
environment, with their backend files and scripts. Start with eksgen init.

It exits with 0 when all is well, warnings included; with 1 on a finding or a
refusal; and with 2 on bad usage or an I/O error.`,
		Version:       generator.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringVarP(&c.dir, "directory", "C", ".", "use the project in `DIR`")
	cobra.CheckErr(root.MarkPersistentFlagDirname("directory"))
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nRun '%s --help' for usage", err, cmd.CommandPath())
	})
	root.SetIn(c.stdin)
	root.SetOut(c.stdout)
	root.SetErr(c.stderr)
	root.AddCommand(
		c.initCommand(),
		c.validateCommand(),
		c.generateCommand(),
		c.checkCommand(),
		c.bumpCommand(),
		c.addCommand(),
		c.showCommand(),
		c.doctorCommand(),
		c.adoptCommand(),
		c.explainCommand(),
		c.versionCommand(),
	)
	// Left to itself, cobra answers an unknown shell with its help, which a start-up file would then run.
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.RunE = func(*cobra.Command, []string) error {
			return errors.New("name a shell: bash, zsh, fish or powershell")
		}
	}
	return root
}

// run executes a command line and returns the exit code.
func (c *cli) run(args []string) int {
	root := c.rootCommand()
	root.SetArgs(args)
	err := root.Execute()
	return c.exitCode(cmp.Or(err, c.unprinted))
}

// oneOf completes a flag's value from a fixed list.
func oneOf(cmd *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}
