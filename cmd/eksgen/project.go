package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/generator/report"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/prose"
)

// plan compares the project that -C names with its spec, for a command that writes nothing.
// The lock is gone on return, so output that waits in a pager holds up no other run.
func (c *cli) plan() (plan *generator.Plan, specName string, err error) {
	folder, err := generator.Open(c.dir)
	if err != nil {
		return nil, "", err
	}
	defer folder.Close()
	plan, err = folder.Plan(folder.Spec, c.now())
	return plan, folder.SpecName, err
}

// apply prints a plan's findings, and then writes all of it, its spec included, or nothing.
func (c *cli) apply(plan *generator.Plan, consent generator.Consent) error {
	if err := c.reportBeforeWriting(plan.Spec, slices.Concat(plan.Diagnostics, plan.Refusals(consent))); err != nil {
		return err
	}
	if err := plan.Apply(consent); err != nil {
		return err
	}
	if plan.LeavesStateToGit() {
		fmt.Fprintln(c.stderr, "Your .gitignore was left as it is. Add .terraform/ and *.tfstate* to it.")
	}
	return nil
}

func (c *cli) reportBeforeWriting(spec []byte, found schema.Diagnostics) error {
	err := c.report(spec, found)
	if err != nil {
		fmt.Fprintln(c.stderr, "Nothing was written.")
	}
	return err
}

// listChanges prints what applying a plan did to the generated files.
func (c *cli) listChanges(plan *generator.Plan) {
	if len(plan.Changes) == 0 {
		c.say("The generated files are up to date.")
		return
	}
	out := new(strings.Builder)
	counts := map[string]int{}
	for _, change := range plan.Changes {
		counts[change.Verb()]++
		fmt.Fprintln(out, change.Verb(), report.Printable(filepath.Join(c.dir, change.Path)))
	}
	var totals []string
	for _, verb := range []string{"created", "updated", "deleted"} {
		if counts[verb] > 0 {
			totals = append(totals, prose.Count(counts[verb], "file")+" "+verb)
		}
	}
	c.print(out.String() + strings.Join(totals, ", ") + ".\n")
}
