package main

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/generator/scaffold"
	"github.com/eksgen/eksgen/schema"
)

// askForMissing asks in plain lines, and again for an answer that the spec would be refused for.
func (c *cli) askForMissing(options *scaffold.Options, given func(flag string) bool) error {
	questions := []struct {
		flag, text, fallback string
		set                  func(*scaffold.Options, string)
	}{
		{"project", "Project name", options.Project, func(o *scaffold.Options, answer string) { o.Project = answer }},
		{"account", "AWS account id", "an example", func(o *scaffold.Options, answer string) { o.Account = answer }},
		{"region", "Region", scaffold.ExampleRegion, func(o *scaffold.Options, answer string) { o.Region = answer }},
		{"admin", "ARN of the IAM role that will deploy and administer", "an example", func(o *scaffold.Options, answer string) { o.Admin = answer }},
		{"allow-cidr", "Addresses that may reach the Kubernetes API, or none", "an example", func(o *scaffold.Options, answer string) {
			o.AllowCIDRs = strings.Fields(strings.ReplaceAll(answer, ",", " "))
		}},
	}
	answers := bufio.NewScanner(c.stdin)
	for _, question := range questions {
		for settled := given(question.flag); !settled; {
			known, err := c.faults(*options)
			if err != nil {
				return err
			}
			fmt.Fprintf(c.stdout, "%s [%s]: ", question.text, question.fallback)
			if !answers.Scan() {
				fmt.Fprintln(c.stdout)
				return errors.New("the input ended before the last answer; nothing was written")
			}
			answered := *options
			if answer := strings.TrimSpace(answers.Text()); answer != "" {
				question.set(&answered, answer)
			}
			faults, err := c.faults(answered)
			if err != nil {
				return err
			}
			if i := slices.IndexFunc(faults, func(d schema.Diagnostic) bool { return !known.Has(d) }); i >= 0 {
				c.say("  %s %s", faults[i].Message, faults[i].Fix)
				continue
			}
			*options, settled = answered, true
		}
	}
	return nil
}

func (c *cli) faults(options scaffold.Options) (schema.Diagnostics, error) {
	spec, _, err := scaffold.Spec(options)
	if err != nil {
		return nil, err
	}
	_, found := generator.Validate(spec, c.now())
	return found.Errors(), nil
}
