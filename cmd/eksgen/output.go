package main

import (
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/eksgen/eksgen/generator/report"
	"github.com/eksgen/eksgen/schema"
)

// addFormatFlag gives a command --format, which report then follows.
func (c *cli) addFormatFlag(cmd *cobra.Command) {
	cmd.Flags().Var(&c.format, "format", "print findings as text, json or github (workflow annotations)")
	oneOf(cmd, "format", report.FormatNames()...)
}

// report prints findings about the given spec text, and returns errReported if any is an error.
// Call it once in a command, as the JSON form is one document.
func (c *cli) report(spec []byte, found schema.Diagnostics, drift ...report.Drift) error {
	printer := report.Printer{
		Format: c.format, Dir: c.dir, Workspace: os.Getenv("GITHUB_WORKSPACE"), Spec: spec,
		Out: stream(c.stdout), Err: stream(c.stderr),
	}
	if err := printer.Print(found, drift); err != nil {
		return err
	}
	if found.HasErrors() || len(drift) > 0 {
		return errReported
	}
	return nil
}

// say prints a line for people, unless standard output is meant for a program.
func (c *cli) say(format string, args ...any) {
	if c.format != report.JSON {
		c.print(report.Printable(fmt.Sprintf(format, args...)) + "\n")
	}
}

// printDiff prints a unified diff, in colour on a terminal.
func (c *cli) printDiff(diff string) {
	c.print(stream(c.stdout).Diff(diff))
}

// print writes to standard output. The command goes on if that fails, and then exits with the error.
func (c *cli) print(text string) {
	if _, err := io.WriteString(c.stdout, text); err != nil {
		c.unprinted = err
	}
}

func stream(w io.Writer) report.Stream {
	file, _ := w.(*os.File)
	return report.Stream{Writer: w, Colour: isTerminal(file) && wantsColour(os.Getenv, runtime.GOOS)}
}

func wantsColour(getenv func(string) string, system string) bool {
	// The old Windows console would print the escape codes.
	oldConsole := system == "windows" && getenv("WT_SESSION") == "" && getenv("TERM") == ""
	return getenv("NO_COLOR") == "" && getenv("TERM") != "dumb" && !oldConsole
}

func isTerminal(file *os.File) bool { return file != nil && term.IsTerminal(int(file.Fd())) }
