package rules

import (
	"slices"

	"github.com/eksgen/eksgen/schema"
)

// Rule describes one diagnostic code, for explain, ignore and the manual.
// A code has one severity: a fault that is only sometimes certain takes two codes.
type Rule struct {
	Code     string
	Severity schema.Severity
	Summary  string // what is wrong
	Outcome  string // what AWS, Kubernetes or the engine would have done
	Fix      string
}

// Topic is a section of the registry.
type Topic struct {
	Title string
	Rules []Rule
}

// Topics returns the registry, in the manual's order.
func Topics() []Topic {
	return []Topic{
		{"The spec", specRules},
		{"Names", nameRules},
		{"Versions", versionRules},
		{"Network", networkRules},
		{"Access and identity", accessRules},
		{"Nodes and scheduling", nodeRules},
		{"Add-ons and components", componentRules},
		{"Ingress, DNS and autoscaling", controllerRules},
		{"Vault, Elastic and applications", loggingRules},
		{"Pipelines", pipelineRules},
		{"Generated files", fileRules},
		{"The AWS account", accountRules},
	}
}

// All lists every rule.
func All() []Rule {
	var all []Rule
	for _, topic := range Topics() {
		all = append(all, topic.Rules...)
	}
	return all
}

// Lookup finds a rule by its code.
func Lookup(code string) (Rule, bool) {
	for _, topic := range Topics() {
		if i := slices.IndexFunc(topic.Rules, func(r Rule) bool { return r.Code == code }); i >= 0 {
			return topic.Rules[i], true
		}
	}
	return Rule{}, false
}

// Codes lists the codes of the given severities.
func Codes(severities ...schema.Severity) []string {
	var codes []string
	for _, rule := range All() {
		if slices.Contains(severities, rule.Severity) {
			codes = append(codes, rule.Code)
		}
	}
	return codes
}
