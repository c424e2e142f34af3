// Package explain says what a rule code means, and names the cause and the remedy of the errors in a log.
package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/rules"
)

// Failure is an error that AWS, Kubernetes or the engine prints.
type Failure struct {
	Code  string
	Title string
	// Signs recognise it. Each is pieces of one message, joined by " ... ", in any order, case and spacing.
	Signs  []string
	Cause  string
	Remedy string
	// Hides lists the vaguer failures that this one accounts for, in the same message.
	Hides []string
}

// Topic is a group of failures.
type Topic struct {
	Title    string
	Failures []Failure
}

// Topics returns the known failures, in the manual's order.
func Topics() []Topic {
	return []Topic{
		{"Nodes and add-ons", nodeFailures},
		{"AWS resources and credentials", awsFailures},
		{"State and the engine", engineFailures},
		{"Reaching the cluster, and Helm", clusterFailures},
	}
}

// Failures lists them all.
func Failures() []Failure {
	var all []Failure
	for _, topic := range Topics() {
		all = append(all, topic.Failures...)
	}
	return all
}

// Codes lists all that Code explains.
func Codes() []string {
	codes := rules.Codes(schema.Error, schema.Warning)
	for _, failure := range Failures() {
		codes = append(codes, failure.Code)
	}
	return codes
}

// Code explains a rule or a failure.
func Code(code string) (string, error) {
	if rule, ok := rules.Lookup(code); ok {
		text := heading(fmt.Sprintf("%s (%s)", rule.Code, rule.Severity), rule.Summary) + paragraph("Otherwise", rule.Outcome) + paragraph("Fix", rule.Fix)
		if rule.Severity == schema.Warning {
			text += paragraph("Silence", "ignore: ["+rule.Code+"]")
		}
		return text, nil
	}
	failures := Failures()
	if i := slices.IndexFunc(failures, func(f Failure) bool { return f.Code == code }); i >= 0 {
		return Match{Failure: failures[i]}.String(), nil
	}
	if nearest, near := schema.Nearest(code, Codes()); near {
		return "", fmt.Errorf("there is no code %q; did you mean %s?", code, nearest)
	}
	return "", fmt.Errorf("there is no code %q; eksgen explain --list shows them all, and a log goes on standard input", code)
}

// List gives a line for every code.
func List() string {
	var list strings.Builder
	width := len(slices.MaxFunc(Codes(), func(a, b string) int { return len(a) - len(b) }))
	for _, rule := range rules.All() {
		fmt.Fprintf(&list, "%-*s  %-7s  %s\n", width, rule.Code, rule.Severity, rule.Summary)
	}
	for _, failure := range Failures() {
		fmt.Fprintf(&list, "%-*s  %-7s  %s\n", width, failure.Code, "log", failure.Title)
	}
	return list.String()
}

func (m Match) String() string {
	text := heading(m.Code, m.Title)
	if m.Line > 0 {
		text += paragraph("Log", fmt.Sprintf("line %d", m.Line))
	}
	return text + paragraph("Cause", m.Cause) + paragraph("Remedy", m.Remedy)
}

const (
	labelWidth = len("  Otherwise: ")
	textWidth  = 100 - labelWidth
)

func heading(name, summary string) string { return name + ": " + summary + "\n" }

// paragraph wraps prose, and keeps each command, which stands between backquotes, on one line to be copied.
func paragraph(label, text string) string {
	const glue = "\x00"
	parts := strings.Split(text, "`")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = strings.ReplaceAll(parts[i], " ", glue)
	}
	wrapped := wordwrap.WrapString(strings.Join(parts, "`"), uint(textWidth))
	wrapped = strings.NewReplacer(glue, " ", "\n", "\n"+strings.Repeat(" ", labelWidth)).Replace(wrapped)
	return fmt.Sprintf("%-*s%s\n", labelWidth, "  "+label+":", wrapped)
}
