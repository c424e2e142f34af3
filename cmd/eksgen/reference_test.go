package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md")

const referenceOpening = `<!-- Written by: go test ./cmd/eksgen -run Reference -update -->

# Commands

| Exit code | Meaning |
|---|---|
| 0 | All is well, warnings included. |
| 1 | A finding, or a refusal. |
| 2 | Bad usage, or an I/O error. |

Every command takes ´-C DIR´, the project's folder. Only ´doctor´, ´adopt´ and ´--online´ use the network.

| ´--format´ | Prints | Paths start from |
|---|---|---|
| ´text´ | Diagnostics with their source line on standard error, and diffs on standard output. In colour on a terminal, unless ´NO_COLOR´ is set. | the working directory |
| ´json´ | ´{"diagnostics": [{"severity", "code", "message", "fix", "file", "line", "column", "environments"}]}´, alone on standard output. Line and column are 0 where there is none. | the project |
| ´github´ | One workflow annotation for each finding, with its diff. | ´GITHUB_WORKSPACE´ |
`

func TestReferenceIsCurrent(t *testing.T) {
	const file = "../../docs/commands.md"
	root := (&cli{stdout: io.Discard}).rootCommand()
	root.InitDefaultCompletionCmd()
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(referenceOpening, "´", "`"))
	page.WriteString("\n| Command | Does |\n|---|---|\n")
	for _, cmd := range root.Commands() {
		fmt.Fprintf(&page, "| [%[1]s](#%[1]s) | %s. |\n", cmd.Name(), cmd.Short)
	}
	for _, cmd := range root.Commands() {
		describeCommand(&page, cmd)
	}
	if *update {
		if err := os.WriteFile(file, []byte(page.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	have, _ := os.ReadFile(file)
	if diff := cmp.Diff(string(have), page.String()); diff != "" {
		t.Errorf("docs/commands.md is out of date; run this test with -update:\n%s", diff)
	}
}

func describeCommand(page io.Writer, cmd *cobra.Command) {
	usage, about := cmd.Use, strings.TrimSpace(cmd.Long)
	if cmd.HasSubCommands() {
		var names []string
		for _, sub := range cmd.Commands() {
			names = append(names, sub.Name())
		}
		usage += " " + strings.Join(names, "|")
	}
	if about == "" {
		about = cmd.Short + "."
	}
	// Markdown shows an indented list as it is only with four spaces, and apart.
	about = strings.ReplaceAll(strings.ReplaceAll(about, ":\n  ", ":\n\n  "), "\n  ", "\n    ")
	fmt.Fprintf(page, "\n## %s\n\n`eksgen %s`\n\n%s\n", cmd.Name(), usage, about)
	if cmd.Flags().HasFlags() {
		fmt.Fprint(page, "\n| Flag | Meaning | Default |\n|---|---|---|\n")
	}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		value, meaning := pflag.UnquoteUsage(f)
		fallback := f.DefValue
		if fallback == "false" || fallback == "[]" {
			fallback = ""
		}
		fmt.Fprintf(page, "| `%s` | %s | %s |\n", strings.TrimSpace("--"+f.Name+" "+value), strings.ReplaceAll(meaning, "|", `\|`), fallback)
	})
	if cmd.Example != "" {
		fmt.Fprintf(page, "\n```sh%s\n```\n", strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n"))
	}
}
