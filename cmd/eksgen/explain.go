package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eksgen/eksgen/generator/explain"
)

func (c *cli) explainCommand() *cobra.Command {
	var list bool
	cmd := &cobra.Command{
		Use:   "explain [CODE]",
		Short: "Explain a rule code, or the errors in a log",
		Long: `With a code, says what the rule refuses, what would have happened, and the fix.
Without one, reads a log on standard input, as the engine or a script printed it,
and names the cause and the remedy of each error that it knows. It needs no project.`,
		Example: "  eksgen explain pod-capacity\n  tofu apply 2>&1 | tee apply.log; eksgen explain < apply.log",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return explain.Codes(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			text, err := c.explanation(args, list)
			if err == nil {
				_, err = fmt.Fprint(c.stdout, text)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&list, "list", false, "list every code")
	return cmd
}

func (c *cli) explanation(args []string, list bool) (string, error) {
	switch file, _ := c.stdin.(*os.File); {
	case list && len(args) > 0:
		return "", errors.New("--list takes no code")
	case list:
		return explain.List(), nil
	case len(args) > 0 && args[0] != "-":
		return explain.Code(args[0])
	case len(args) == 0 && isTerminal(file):
		return "", errors.New("give a code, or a log on standard input; - reads what you paste, and --list shows the codes")
	}
	matches, err := explain.Log(c.stdin)
	if len(matches) == 0 {
		return "eksgen knows none of the errors in this log.\n", err
	}
	texts := make([]string, len(matches))
	for i, match := range matches {
		texts[i] = match.String()
	}
	return strings.Join(texts, "\n"), err
}
